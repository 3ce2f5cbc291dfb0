#include "lab/options/output.h"

#include "lab/console.h"
#include "reports/formats/format.h"

const struct flag_group output_flags = {
    "Output",
    (const struct flag[]){{"format", "NAME", "on standard output", format_at}, {0}},
};

static const struct format *chosen_format(const struct session *session, GError **error)
{
    size_t index = 0;
    return arguments_choice(session->arguments, "format", format_at, &index, error) ? formats[index]
                                                                                    : NULL;
}

bool output_check(const struct session *session, GError **error)
{
    return chosen_format(session, error) != NULL;
}

static void announce_failures(struct session *session, const struct trial *trial)
{
    for (guint i = 0; i < trial->results->len; i++) {
        const struct result *result = trial->results->pdata[i];
        if (result->status == STATUS_FAILED) {
            console_say("%s failed %s: %s", result->variant, trial->where,
                        result->texts[TEXT_PROBLEM]);
            session->exit_code = EXIT_ERROR;
        }
    }
}

bool output_present(struct session *session, const struct run *run, GError **error)
{
    progress_clear(&session->progress);
    g_autoptr(GString) text = g_string_new(NULL);
    chosen_format(session, NULL)->write(text, run, (struct style){console_has_colour()});
    if (!console_write(text, error))
        return false;
    for (guint i = 0; i < run->warnings->len; i++)
        console_say("warning: %s", (const char *)run->warnings->pdata[i]);
    for (guint i = 0; i < run->experiments->len; i++) {
        const struct experiment *experiment = run->experiments->pdata[i];
        for (guint j = 0; j < experiment->trials->len; j++)
            announce_failures(session, experiment->trials->pdata[j]);
    }
    return true;
}
