#include "lab/options/record.h"

#include "lab/options/memory.h"
#include "life/engines/engine.h"
#include "workloads/traces/record.h"

const struct flag_group record_flags = {
    "Recording",
    (const struct flag[]){
        {"record", "FILE", "also write the counts engine's table operations as a trace", NULL},
        {0},
    },
};

bool record_from_flags(struct session *session, const struct job *life, GError **error)
{
    const struct arguments *arguments = session->arguments;
    const char *path = arguments_text(arguments, "record", NULL);
    if (!path)
        return true;
    if (!*path || g_str_equal(path, "-"))
        return usage_fail(error, "--record: '%s' is not a file; name the trace to write", path);
    if (life->work == 0)
        return usage_fail(error, "--record: --gens=0 has no operations; run a generation or more");
    g_auto(GStrv) asked = arguments_names(arguments, "engine", "counts", engine_at, error);
    if (!asked)
        return false;
    if (!g_strv_contains((const char *const *)asked, "counts"))
        return usage_fail(error, "--record writes the operations of the counts engine alone; add "
                                 "it to --engine, or leave --engine out");
    uint64_t max_memory;
    progress_show(&session->progress, "recording the trace");
    return memory_limit_from_flags(arguments, &max_memory, error) &&
           trace_record(life, engine_named("counts"), path, session->scratch, max_memory, error);
}
