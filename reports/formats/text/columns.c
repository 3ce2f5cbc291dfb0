/* The columns of the terminal's tables. `rows` holds one result for each row. */
#include "reports/formats/text/text.h"

#include <math.h>

#include "reports/formats/columns.h"
#include "reports/generation_times.h"
#include "reports/spread.h"
#include "reports/statistics.h"
#include "reports/words.h"

/* The most telling first. */
static const struct report_column EVIDENCE[] = {
    {"probes each", words_number, FIGURE_PROBES_PER_OPERATION},
    {"peak memory", words_bytes, FIGURE_TABLE_BYTES},
    {"bytes an entry", words_number, FIGURE_BYTES_PER_ENTRY},
    {"divisions", words_about, FIGURE_EXECUTED_DIVISIONS},
    {"pointer calls", words_about, FIGURE_EXECUTED_POINTER_CALLS},
    {"all calls", words_about, FIGURE_EXECUTED_CALLS},
    {"hash calls", words_count, FIGURE_HASH_CALLS},
    {"moved by growth", words_bytes, FIGURE_BYTES_MOVED},
    {"compile", words_time, FIGURE_COMPILE_NS},
};

static const struct report_column OF_PROGRAMS[] = {
    {"predicted", words_number, FIGURE_PREDICTED_RATIO},
    {"elapsed", words_time, FIGURE_WALL_MEDIAN},
    {"peak memory", words_bytes, FIGURE_PEAK_RSS},
    {"page faults", words_count, FIGURE_PAGE_FAULTS},
};

static const struct report_column INSTRUCTIONS[] = {
    {"instructions", words_count, FIGURE_INSTRUCTIONS},
    {"simulated misses: L1", words_count, FIGURE_SIMULATED_L1_MISSES},
    {"last level", words_count, FIGURE_SIMULATED_LL_MISSES},
    {"branch", words_count, FIGURE_SIMULATED_BRANCH_MISSES},
    {"hardware cycles", words_count, FIGURE_HARDWARE_CYCLES},
    {"hardware instructions", words_count, FIGURE_HARDWARE_INSTRUCTIONS},
    {"cache misses", words_count, FIGURE_HARDWARE_CACHE_MISSES},
    {"branch misses", words_count, FIGURE_HARDWARE_BRANCH_MISSES},
};

static enum ink ink_of(const struct result *result)
{
    if (result->status != STATUS_OK || result->verdict == VERDICT_SLOWER)
        return INK_BAD;
    if (result->verdict == VERDICT_FASTER)
        return INK_GOOD;
    return result->verdict == VERDICT_INCONCLUSIVE ? INK_DOUBTFUL : INK_PLAIN;
}

static void add_figure(struct grid *grid, const GPtrArray *rows, struct report_column column)
{
    grid_column(grid, column.heading, ALIGN_RIGHT);
    EACH (const struct result, result, rows)
        grid_cell(grid, INK_PLAIN, column.words(result->figures[column.figure]).text);
}

static void add_words(struct grid *grid, const GPtrArray *rows, const char *heading,
                      struct words (*words)(const struct result *), bool inked)
{
    grid_column(grid, heading, ALIGN_LEFT);
    for (guint i = 0; i < rows->len; i++)
        grid_cell(grid, inked ? ink_of(rows->pdata[i]) : INK_PLAIN, words(rows->pdata[i]).text);
}

void columns_add_variants(struct grid *grid, const GPtrArray *rows)
{
    grid_column(grid, "variant", ALIGN_LEFT);
    EACH (const struct result, result, rows)
        grid_cell(grid, INK_PLAIN, result->variant);
}

struct grid *columns_begin(const GPtrArray *rows)
{
    struct grid *grid = grid_new();
    columns_add_variants(grid, rows);
    return grid;
}

