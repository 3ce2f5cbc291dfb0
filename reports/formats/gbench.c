/*
 * Google Benchmark's JSON, twice. Its compare.py tests the rows that share a name as samples, while
 * trend trackers take each row for a benchmark of its own.
 */
#include <jansson.h>

#include "reports/formats/format.h"
#include "reports/hotspot_words.h"
#include "reports/rows.h"

static json_t *benchmark_json(const char *place, const char *part, double cpu_ns, double wall_ns)
{
    g_autofree char *name = g_strjoin("/", place, part, NULL);
    return json_pack("{ss ss ss si si sf sf ss}", "name", name, "run_name", name, "run_type",
                     "iteration", "iterations", 1, "threads", 1, "real_time", wall_ns, "cpu_time",
                     cpu_ns, "time_unit", "ns");
}

static json_t *row_json(const struct row *row, double cpu_ns, double wall_ns)
{
    g_autofree char *place = row_place(row);
    return benchmark_json(place, row->result->variant, cpu_ns, wall_ns);
}

static void add_hotspots(json_t *benchmarks, const struct profile *profile)
{
    EACH (const struct hotspot, hotspot, profile->hotspots) {
        g_auto(HotspotWords) words = hotspot_words(profile, hotspot);
        const double cpu_ns = hotspot->share.estimate * profile->cpu_ns;
        json_array_append_new(benchmarks, benchmark_json("profile", words.name, cpu_ns, cpu_ns));
    }
}

static void add_rounds(json_t *benchmarks, const struct row *row)
{
    const struct result *result = row->result;
    const guint rounds =
        MIN(result->series[SERIES_CPU_NS]->len, result->series[SERIES_WALL_NS]->len);
    for (guint i = 0; i < rounds; i++) {
        json_t *round = row_json(row, series_data(result, SERIES_CPU_NS)[i],
                                 series_data(result, SERIES_WALL_NS)[i]);
        json_object_set_new(round, "repetitions", json_integer(rounds));
        json_object_set_new(round, "repetition_index", json_integer(i));
        json_array_append_new(benchmarks, round);
    }
}

/* Trend trackers plot real_time, so it too is the CPU time, which other jobs disturb less. */
static void add_median(json_t *benchmarks, const struct row *row)
{
    const double cpu_ns = row->result->figures[FIGURE_CPU_MEDIAN];
    if (result_has(row->result, FIGURE_CPU_MEDIAN))
        json_array_append_new(benchmarks, row_json(row, cpu_ns, cpu_ns));
}

static void write_document(GString *out, const struct run *run,
                           void (*add)(json_t *benchmarks, const struct row *row))
{
    json_t *benchmarks = json_array();
    g_autoptr(GArray) rows = run_rows(run);
    for (guint i = 0; i < rows->len; i++)
        add(benchmarks, row_at(rows, i));
    if (run->profile && rows->len == 0)
        add_hotspots(benchmarks, run->profile);
    json_auto_t *root =
        json_pack("{s{ss ss s[] si} so}", "context", "date", run->date, "executable", "lab",
                  "caches", "json_schema_version", 1, "benchmarks", benchmarks);
    g_autofree char *text = json_dumps(root, JSON_INDENT(1));
    g_string_append_printf(out, "%s\n", text);
}

static void write_rounds(GString *out, const struct run *run, struct style style G_GNUC_UNUSED)
{
    write_document(out, run, add_rounds);
}

static void write_medians(GString *out, const struct run *run, struct style style G_GNUC_UNUSED)
{
    write_document(out, run, add_median);
}

#define SIGNATURE "\\{\\s*\"context\": \\{\\s*\"date\": \".*\",\\s*\"executable\": \"lab\","

const struct format gbench_format = {
    .name = "gbench",
    .summary = "Google Benchmark JSON with every round, for its compare.py",
    .file = "gbench.json",
    .signature = SIGNATURE,
    .write = write_rounds,
};

const struct format gbench_medians_format = {
    .name = "gbench-medians",
    .summary = "the same with medians, for github-action-benchmark and Bencher",
    .file = "gbench-medians.json",
    .signature = SIGNATURE,
    .write = write_medians,
};
