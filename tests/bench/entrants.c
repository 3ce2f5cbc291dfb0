/* The entrants that run in this process: lab's builds and the peers. */
#include <time.h>

#include "jit/memory_account.h"
#include "jit/tables/table.h"
#include "lab/error.h"
#include "lab/measure/stopwatch.h"
#include "life/engines/engine.h"
#include "tests/bench/race.h"
#include "workloads/table_kernel.h"

struct lab_entrant {
    struct entrant entrant;
    struct library copies[ALIGNMENTS];
    struct attempt attempt;
};

/* Rounds take the four alignments in turn. */
static bool run_lab(struct entrant *entrant, uint32_t round, struct outcome *outcome,
                    GError **error)
{
    struct lab_entrant *lab = (struct lab_entrant *)entrant;
    struct attempt *attempt = &lab->attempt;
    const struct workload *workload = attempt->job->workload;
    struct timing timing;
    attempt->library = &lab->copies[round % ALIGNMENTS];
    if (!(attempt->state ? workload->rewind(attempt, error) : attempt_start(attempt, error)) ||
        !stopwatch_run(attempt, &timing, error))
        return false;
    *outcome =
        (struct outcome){timing.cpu_ns, workload->is_kernel ? attempt->digest : attempt->population,
                         attempt->library->account[ACCOUNT_PEAK]};
    if (!attempt->job->worth_rewinding)
        attempt_stop(attempt);
    return true;
}

static void clear_lab(struct entrant *entrant)
{
    attempt_stop(&((struct lab_entrant *)entrant)->attempt);
}

struct entrant *lab_entrant(const struct job *job, const struct variant *variant,
                            const char *folder, GError **error)
{
    g_autofree struct lab_entrant *lab = g_new0(struct lab_entrant, 1);
    for (uint32_t i = 0; i < ALIGNMENTS; i++) {
        struct build build = {.variant = variant, .program = job_program(job), .alignment = i};
        compile_builds((struct build *[]){&build}, 1, folder, NULL, NULL);
        const bool loaded = build.problem ? lab_fail(error, "%s", build.problem)
                                          : library_open(&lab->copies[i], build.path, 0, error);
        build_clear(&build);
        if (!loaded)
            return NULL;
    }
    const char *what = job->workload->is_kernel ? variant->table->name : variant->engine->name;
    lab->entrant = (struct entrant){g_strconcat("lab ", what, NULL), true, run_lab, clear_lab};
    lab->attempt.job = job;
    return &g_steal_pointer(&lab)->entrant;
}

struct peer_entrant {
    struct entrant entrant;
    const struct peer *peer;
    const GArray *cells;
    uint64_t generations;
    const struct table_job *table;
    void *map;
};

static double cpu_now_ns(void)
{
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (double)now.tv_sec * 1e9 + (double)now.tv_nsec;
}

static bool run_peer_life(struct entrant *entrant, uint32_t round G_GNUC_UNUSED,
                          struct outcome *outcome, GError **error G_GNUC_UNUSED)
{
    const struct peer_entrant *life = (const struct peer_entrant *)entrant;
    peers_reset_peak();
    void *world = life->peer->world_new(cells_data(life->cells), life->cells->len);
    const double start = cpu_now_ns();
    outcome->answer = life->peer->world_advance(world, life->generations);
    outcome->cpu_ns = cpu_now_ns() - start;
    outcome->peak_bytes = peers_peak_bytes();
    life->peer->world_free(world);
    return true;
}

struct entrant *peer_life_entrant(const struct peer *peer, const struct pattern *pattern,
                                  uint64_t generations)
{
    const struct peer_entrant life = {
        .entrant = {.name = g_strdup(peer->name), .run = run_peer_life},
        .peer = peer,
        .cells = pattern->cells,
        .generations = generations};
    return g_memdup2(&life, sizeof life);
}

static uint64_t play(const struct peer_entrant *player, const struct sequence *sequence)
{
    return player->peer->map_play(player->map, cells_data(sequence->keys), sequence->kinds->data,
                                  sequence->keys->len);
}

static void clear_peer_table(struct entrant *entrant)
{
    struct peer_entrant *player = (struct peer_entrant *)entrant;
    g_clear_pointer(&player->map, player->peer->map_free);
}

static bool run_peer_table(struct entrant *entrant, uint32_t round G_GNUC_UNUSED,
                           struct outcome *outcome, GError **error G_GNUC_UNUSED)
{
    struct peer_entrant *player = (struct peer_entrant *)entrant;
    peers_reset_peak();
    const bool rewinding = player->map != NULL;
    if (!rewinding)
        player->map = player->peer->map_new();
    play(player, rewinding ? &player->table->undo : &player->table->fill);
    const double start = cpu_now_ns();
    outcome->answer = play(player, &player->table->timed);
    outcome->cpu_ns = cpu_now_ns() - start;
    outcome->peak_bytes = peers_peak_bytes();
    if (!player->table->job.worth_rewinding)
        clear_peer_table(entrant);
    return true;
}

struct entrant *peer_table_entrant(const struct peer *peer, const struct job *job)
{
    const struct peer_entrant player = {
        .entrant = {g_strdup(peer->name), false, run_peer_table, clear_peer_table},
        .peer = peer,
        .table = (const struct table_job *)job};
    return g_memdup2(&player, sizeof player);
}
