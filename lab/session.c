#include "lab/session.h"

#include "lab/measure/machine.h"

enum { DEFAULT_SEED = 1 };

const struct flag_group seed_flags = {
    "Randomness",
    (const struct flag[]){{"seed", "N", "decides every random choice (default 1)", NULL}, {0}},
};

bool session_read_flags(struct session *session, GError **error)
{
    session->seed = DEFAULT_SEED;
    return arguments_number(session->arguments, "seed", 0, UINT64_MAX, &session->seed, error);
}

struct run *session_new_run(const struct session *session)
{
    g_autoptr(GDateTime) now = g_date_time_new_now_utc();
    struct run *run = run_new();
    run->version = g_strdup(LAB_VERSION);
    run->date = g_date_time_format(now, "%FT%TZ");
    run->seed = session->seed;
    sentences_add(run->command, "lab");
    for (char **word = session->argv + 1; *word; word++)
        sentences_add(run->command, "%s", *word);
    machine_describe(run);
    return run;
}