void columns_add_times(struct grid *grid, const GPtrArray *rows, uint32_t times, const char *unit)
{
    const struct words per_unit = words_printf("per %s", unit);
    const struct report_column columns[] = {
        {"median", words_time, FIGURE_CPU_MEDIAN},
        {"p95", words_time, FIGURE_CPU_P95},
        {per_unit.text, words_time, FIGURE_NS_PER_UNIT},
        {"rounds", words_count, FIGURE_ROUNDS},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(columns); i++)
        if (times & 1U << i)
            add_figure(grid, rows, columns[i]);
    add_words(grid, rows, "ratio (interval)", words_ratio, true);
    if (times & TIMES_VERDICT)
        add_words(grid, rows, "verdict", words_verdict, true);
    bool are_programs = false;
    EACH (const struct result, result, rows)
        are_programs |= result_has(result, FIGURE_PEAK_RSS);
    for (size_t i = 0; are_programs && i < G_N_ELEMENTS(OF_PROGRAMS); i++)
        add_figure(grid, rows, OF_PROGRAMS[i]);
}

static bool varies(const GPtrArray *rows, enum figure figure)
{
    double least = INFINITY, most = 0;
    EACH (const struct result, result, rows) {
        least = fmin(least, result->figures[figure]);
        most = fmax(most, result->figures[figure]);
    }
    return rows->len > 0 && most > least * negligible_ratio(rows->pdata[0]);
}

void columns_add_evidence(struct grid *grid, const GPtrArray *rows)
{
    for (size_t i = 0; i < G_N_ELEMENTS(EVIDENCE); i++)
        if (EVIDENCE[i].figure != FIGURE_BYTES_MOVED || varies(rows, FIGURE_BYTES_MOVED))
            add_figure(grid, rows, EVIDENCE[i]);
}

/* Compile times always vary, and explain nothing. */
static bool is_telling(const GPtrArray *rows, enum figure figure)
{
    return figure != FIGURE_COMPILE_NS && varies(rows, figure);
}

void columns_add_telling_evidence(struct grid *grid, const GPtrArray *rows)
{
    grid_rest_is_optional(grid);
    for (size_t i = 0; i < G_N_ELEMENTS(EVIDENCE); i++)
        if (is_telling(rows, EVIDENCE[i].figure))
            add_figure(grid, rows, EVIDENCE[i]);
    for (size_t i = 0; i < G_N_ELEMENTS(EVIDENCE); i++) {
        const enum figure figure = EVIDENCE[i].figure;
        const bool always_of_interest = figure == FIGURE_PROBES_PER_OPERATION ||
                                        figure == FIGURE_TABLE_BYTES || figure == FIGURE_COMPILE_NS;
        if (always_of_interest && !is_telling(rows, figure))
            add_figure(grid, rows, EVIDENCE[i]);
    }
}

void columns_add_instructions(struct grid *grid, const GPtrArray *rows)
{
    for (size_t i = 0; i < G_N_ELEMENTS(INSTRUCTIONS); i++)
        add_figure(grid, rows, INSTRUCTIONS[i]);
}

static struct words worst_generation(const struct result *result)
{
    return words_printf("%s%s", words_count(result->figures[FIGURE_GENERATION_WORST_AT]).text,
                        generations_worst_grew(result) ? " (grew)" : "");
}

/* The last growth is the largest, so the list keeps its end. */
static struct words growth(const struct result *result)
{
    enum { SHOWN = 3 };
    const guint count = result->series[SERIES_GROWTH_GENERATIONS]->len;
    if (count == 0)
        return words_printf("%s", result_has(result, FIGURE_GENERATION_WORST) ? "never" : "");
    struct words list = words_printf("%s", count > SHOWN ? "..." : "");
    for (guint i = count - MIN(count, SHOWN); i < count; i++)
        list = words_printf("%s%s%.0f", list.text, i > 0 ? ", " : "",
                            series_data(result, SERIES_GROWTH_GENERATIONS)[i]);
    return list;
}

