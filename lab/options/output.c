#include "lab/options/output.h"

#include "lab/console.h"
#include "lab/files/files.h"
#include "lab/options/shard.h"
#include "reports/formats/format.h"
#include "reports/tally.h"
#include "reports/words.h"

enum gate { GATE_SLOWER, GATE_INCONCLUSIVE, GATE_NONE };

static struct choice gate_at(size_t index)
{
    static const struct choice gates[] = {
        [GATE_SLOWER] = {"slower", "a candidate is slower than its baseline"},
        [GATE_INCONCLUSIVE] = {"inconclusive", "a candidate is slower, or may be"},
        [GATE_NONE] = {NULL, NULL},
    };
    return gates[MIN(index, GATE_NONE)];
}

const struct flag_group output_flags = {
    "Output",
    (const struct flag[]){
        {"format", "NAME", "on standard output", format_at},
        {"out", "DIR", "also write report.html, report.json and the other formats there", NULL},
        {"fail-on", "VERDICT", "exit 3 when a candidate has this verdict or a worse one", gate_at},
        {0},
    },
};

struct output {
    size_t format, gate;
    const char *folder;
    struct shard shard;
};

static bool read_flags(const struct arguments *arguments, struct output *output, GError **error)
{
    *output = (struct output){.gate = GATE_NONE, .folder = arguments_text(arguments, "out", NULL)};
    return arguments_choice(arguments, "format", format_at, &output->format, error) &&
           arguments_choice(arguments, "fail-on", gate_at, &output->gate, error) &&
           shard_from_flags(arguments, &output->shard, error);
}

bool output_check(const struct session *session, GError **error)
{
    struct output output;
    if (!read_flags(session->arguments, &output, error))
        return false;
    if (output.gate != GATE_NONE && arguments_has(session->arguments, "once"))
        return usage_fail(error, "--once gives no verdicts; give --once or --fail-on");
    return !output.folder || report_folder_check(output.folder, error);
}

static bool write_rest(const struct format *format, const struct run *run, size_t *shown,
                       GError **error)
{
    g_autoptr(GString) text = g_string_new(NULL);
    format->write(text, run, (struct style){console_has_colour()});
    g_string_erase(text, 0, (gssize)MIN(*shown, text->len));
    *shown += text->len;
    return console_write(text, error);
}

bool output_preview(struct session *session, const struct run *run, size_t *shown, GError **error)
{
    progress_clear(&session->progress);
    struct output output;
    return read_flags(session->arguments, &output, error) &&
           (formats[output.format] != &text_format || write_rest(&text_format, run, shown, error));
}

/* Either is tried even if the other fails, so that a long run is not lost. */
static bool write_reports(const struct output *output, const struct run *run, size_t shown,
                          GError **error)
{
    const bool saved = !output->folder || report_folder_write(output->folder, run, error);
    if (!write_rest(formats[output->format], run, &shown, saved ? error : NULL) || !saved)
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

bool output_finish(struct session *session, const struct run *measured, size_t shown,
                   GError **error)
{
    progress_clear(&session->progress);
    struct output output;
    if (!read_flags(session->arguments, &output, error))
        return false;
    struct run run = *measured;
    if (output.shard.count > 0) {
        run.shard = output.shard.index;
        run.shards = output.shard.count;
    }
    if (!write_reports(&output, &run, shown, error))
        return false;
    for (guint i = 0; i < run.warnings->len; i++)
        console_say("warning: %s", (const char *)run.warnings->pdata[i]);
    const enum exit_code earned = judge(&run, (enum gate)output.gate);
    if (earned != EXIT_OK)
        session->exit_code = earned;
    return true;
}

bool output_present(struct session *session, const struct run *run, GError **error)
{
    return output_finish(session, run, 0, error);
}
