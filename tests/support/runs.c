#include "tests/support/runs.h"

#include "reports/findings/findings.h"
#include "reports/formats/format.h"
#include "reports/statistics.h"
#include "tests/support/support.h"

enum { VARIANTS = 4, ROUNDS = 12, WORK = 100 };

static void add_evidence(struct result *result, guint index)
{
    result->texts[TEXT_DIGEST] = g_strdup("00000000000000ab");
    result->texts[TEXT_C] = text_new("int f(void)\n{\n\treturn %u;\n}\n", index);
    result->figures[FIGURE_PROBES] = 1000;
    result->figures[FIGURE_INSTRUCTIONS] = 50000;
    result->figures[FIGURE_TABLE_BYTES] = 4096;
    for (guint i = 1; i <= 3; i++) {
        series_add(result, SERIES_PROBE_LIMITS, i);
        series_add(result, SERIES_PROBE_OPERATIONS, 100.0 + index - 30 * i);
        series_add(result, SERIES_GENERATIONS, i);
        series_add(result, SERIES_GENERATION_NS, 1000.0 * i + index);
    }
}

static void add_result(struct trial *trial, guint index, double ratio)
{
    const char *hash = index / 2 ? "fib" : "mod", *table = index % 2 ? "swiss" : "linear";
    g_autofree char *name = g_strjoin(" ", hash, table, NULL);
    struct result *result = trial_add_result(trial, name);
    pairs_add(result->axes, "hash", hash);
    pairs_add(result->axes, "table", table);
    for (guint round = 0; round < ROUNDS; round++) {
        const double ns = 1e6 * ratio * (index ? 1 + (round - 5.5) / 3000 : 1);
        series_add(result, SERIES_CPU_NS, ns);
        series_add(result, SERIES_WALL_NS, ns + 1000);
    }
    result_summarise(result, trial->work, SIZE_MAX);
    result_judge(result, trial->results->pdata[0], FALSE_CALL_RATE);
    if (index == 0)
        result->verdict = VERDICT_BASELINE;
    add_evidence(result, index);
}

static void add_trial(struct experiment *experiment, const char *workload, uint64_t entries)
{
    static const double ratios[][VARIANTS] = {{1, 0.5, 1, 2}, {1, 2, 1, 0.5}};
    const bool is_life = g_str_equal(workload, "life");
    struct trial *trial = experiment_add_trial(experiment);
    trial->name = entries ? text_new("%s/%u", workload, (guint)entries) : g_strdup(workload);
    trial->workload = g_strdup(workload);
    trial->title = text_new("%d steps", WORK);
    trial->unit = g_strdup("step");
    trial->where = g_strdup(is_life ? "in Life" : "in isolation");
    trial->is_kernel = !is_life;
    trial->work = WORK;
    trial->entries = entries;
    if (is_life)
        sentences_add(trial->picture, "9 9");
    for (guint i = 0; i < VARIANTS; i++)
        add_result(trial, i, ratios[is_life][i]);
}

struct run *sample_run(void)
{
    struct run *run = run_new();
    run->version = g_strdup("0.1.0");
    run->date = g_strdup("2026-01-02T03:04:05Z");
    run->seed = UINT64_MAX;
    sentences_add(run->command, "lab");
    sentences_add(run->command, "compare");
    pairs_add(run->machine, "cpu", "Some CPU");
    struct experiment *experiment = run_add_experiment(run);
    add_trial(experiment, "hash", 0);
    add_trial(experiment, "table", 1000);
    add_trial(experiment, "table", 8000);
    add_trial(experiment, "life", 0);
    conclusions_add(experiment);
    return run;
}

struct trial *sample_trial(const struct run *run, guint trial)
{
    return ((struct experiment *)run->experiments->pdata[0])->trials->pdata[trial];
}

struct result *sample_result(const struct run *run, guint trial, guint result)
{
    return sample_trial(run, trial)->results->pdata[result];
}

static void spoil(char **text)
{
    g_free(*text);
    *text = text_new("%s", HOSTILE_TEXT);
}

void sample_make_hostile(struct run *run)
{
    struct experiment *experiment = run->experiments->pdata[0];
    struct findings *const lists[] = {run->warnings, experiment->findings, experiment->notes,
                                      sample_result(run, 0, 1)->notes};
    for (size_t i = 0; i < G_N_ELEMENTS(lists); i++)
        finding_restore(lists[i], HOSTILE_TEXT, json_pack("{ss}", HOSTILE_TEXT, HOSTILE_TEXT),
                        HOSTILE_TEXT);
    sentences_add(run->command, "%s", HOSTILE_TEXT);
    pairs_add(run->machine, HOSTILE_TEXT, HOSTILE_TEXT);
    spoil(&experiment->study);
    spoil(&experiment->question);
    spoil(&sample_trial(run, 0)->name);
    for (guint i = 0; i < experiment->trials->len; i++) {
        struct result *result = sample_result(run, i, 3);
        spoil(&sample_trial(run, i)->title);
        spoil(&result->variant);
        spoil(&result->texts[TEXT_C]);
        spoil(&result->texts[TEXT_PROBLEM]);
        spoil(&((struct pair *)result->axes->pdata[0])->value);
    }
}

char *run_rendered(const struct run *run, const char *format)
{
    GString *text = g_string_new(NULL);
    for (const struct format *const *known = formats; *known; known++)
        if (g_str_equal((*known)->name, format))
            (*known)->write(text, run, (struct style){.colour = false});
    ck_assert_uint_gt(text->len, 0);
    return g_string_free(text, false);
}

char *run_saved(const struct run *run, const char *format)
{
    g_autofree char *text = run_rendered(run, format), *name = g_strconcat("run.", format, NULL);
    return test_file(name, text);
}
