#include "lab/life/life.h"

#include <unistd.h>

#include "lab/error.h"
#include "lab/files/user_file.h"
#include "life/engines/engine.h"
#include "workloads/traces/record.h"

static bool copy_trace(FILE *stream, const void *path)
{
    FILE *recorded = fopen(path, "rbe");
    if (!recorded)
        return false;
    char block[1 << 16];
    while (!feof(recorded) && !ferror(recorded) && !ferror(stream))
        fwrite(block, 1, fread(block, 1, sizeof block, recorded), stream);
    const bool is_whole = !ferror(recorded);
    fclose(recorded);
    return is_whole;
}

bool life_record(const char *path, const struct comparison *life, GError **error)
{
    const struct job *job = subject_at(life, 0)->job;
    if (job->work == 0)
        return usage_fail(error, "--record: --gens=0 has no operations; run a generation or more");
    bool has_counts = false;
    for (guint i = 0; i < life->subjects->len; i++)
        has_counts |= settings_of(&subject_at(life, i)->variant).engine == &counts_engine;
    if (!has_counts)
        return usage_fail(error, "--record writes the operations of the counts engine alone; add "
                                 "it to --engine, or leave --engine out");

    /* It is made in the temporary folder, so that an interruption leaves nothing behind. */
    const char *scratch = life->workspace->scratch;
    g_autofree char *recorded = g_build_filename(scratch, "life.trace", NULL);
    const struct user_file file = {"record", path, &trace_kind, copy_trace, recorded};
    if (!user_file_check(&file, error))
        return false;
    progress_show(&life->workspace->progress, "recording the trace");
    const bool is_written =
        trace_record(job, &counts_engine, recorded, scratch, life->method.max_memory, error) &&
        user_files_write(&file, 1, error);
    unlink(recorded);
    return is_written;
}
