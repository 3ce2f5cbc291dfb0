#include "tests/bench/race.h"

#include <inttypes.h>

#include "jit/support/random.h"
#include "lab/console.h"
#include "lab/error.h"
#include "reports/statistics.h"
#include "reports/words.h"

static void entrant_free(void *data)
{
    struct entrant *entrant = data;
    if (entrant->clear)
        entrant->clear(entrant);
    g_free(entrant->name);
    g_free(entrant);
}

GPtrArray *entrants_new(void)
{
    return g_ptr_array_new_with_free_func(entrant_free);
}

/* Round 0 is the warm-up, and measures memory. */
static bool run_round(const GPtrArray *entrants, struct trial *trial, uint32_t round,
                      uint64_t *answer, GError **error)
{
    g_autoptr(GRand) random = seeded_random(round, "race");
    g_autoptr(GPtrArray) waiting = g_ptr_array_new();
    g_ptr_array_extend(waiting, (GPtrArray *)entrants, NULL, NULL);
    while (waiting->len > 0) {
        const bool is_first = round == 0 && waiting->len == entrants->len;
        struct entrant *entrant =
            g_ptr_array_steal_index_fast(waiting, random_below(random, waiting->len));
        struct outcome outcome = {0};
        if (!entrant->run(entrant, round, &outcome, error))
            return false;
        if (!is_first && outcome.answer != *answer)
            return lab_fail(error, "%s gives %" PRIu64 " where the others give %" PRIu64,
                            entrant->name, outcome.answer, *answer);
        *answer = outcome.answer;
        struct result *result = trial_result(trial, entrant->name);
        if (round > 0)
            series_add(result, SERIES_CPU_NS, outcome.cpu_ns);
        else if (outcome.peak_bytes > 0)
            result->figures[FIGURE_TABLE_BYTES] = (double)outcome.peak_bytes;
    }
    return true;
}

static const struct result *judge(const GPtrArray *entrants, const struct trial *trial,
                                  uint32_t rounds)
{
    const struct result *best = NULL;
    for (guint i = 0; i < entrants->len; i++) {
        struct result *result = trial->results->pdata[i];
        result->figures[FIGURE_CPU_MEDIAN] =
            quantile(series_data(result, SERIES_CPU_NS), rounds, 0.5);
        if (((const struct entrant *)entrants->pdata[i])->is_lab &&
            (!best || result->figures[FIGURE_CPU_MEDIAN] < best->figures[FIGURE_CPU_MEDIAN]))
            best = result;
    }
    for (guint i = 0; i < entrants->len; i++)
        if (trial->results->pdata[i] != best)
            result_judge(trial->results->pdata[i], best, FALSE_CALL_RATE);
    return best;
}

bool race(const char *title, const GPtrArray *entrants, uint32_t rounds, GError **error)
{
    g_autoptr(Run) run = run_new();
    struct trial *trial = experiment_add_trial(run_add_experiment(run));
    for (guint i = 0; i < entrants->len; i++)
        trial_add_result(trial, ((const struct entrant *)entrants->pdata[i])->name);
    uint64_t answer = 0;
    for (uint32_t round = 0; round <= rounds; round++)
        if (!run_round(entrants, trial, round, &answer, error))
            return false;

    const struct result *best = judge(entrants, trial, rounds);
    g_autoptr(GString) out = g_string_new(NULL);
    g_string_append_printf(out,
                           "%s (%u rounds; all give %" PRIu64 ")\n  %-26s %9s %9s   time over %s\n",
                           title, rounds, answer, "", "median", "memory", best->variant);
    for (guint i = 0; i < entrants->len; i++) {
        const struct result *result = trial->results->pdata[i];
        g_string_append_printf(out, "  %-26s %9s %9s   %s\n", result->variant,
                               words_time(result->figures[FIGURE_CPU_MEDIAN]).text,
                               words_bytes(result->figures[FIGURE_TABLE_BYTES]).text,
                               words_ratio(result).text);
    }
    return console_write(g_string_append_c(out, '\n'), error);
}
