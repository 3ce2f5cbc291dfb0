/* JUnit XML: a suite for each trial, and a case for each variant. */
#include "reports/formats/format.h"
#include "reports/hotspot_words.h"
#include "reports/tally.h"
#include "reports/words.h"
#include "reports/writing/markup.h"

static const char *const ELEMENTS[STANDING_COUNT] = {
    [STANDING_FAILED] = "error",
    [STANDING_SLOWER] = "failure",
    [STANDING_INCONCLUSIVE] = "skipped",
};

static char *outcome_of(const struct trial *trial, const struct result *result)
{
    if (result->status != STATUS_OK)
        return text_new("%s: %s", status_names[result->status], result->texts[TEXT_PROBLEM]);
    const struct words verdict = words_verdict(result), ratio = words_ratio(result);
    if (!*ratio.text)
        return g_strdup(*verdict.text ? verdict.text : "ok");
    return text_new("%s against %s: ratio %s", verdict.text, trial_baseline(trial)->variant,
                    ratio.text);
}

static void write_case(GString *out, const char *suite, const struct trial *trial,
                       const struct result *result)
{
    const double ns =
        result_has(result, FIGURE_CPU_MEDIAN) ? result->figures[FIGURE_CPU_MEDIAN] : 0;
    g_autofree char *outcome = outcome_of(trial, result);
    const char *element = ELEMENTS[standing_of(trial, result)];
    markup(out, "  <testcase classname=\"%s\" name=\"%s\" time=\"%.6f\">\n", suite, result->variant,
           ns / 1e9);
    if (element)
        markup(out, "   <%s message=\"%s\">%s</%s>\n", element, outcome, outcome, element);
    markup(out, "   <system-out>%s", outcome);
    g_autoptr(GPtrArray) all_notes = result_all_notes(result);
    EACH (const char, note, all_notes)
        markup(out, "\n%s", note);
    markup(out, "</system-out>\n  </testcase>\n");
}

static void write_suite(GString *out, const struct row *first)
{
    const struct trial *trial = first->trial;
    g_autofree char *name = row_place(first);
    const struct tally tally = tally_of_trial(trial);
    markup(out,
           " <testsuite name=\"%s\" tests=\"%u\" failures=\"%u\" errors=\"%u\" skipped=\"%u\">\n",
           name, trial->results->len, tally.counts[STANDING_SLOWER], tally.counts[STANDING_FAILED],
           tally.counts[STANDING_INCONCLUSIVE]);
    for (guint i = 0; i < trial->results->len; i++)
        write_case(out, name, trial, trial->results->pdata[i]);
    markup(out, " </testsuite>\n");
}

/* A hotspot is a case that passes, and takes its share of one run. */
static void write_profile(GString *out, const struct profile *profile)
{
    markup(out, " <testsuite name=\"profile\" tests=\"%u\" failures=\"0\" errors=\"0\">\n",
           profile->hotspots->len);
    EACH (const struct hotspot, hotspot, profile->hotspots) {
        g_auto(HotspotWords) words = hotspot_words(profile, hotspot);
        markup(out,
               "  <testcase classname=\"profile\" name=\"%s\" time=\"%.6f\">\n"
               "   <system-out>%s %s %s</system-out>\n  </testcase>\n",
               words.name, hotspot->share.estimate * profile->cpu_ns / 1e9, words.share.text,
               words.interval.text, words.seen);
    }
    markup(out, " </testsuite>\n");
}

static void write_junit(GString *out, const struct run *run, struct style style G_GNUC_UNUSED)
{
    g_autoptr(GArray) rows = run_rows(run);
    const struct tally tally = tally_of(run);
    const struct profile *profile = rows->len == 0 ? run->profile : NULL;
    markup(out,
           "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
           "<testsuites name=\"lab\" tests=\"%u\" failures=\"%u\" errors=\"%u\">\n",
           profile ? profile->hotspots->len : rows->len, tally.counts[STANDING_SLOWER],
           tally.counts[STANDING_FAILED]);
    for (guint i = 0; i < rows->len; i += row_at(rows, i)->trial->results->len)
        write_suite(out, row_at(rows, i));
    if (profile)
        write_profile(out, profile);
    markup(out, "</testsuites>\n");
}

const struct format junit_format = {
    .name = "junit",
    .summary = "JUnit XML: slower is a failure, and a wrong result an error",
    .file = "junit.xml",
    .signature = "<\\?xml .*\n<testsuites name=\"lab\" tests=",
    .write = write_junit,
};