void columns_add_tails(struct grid *grid, const GPtrArray *rows)
{
    static const struct report_column columns[] = {
        {"median generation", words_time, FIGURE_GENERATION_MEDIAN},
        {"p99", words_time, FIGURE_GENERATION_P99},
        {"slowest", words_time, FIGURE_GENERATION_WORST},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(columns); i++)
        add_figure(grid, rows, columns[i]);
    add_words(grid, rows, "which was number", worst_generation, false);
    grid_rest_is_optional(grid);
    add_words(grid, rows, "tables grew in generations", growth, false);
}

static struct words sigmas(double sigma)
{
    if (!isfinite(sigma))
        return (struct words){""};
    return words_printf(fabs(sigma) < 1e6 ? "%+.1f" : "%+.0e", sigma);
}

static struct words spread_name(const struct result *result)
{
    const bool known = result_has(result, FIGURE_QUALITY_OCCUPIED);
    return words_printf("%s", known ? spread_names[spread_of(result)] : "");
}

/* The share of lookups that took more than `above` probes and up to `limit`; NAN if none did. */
static double share_of_lookups(const struct result *result, double above, double limit)
{
    double lookups = 0;
    for (guint i = 0; i < MIN(result->series[SERIES_PROBE_LIMITS]->len,
                              result->series[SERIES_PROBE_OPERATIONS]->len);
         i++) {
        const double probes = series_data(result, SERIES_PROBE_LIMITS)[i];
        if (probes > above && probes <= limit)
            lookups += series_data(result, SERIES_PROBE_OPERATIONS)[i];
    }
    return lookups > 0 ? lookups / result->figures[FIGURE_OPERATIONS] : NAN;
}

static void add_probe_lengths(struct grid *grid, const GPtrArray *rows)
{
    static const struct {
        const char *heading;
        double above, limit;
    } ranges[] = {{"1 probe", -1, 1}, {"2", 1, 2},         {"3-4", 2, 4},
                  {"5-16", 4, 16},    {"17-256", 16, 256}, {"more", 256, INFINITY}};
    for (size_t i = 0; i < G_N_ELEMENTS(ranges); i++) {
        grid_column(grid, ranges[i].heading, ALIGN_RIGHT);
        for (guint j = 0; j < rows->len; j++) {
            const double share = share_of_lookups(rows->pdata[j], ranges[i].above, ranges[i].limit);
            grid_cell(grid, INK_PLAIN, words_percent(share).text);
        }
    }
}

void columns_add_quality(struct grid *grid, const GPtrArray *rows)
{
    add_figure(grid, rows,
               (struct report_column){"occupied", words_count, FIGURE_QUALITY_OCCUPIED});
    add_figure(grid, rows, (struct report_column){"sigma", sigmas, FIGURE_QUALITY_SIGMA});
    add_words(grid, rows, "spread", spread_name, false);
    add_figure(grid, rows, EVIDENCE[0]);
    add_probe_lengths(grid, rows);
}

static struct words summary_of(const struct result *result)
{
    if (result_has(result, FIGURE_QUALITY_OCCUPIED))
        return words_printf("%-8s %s", sigmas(result->figures[FIGURE_QUALITY_SIGMA]).text,
                            spread_name(result).text);
    if (!result_has(result, FIGURE_NS_PER_UNIT))
        return words_verdict(result);
    return words_printf("%-8s %s", words_time(result->figures[FIGURE_NS_PER_UNIT]).text,
                        words_verdict(result).text);
}

void columns_add_summary(struct grid *grid, const GPtrArray *rows, const struct trial *trial)
{
    g_autofree char *heading = spread_was_measured(trial)
                                   ? g_strdup_printf("%s, in sigmas", trial->name)
                                   : g_strdup_printf("%s, per %s", trial->name, trial->unit);
    grid_column(grid, heading, ALIGN_LEFT);
    for (guint i = 0; i < rows->len; i++) {
        const struct result *result =
            trial_result(trial, ((const struct result *)rows->pdata[i])->variant);
        grid_cell(grid, result ? ink_of(result) : INK_PLAIN, result ? summary_of(result).text : "");
    }
}
