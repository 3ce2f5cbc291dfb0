/* One file that needs no network and no script: findings, then charts, then the evidence. */
#include <inttypes.h>

#include "reports/charts/charts.h"
#include "reports/finding.h"
#include "reports/formats/format.h"
#include "reports/formats/html/parts.h"
#include "reports/rows.h"
#include "reports/saved/saved.h"
#include "reports/spread.h"
#include "reports/transfer.h"

enum { SHOWN_FINDINGS = 6, MOST_OPEN_TRIALS = 4, MOST_OPEN_VARIANTS = 16 };

static char *title_of(const struct run *run)
{
    const struct experiment *experiment = run->experiments->len ? run->experiments->pdata[0] : NULL;
    if (experiment && experiment->study)
        return run->experiments->len == 1
                   ? g_strdup(experiment->question)
                   : text_new("%u studies of hash-map speed", run->experiments->len);
    if (!experiment || experiment->trials->len == 0)
        return g_strdup(run->profile ? "Where the program spends its time" : "Hash-map report");
    const struct trial *trial = experiment->trials->pdata[0];
    const struct result *baseline = trial_baseline(trial),
                        *last = trial->results->pdata[trial->results->len - 1];
    if (trial->results->len == 1)
        return text_new("%s: %s", baseline->variant, trial->title);
    if (trial->results->len == 2)
        return text_new("%s against %s", last->variant, baseline->variant);
    return trial_has_verdicts(trial)
               ? text_new("%u variants against %s", trial->results->len - 1, baseline->variant)
               : text_new("%u variants side by side", trial->results->len);
}

static void write_head(GString *out, const struct run *run)
{
    g_autofree char *title = title_of(run);
    markup(out,
           "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
           "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
           "<meta http-equiv=\"Content-Security-Policy\" "
           "content=\"default-src 'none'; style-src 'unsafe-inline'; img-src data:\">\n"
           "<link rel=\"icon\" href=\"data:,\">\n<title>lab: %s</title>\n",
           title);
    g_string_append_printf(out, "<style>\n%s</style>\n</head>\n<body>\n", html_style);

    const char *cpu = pairs_value(run->machine, "cpu");
    g_autofree char *day = g_strndup(run->date, strcspn(run->date, "T"));
    markup(out, "<header>\n<p class=\"soft\"><b>lab</b> · %s · %s", day,
           cpu ? cpu : "unknown processor");
    if (run->shards > 0)
        markup(out, " · shard %u of %u", run->shard, run->shards);
    markup(out, "</p>\n<h1>%s</h1>\n", title);
    html_tally(out, tally_of(run));
    markup(out, "\n</header>\n");
}

static void write_findings(GString *out, const char *class, const struct findings *findings)
{
    g_autoptr(GPtrArray) sentences = findings_sentences(findings);
    html_sentences(out, class, sentences, SHOWN_FINDINGS);
}

static void write_contents(GString *out, const struct run *run)
{
    markup(out, "<nav aria-label=\"Studies\"><ol>\n");
    for (guint i = 0; i < run->experiments->len; i++) {
        const struct experiment *experiment = run->experiments->pdata[i];
        g_autoptr(GPtrArray) findings = findings_sentences(experiment->findings);
        if (experiment->study)
            markup(out, "<li><a href=\"#study-%u\">%s</a><br>%s</li>\n", i + 1,
                   experiment->question, findings->len ? (const char *)findings->pdata[0] : "");
    }
    markup(out, "</ol></nav>\n");
}

static void write_overview(GString *out, const struct experiment *experiment)
{
    g_autoptr(GString) charts = g_string_new(NULL);
    chart_slope(charts, experiment);
    chart_attribution(charts, experiment);
    chart_sizes(charts, experiment);
    bool is_long = false;
    EACH (const struct trial, trial, experiment->trials) {
        chart_heat_map(charts, trial);
        chart_bars(charts, trial);
        chart_memory(charts, trial);
        is_long |= trial->results->len > MOST_OPEN_VARIANTS;
    }
    if (is_long) { /* a tall chart would stretch a short one beside it */
        html_charts(out, charts);
        g_string_truncate(charts, 0);
    }
    chart_ratios(charts, experiment);
    html_charts(out, charts);
}

