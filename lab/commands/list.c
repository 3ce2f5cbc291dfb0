#include "lab/console.h"
#include "lab/session/command.h"
#include "lab/studies/study.h"

static const struct {
    const char *kind;
    catalogue *at;
} registries[] = {
    {"hash", hash_at},       {"rem", rem_at},         {"table", table_at},
    {"index", index_at},     {"engine", engine_at},   {"workload", workload_at},
    {"pattern", pattern_at}, {"keys", key_source_at}, {"study", study_at},
    {"format", format_at},   {"peer", peer_at},       {"capacity", capacity_at},
};

static bool run(struct session *session G_GNUC_UNUSED, GError **error)
{
    g_autoptr(GString) out = g_string_new(NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(registries); i++)
        for (size_t j = 0; registries[i].at(j).name; j++)
            g_string_append_printf(out, "%-8s  %-11s  %s\n", registries[i].kind,
                                   registries[i].at(j).name, registries[i].at(j).summary);
    return console_write(out, error);
}

const struct command list_command = {
    .name = "list",
    .summary = "name every hash, table, engine, pattern, study and format",
    .topic = TOPIC_OTHER,
    .description =
        "Prints one line for each thing that a flag can name: its kind, its name and what it is.",
    .examples = (const char *const[]){"lab list", NULL},
    .groups = (const struct flag_group *const[]){NULL},
    .run = run,
};
