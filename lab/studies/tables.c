/* Every table at two load factors under each engine that works cell by cell, in the same rounds. */
#include <math.h>

#include "jit/hashes/hash.h"
#include "lab/studies/results.h"
#include "lab/studies/study.h"
#include "life/engines/engine.h"
#include "reports/findings/studies/tables.h"

static void fill_matrix(struct matrix *matrix)
{
    matrix_add_like(matrix, AXIS(hash), (struct variant){.hash = &fib_hash});
    matrix_add_like(matrix, AXIS(index), (struct variant){.index = INDEX_HIGH});
    matrix_add_like(matrix, AXIS(load), (struct variant){.load = 0.5});
    matrix_add_like(matrix, AXIS(load), (struct variant){.load = 0.875});
    matrix_add_all(matrix, AXIS(table));
    for (const struct engine *const *engine = engines; *engine; engine++)
        if (*engine != &tiles_engine) /* which hardly uses its table */
            matrix_add_like(matrix, SETTING_AXIS(engine),
                            (struct variant){.settings = SETTINGS(.engine = *engine)});
}

static const struct variant algorithms[] = {
    {.name = "bulk",
     .hash = &fib_hash,
     .index = INDEX_HIGH,
     .settings = &(const struct workload_settings){.engine = &bulk_engine}},
    {.name = "tiles",
     .hash = &fib_hash,
     .index = INDEX_HIGH,
     .settings = &(const struct workload_settings){.engine = &tiles_engine}},
    {0},
};

static const struct part parts[] = {
    {"life",
     NULL,
     {&life_workload, {.generations = 280}},
     .fill_matrix = fill_matrix,
     .max_time = 18},
    /* In fewer generations, `tiles` does so little that a branch predictor could learn it. */
    {"tiles", NULL, {&life_workload, {.generations = 15000}}, algorithms, .max_time = 5},
    {0},
};

static const char *const AXES[] = {"engine", "table", "load", NULL};

static bool agree_on(const char *axis, const struct result *a, const struct result *b)
{
    return g_strcmp0(pairs_value(a->axes, axis), pairs_value(b->axes, axis)) == 0;
}

static bool differ_only_on(const char *axis, const struct result *a, const struct result *b)
{
    for (const char *const *other = AXES; *other; other++)
        if (agree_on(*other, a, b) == g_str_equal(*other, axis))
            return false;
    return true;
}

/* The median, over the other axes, of the slowest choice on this one over the fastest. */
static double weight_of(const char *axis, const GPtrArray *fastest_first)
{
    g_autofree double *spans = g_new(double, fastest_first->len);
    size_t count = 0;
    for (guint i = 0; i < fastest_first->len; i++) {
        double span = NAN;
        bool leads = true;
        for (guint j = 0; j < fastest_first->len && leads; j++) {
            if (differ_only_on(axis, fastest_first->pdata[i], fastest_first->pdata[j])) {
                leads = j > i;
                span = time_ratio(fastest_first->pdata[j], fastest_first->pdata[i]);
            }
        }
        if (leads && isfinite(span))
            spans[count++] = span;
    }
    return quantile(spans, count, 0.5);
}

static void conclude_weights(struct experiment *experiment, const GPtrArray *timed)
{
    const double engine = weight_of("engine", timed), table = weight_of("table", timed),
                 load = weight_of("load", timed);
    if (isfinite(engine) || isfinite(table) || isfinite(load))
        FINDING_ADD(experiment->findings, tables_weights, engine, table, load);
}

/* `engine` is NULL for the results of all engines. */
static void conclude_group(struct experiment *experiment, const char *engine,
                           const GPtrArray *group)
{
    if (group->len < 2)
        return;
    const struct result *fastest = group->pdata[0], *leanest = fastest;
    for (guint i = 1; i < group->len; i++)
        if (figure_of(group->pdata[i], FIGURE_TABLE_BYTES) < leanest->figures[FIGURE_TABLE_BYTES])
            leanest = group->pdata[i];
    FINDING_ADD(experiment->findings, tables_leader, .engine = engine, .leader = fastest,
                .leanest = leanest, .rivals = count_rivals(group),
                .leanest_ratio = clear_ratio(leanest, fastest))
        ->is_detail = engine != NULL;
}

static void conclude(struct experiment *experiment)
{
    g_autoptr(GPtrArray) timed = timed_results(trial_named(experiment, "life"));
    conclude_weights(experiment, timed);
    conclude_group(experiment, NULL, timed);
    for (size_t i = 0; engine_at(i).name; i++) {
        g_autoptr(GPtrArray) group = g_ptr_array_new();
        EACH (struct result, result, timed)
            if (g_strcmp0(pairs_value(result->axes, "engine"), engine_at(i).name) == 0)
                g_ptr_array_add(group, result);
        conclude_group(experiment, engine_at(i).name, group);
    }
    const struct result *tiles = timed_result(trial_named(experiment, "tiles"), "tiles");
    if (tiles)
        FINDING_ADD(experiment->findings, tables_tiles, tiles);
}

const struct study tables_study = {
    .name = "tables",
    .question = "What do the table, its load factor and the engine cost in time and memory?",
    .parts = parts,
    .seconds = 43,
    .conclude = conclude,
};
