/* The full simulation. Seeding and reading the cells back are not timed. */
#include "workloads/life.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <sys/mman.h>

#include "life/reference.h"
#include "life/world.h"
#include "workloads/error.h"

struct life_job {
    struct job job;
    struct pattern *pattern;
    bool has_digest;
    uint64_t digest;
    FILE *final_cells; /* in memory, and shared with children: their count, then the cells */
};

static struct job *prepare(const struct inputs *inputs, GError **error)
{
    FILE *final_cells = fdopen(memfd_create("lab-cells", MFD_CLOEXEC), "w+");
    if (!final_cells) {
        g_set_error(error, WORKLOAD_ERROR, 0, "cannot open a file in memory: %s; raise `ulimit -n`",
                    g_strerror(errno));
        return NULL;
    }
    const struct pattern *pattern = inputs->pattern;
    g_autofree char *rule = rule_format(pattern->rule);
    struct life_job *life = g_new(struct life_job, 1);
    *life = (struct life_job){
        .job.work = inputs->generations,
        .job.grain = 1,
        .job.title = g_strdup_printf("%" PRIu64 " generations of %s under %s", inputs->generations,
                                     pattern->name, rule),
        .pattern = pattern_share(pattern),
        .final_cells = final_cells,
    };
    return &life->job;
}

static void clear(struct job *job)
{
    struct life_job *life = (struct life_job *)job;
    pattern_free(life->pattern);
    fclose(life->final_cells);
}

static void emit(struct generator *generator, const void *job)
{
    world_emit(generator, settings_of(generator->variant).engine,
               ((const struct life_job *)job)->pattern->rule);
}

static bool expect(struct job *job, const struct variant *variant G_GNUC_UNUSED, uint64_t *digest,
                   GError **error)
{
    struct life_job *life = (struct life_job *)job;
    if (!life->has_digest) {
        g_autoptr(GArray) cells = reference_evolve(life->pattern, job->work, error);
        if (!cells)
            return false;
        life->digest = cells_digest(cells);
        life->has_digest = true;
    }
    *digest = life->digest;
    return true;
}

static bool start(struct attempt *attempt, GError **error)
{
    const struct life_job *life = (const struct life_job *)attempt->job;
    attempt->state = world_new(attempt->library, life->pattern->cells, error);
    return attempt->state != NULL;
}

static bool run(struct attempt *attempt, GError **error)
{
    const struct life_job *life = (const struct life_job *)attempt->job;
    const uint64_t generations = attempt->until - attempt->from;
    /* A variant's first runs show progress. Nothing interrupts those of the timed rounds. */
    const bool is_first = attempt->keep || attempt->library->counters;
    if (!is_first || !life->pattern->watcher)
        return world_advance(attempt->state, generations, error);

    g_auto(Pace) pace = pace_start(life->pattern->watcher, SIMULATOR_ENGINE, generations);
    for (uint64_t stride; (stride = pace_stride(&pace)) > 0; pace_advance(&pace, stride))
        if (!world_advance(attempt->state, stride, error))
            return false;
    return true;
}

static void conclude(struct attempt *attempt)
{
    g_autoptr(GArray) cells = world_cells(attempt->state);
    attempt->digest = cells_digest(cells);
    attempt->population = cells->len;
    if (!attempt->keep)
        return;
    FILE *file = ((const struct life_job *)attempt->job)->final_cells;
    struct flock whole = {.l_type = F_WRLCK}; /* variants are verified side by side */
    fcntl(fileno(file), F_SETLKW, &whole);
    rewind(file);
    fwrite(&cells->len, sizeof cells->len, 1, file);
    if (cells->len > 0)
        fwrite(cells->data, sizeof(uint64_t), cells->len, file);
    fflush(file);
    whole.l_type = F_UNLCK;
    fcntl(fileno(file), F_SETLK, &whole);
}

const struct pattern *life_pattern(const struct job *job)
{
    return ((const struct life_job *)job)->pattern;
}

GArray *life_final_cells(const struct job *job)
{
    FILE *file = ((const struct life_job *)job)->final_cells;
    guint count;
    rewind(file);
    if (fread(&count, sizeof count, 1, file) != 1)
        return NULL;
    g_autoptr(GArray) cells = g_array_set_size(cells_new(), count);
    if (count > 0 && fread(cells->data, sizeof(uint64_t), count, file) != count)
        return NULL;
    cells_normalise(cells);
    return g_steal_pointer(&cells);
}

static void stop(struct attempt *attempt)
{
    world_free(attempt->state);
}

const struct workload life_workload = {
    .name = "life",
    .summary = "the Game of Life on an unbounded plane",
    .unit = "generation",
    .where = "in Life",
    .needs = NEEDS_PATTERN,
    .prepare = prepare,
    .clear = clear,
    .emit = emit,
    .expect = expect,
    .start = start,
    .run = run,
    .conclude = conclude,
    .stop = stop,
};
