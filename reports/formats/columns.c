#include "reports/formats/columns.h"

const struct report_column time_columns[] = {
    {"median", words_time, FIGURE_CPU_MEDIAN},
    {"p95", words_time, FIGURE_CPU_P95},
    {NULL, words_time, FIGURE_NS_PER_UNIT},
    {"rounds", words_count, FIGURE_ROUNDS},
    {"elapsed ratio", words_number, FIGURE_WALL_RATIO},
    {"predicted", words_number, FIGURE_PREDICTED_RATIO},
    {"peak memory", words_bytes, FIGURE_PEAK_RSS},
    {"keys", words_count, FIGURE_QUALITY_KEYS},
    {"slots used", words_count, FIGURE_QUALITY_OCCUPIED},
    {"expected", words_count, FIGURE_QUALITY_EXPECTED},
    {"sigma", words_number, FIGURE_QUALITY_SIGMA},
    {0},
};

const struct report_column key_evidence_columns[] = {
    {"instructions", words_about, FIGURE_INSTRUCTIONS},
    {"probes each", words_number, FIGURE_PROBES_PER_OPERATION},
    {"peak memory", words_bytes, FIGURE_TABLE_BYTES},
    {0},
};

const struct report_column evidence_columns[] = {
    {"hash calls", words_count, FIGURE_HASH_CALLS},
    {"bytes an entry", words_number, FIGURE_BYTES_PER_ENTRY},
    {"divisions", words_about, FIGURE_EXECUTED_DIVISIONS},
    {"pointer calls", words_about, FIGURE_EXECUTED_POINTER_CALLS},
    {"all calls", words_about, FIGURE_EXECUTED_CALLS},
    {"worst generation", words_time, FIGURE_GENERATION_WORST},
    {"cycles", words_about, FIGURE_HARDWARE_CYCLES},
    {"cache misses", words_about, FIGURE_HARDWARE_CACHE_MISSES},
    {"branch misses", words_about, FIGURE_HARDWARE_BRANCH_MISSES},
    {"simulated L1 misses", words_about, FIGURE_SIMULATED_L1_MISSES},
    {"simulated branch misses", words_about, FIGURE_SIMULATED_BRANCH_MISSES},
    {"compile", words_time, FIGURE_COMPILE_NS},
    {"repaid after", words_about, FIGURE_PAYBACK},
    {0},
};

void columns_add_used(GPtrArray *used, const struct report_column *columns,
                      const struct trial *trial)
{
    for (; columns->words; columns++) {
        bool is_used = false;
        for (guint i = 0; i < trial->results->len; i++)
            is_used |= result_has(trial->results->pdata[i], columns->figure);
        if (is_used)
            g_ptr_array_add(used, (void *)columns);
    }
}

struct words column_heading(const struct report_column *column, const struct trial *trial)
{
    return column->heading ? words_printf("%s", column->heading)
                           : words_printf("per %s", trial->unit);
}

struct words column_cell(const struct report_column *column, const struct result *result)
{
    return column->words(result->figures[column->figure]);
}