static void write_distributions(GString *out, const struct experiment *experiment, bool is_open)
{
    g_autoptr(GString) charts = g_string_new(NULL);
    for (guint i = 0; i < experiment->trials->len; i++) {
        chart_probes(charts, experiment->trials->pdata[i]);
        chart_generations(charts, experiment->trials->pdata[i]);
        chart_picture(charts, experiment->trials->pdata[i]);
    }
    if (charts->len == 0)
        return;
    markup(out, "<details%s><summary>A closer look</summary>\n", is_open ? " open" : "");
    html_charts(out, charts);
    markup(out, "</details>\n");
}

static void write_experiment(GString *out, const struct run *run, guint index)
{
    const struct experiment *experiment = run->experiments->pdata[index];
    const bool is_alone = run->experiments->len == 1;
    markup(out, "<section id=\"study-%u\">\n", index + 1);
    if (experiment->study && !is_alone)
        markup(out, "<h2><small>lab study %s</small>%s</h2>\n", experiment->study,
               experiment->question);
    write_findings(out, "findings", experiment->findings);
    if (is_alone)
        write_findings(out, "warnings", run->warnings);
    write_overview(out, experiment);
    if (run->profile && index == 0)
        html_profile(out, run->profile);
    EACH (const struct trial, trial, experiment->trials) {
        const bool is_short = experiment->trials->len <= MOST_OPEN_TRIALS &&
                              trial->results->len <= MOST_OPEN_VARIANTS;
        html_trial(out, trial, is_alone && (is_short || experiment->trials->len == 1));
    }
    write_distributions(out, experiment, is_alone && experiment->trials->len <= MOST_OPEN_TRIALS);
    write_findings(out, "notes soft", experiment->notes);
    markup(out, "</section>\n");
}

static void write_method(GString *out, const struct run *run)
{
    g_autoptr(GArray) rows = run_rows(run);
    if (run->profile && rows->len == 0) {
        markup(out, "<div><h3>Method</h3>\n<p>The program's running threads were stopped at random "
                    "moments. A share is a part of the CPU time of all its processes, with a 95%% "
                    "interval. No time is counted twice.</p></div>\n");
        return;
    }
    double threshold = USUAL_THRESHOLD;
    for (guint i = 0; i < rows->len; i++)
        if (result_has(row_at(rows, i)->result, FIGURE_THRESHOLD))
            threshold = row_at(rows, i)->result->figures[FIGURE_THRESHOLD];
    markup(out,
           "<div><h3>Method</h3>\n"
           "<p>Unless <code>--once</code> was given, each timed variant first had to give the same "
           "result as an independent reference. It was compiled at four code alignments, and all "
           "ran in shuffled, paired rounds. Times are CPU time.</p>\n"
           "<p>A ratio is the median, over the rounds, of a variant's time over the baseline's. "
           "<i>Faster</i> and <i>slower</i> need an interval that excludes 1 and a difference "
           "above %g%%; <i>same</i> needs an interval within %g%% of 1. The intervals are widened "
           "for the number of comparisons, to keep the chance of any false call under "
           "%g%%.</p></div>\n",
           threshold, threshold, 100 * FALSE_CALL_RATE);
}

static void write_foot(GString *out, const struct run *run)
{
    g_autofree char *command = repeat_command(run);
    markup(out, "<footer>\n<h2>Repeat this run</h2>\n<pre class=\"command\">%s</pre>\n", command);
    markup(out, "<div class=\"pair\">\n<div><h3>Machine</h3>\n<dl>\n");
    EACH (const struct pair, pair, run->machine)
        markup(out, "<dt>%s</dt><dd>%s</dd>\n", pair->name, pair->value);
    markup(out,
           "<dt>lab</dt><dd>%s</dd>\n<dt>date</dt><dd>%s</dd>\n<dt>seed</dt><dd>%" PRIu64
           "</dd>\n</dl></div>\n",
           run->version, run->date, run->seed);
    write_method(out, run);
    markup(out, "</div>\n</footer>\n</body>\n</html>\n");
}

static void write_html(GString *out, const struct run *run, struct style style G_GNUC_UNUSED)
{
    write_head(out, run);
    markup(out, "<main>\n");
    if (run->experiments->len != 1) {
        write_contents(out, run);
        write_findings(out, "warnings", run->warnings);
    }
    for (guint i = 0; i < run->experiments->len; i++)
        write_experiment(out, run, i);
    markup(out, "</main>\n");
    write_foot(out, run);
}

const struct format html_format = {
    .name = "html",
    .summary = "findings, charts and code in one file that opens offline",
    .file = "report.html",
    .signature = "<!DOCTYPE html>\n(.*\n){1,20}?<link rel=\"icon\" href=\"data:,\">\n<title>lab: ",
    .write = write_html,
};
