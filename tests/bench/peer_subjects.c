#include "tests/bench/rivals.h"
#include "workloads/life.h"
#include "workloads/table_kernel.h"

static bool run_life(struct subject *subject, uint32_t copy G_GNUC_UNUSED, struct timing *timing,
                     uint64_t *digest, GError **error G_GNUC_UNUSED)
{
    const struct rival *rival = (const struct rival *)subject;
    const GArray *cells = life_pattern(rival->job)->cells;
    peers_reset_peak();
    void *world = rival->peer->world_new(cells_data(cells), cells->len);
    const struct stopwatch started = stopwatch_start();
    *digest = rival->peer->world_advance(world, rival->job->work);
    *timing = stopwatch_stop(started);
    *rival->peak_bytes = peers_peak_bytes();
    rival->peer->world_free(world);
    return true;
}

static uint64_t play(const struct rival *rival, const struct sequence *sequence)
{
    return rival->peer->map_play(rival->map, (const uint64_t *)sequence->keys->data,
                                 sequence->kinds->data, sequence->keys->len);
}

static bool run_table(struct subject *subject, uint32_t copy G_GNUC_UNUSED, struct timing *timing,
                      uint64_t *digest, GError **error G_GNUC_UNUSED)
{
    struct rival *rival = (struct rival *)subject;
    const struct table_job *table = (const struct table_job *)rival->job;
    peers_reset_peak();
    const bool is_rewound = rival->map != NULL;
    if (!is_rewound)
        rival->map = rival->peer->map_new();
    play(rival, is_rewound ? &table->undo : &table->fill);
    const struct stopwatch started = stopwatch_start();
    *digest = play(rival, &table->timed);
    *timing = stopwatch_stop(started);
    if (!is_rewound)
        *rival->peak_bytes = peers_peak_bytes();
    if (!subject->keeps_state)
        g_clear_pointer(&rival->map, rival->peer->map_free);
    return true;
}

struct rival peer_rival(const struct peer *peer, const struct job *job)
{
    return (struct rival){{.run = job->workload == &life_workload ? run_life : run_table},
                          peer->name,
                          job,
                          .peer = peer};
}
