#include "lab/output.h"

#include "lab/console.h"
#include "lab/files/files.h"
#include "reports/tally.h"
#include "reports/words.h"

static bool write_rest(struct output *output, const struct run *run, bool is_unfinished,
                       GError **error)
{
    g_autoptr(GString) text = g_string_new(NULL);
    output->format->write(text, run,
                          (struct style){console_has_colour(), output->is_brief, is_unfinished});
    g_string_erase(text, 0, (gssize)MIN(output->shown, text->len));
    output->shown += text->len;
    return console_write(text, error);
}

bool output_preview(struct output *output, const struct run *run, GError **error)
{
    return output->format != &text_format || write_rest(output, run, true, error);
}

/* Either is tried even if the other fails, so that a long run is not lost. */
static bool write_reports(struct output *output, const struct run *run, GError **error)
{
    const bool saved = !output->folder || report_folder_write(output->folder, run, error);
    if (!write_rest(output, run, false, saved ? error : NULL) || !saved)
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

/* Why the gate could not have failed on the row, or NULL. A wide interval is no such reason. */
static char *blind_spot(const struct row *row)
{
    const struct result *result = row->result, *baseline = trial_baseline(row->trial);
    if (row->experiment->idle_flags->len > 0)
        return text_new("--%s has no effect here; choose a workload and variants that it reaches",
                        (const char *)row->experiment->idle_flags->pdata[0]);
    if (standing_of(row->trial, result) != STANDING_INCONCLUSIVE ||
        result_has(result, FIGURE_RATIO_LOW))
        return NULL;
    if (baseline->status != STATUS_OK)
        return text_new("the baseline, %s, has no time (%s)", baseline->variant,
                        baseline->texts[TEXT_PROBLEM]);
    return text_new("%s had too few rounds for any verdict; raise --max-time or --rounds",
                    result->variant);
}

static char *nothing_to_judge(const struct run *run, const GArray *rows)
{
    char *reason = NULL;
    for (guint i = 0; !reason && i < rows->len; i++)
        reason = blind_spot(row_at(rows, i));
    if (!reason && tally_of(run).judged == 0 && run->shards == 0)
        reason = g_strdup("time a baseline and at least one candidate");
    return reason;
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
    g_autofree char *reason = nothing_to_judge(run, rows);
    if (reason) {
        console_say("--fail-on has nothing to judge: %s", reason);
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
