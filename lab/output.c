#include "lab/output.h"

#include "lab/console.h"
#include "lab/files/files.h"
#include "reports/tally.h"
#include "reports/words.h"

static bool write_rest(struct output *output, const struct run *run, GError **error)
{
    g_autoptr(GString) text = g_string_new(NULL);
    output->format->write(text, run, (struct style){console_has_colour()});
    g_string_erase(text, 0, (gssize)MIN(output->shown, text->len));
    output->shown += text->len;
    return console_write(text, error);
}

bool output_preview(struct output *output, const struct run *run, GError **error)
{
    return output->format != &text_format || write_rest(output, run, error);
}

/* Either is tried even if the other fails, so that a long run is not lost. */
static bool write_reports(struct output *output, const struct run *run, GError **error)
{
    const bool saved = !output->folder || report_folder_write(output->folder, run, error);
    if (!write_rest(output, run, saved ? error : NULL) || !saved)
        return false;
    if (output->folder) {
        g_autofree char *page = g_build_filename(output->folder, "report.html", NULL);
        console_say("wrote %s, and the other formats beside it", page);
    }
    return true;
}

static void announce(const struct row *row, enum gate gate)
{
    const struct result *result = row->result, *baseline = trial_baseline(row->trial);
    const enum standing standing = standing_of(row->trial, result);
    g_autofree char *place = row_place(row);
    if (standing == STANDING_FAILED)
        console_say("%s failed %s: %s", result->variant, row->trial->where,
                    result->texts[TEXT_PROBLEM]);
    else if (gate != GATE_NONE && standing <= STANDING_INCONCLUSIVE)
        console_say("%s: %s is %s against %s", place, result->variant, words_verdict(result).text,
                    baseline->variant);
}

/* A candidate that never ran beside a timed baseline must not pass a gate as merely unclear. */
static bool any_uncompared(const GArray *rows)
{
    for (guint i = 0; i < rows->len; i++) {
        const struct result *result = row_at(rows, i)->result;
        if (result->verdict == VERDICT_INCONCLUSIVE && !result_has(result, FIGURE_RATIO))
            return true;
    }
    return false;
}

static enum exit_code judge(const struct run *run, enum gate gate)
{
    g_autoptr(GArray) rows = run_rows(run);
    for (guint i = 0; i < rows->len; i++)
        announce(row_at(rows, i), gate);
    const struct tally tally = tally_of(run);
    if (tally.counts[STANDING_FAILED] > 0)
        return EXIT_ERROR;
    if (gate == GATE_NONE)
        return EXIT_OK;
    if (tally.counts[STANDING_SLOWER] > 0)
        return EXIT_REGRESSION;
    if ((tally.judged == 0 && run->shards == 0) || any_uncompared(rows)) {
        console_say("--fail-on has nothing to judge; time a baseline and at least one candidate");
        return EXIT_ERROR;
    }
    const bool doubted = gate == GATE_INCONCLUSIVE && tally.counts[STANDING_INCONCLUSIVE] > 0;
    return doubted ? EXIT_REGRESSION : EXIT_OK;
}

bool output_write(struct output *output, const struct run *run, enum exit_code *code,
                  GError **error)
{
    if (!write_reports(output, run, error))
        return false;
    for (guint i = 0; i < run->warnings->len; i++)
        console_say("warning: %s", (const char *)run->warnings->pdata[i]);
    *code = judge(run, output->gate);
    return true;
}
