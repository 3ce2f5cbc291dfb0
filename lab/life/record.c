#include "workloads/traces/record.h"
#include "lab/error.h"
#include "lab/life/life.h"
#include "life/engines/engine.h"

bool life_record(const char *path, const struct comparison *life, GError **error)
{
    const struct job *job = subject_at(life, 0)->job;
    if (!*path || g_str_equal(path, "-"))
        return usage_fail(error, "--record: '%s' is not a file; name the trace to write", path);
    if (job->work == 0)
        return usage_fail(error, "--record: --gens=0 has no operations; run a generation or more");
    bool has_counts = false;
    for (guint i = 0; i < life->subjects->len; i++)
        has_counts |= settings_of(&subject_at(life, i)->variant).engine == &counts_engine;
    if (!has_counts)
        return usage_fail(error, "--record writes the operations of the counts engine alone; add "
                                 "it to --engine, or leave --engine out");
    progress_show(&life->workspace->progress, "recording the trace");
    return trace_record(job, &counts_engine, path, life->workspace->scratch,
                        life->method.max_memory, error);
}
