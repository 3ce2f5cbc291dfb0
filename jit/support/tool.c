#include "jit/support/tool.h"

#include <errno.h>
#include <sys/mman.h>
#include <unistd.h>

#include "jit/error.h"
#include "jit/support/child.h"

enum { TIME_LIMIT = 120 };

struct tool {
    char **argv;
    int output; /* -1 to leave it to the child's message */
};

static bool execute(void *context, GError **error)
{
    const struct tool *tool = context;
    if (tool->output >= 0) {
        dup2(tool->output, STDOUT_FILENO);
        dup2(tool->output, STDERR_FILENO);
    }
    g_setenv("LC_ALL", "C", true);
    execvp(tool->argv[0], tool->argv);
    return jit_fail(error, "cannot run '%s': %s", tool->argv[0], g_strerror(errno));
}

bool tool_run(GStrvBuilder *words, char **printed, GError **error)
{
    g_auto(GStrv) argv = g_strv_builder_end(words);
    struct tool tool = {argv, printed ? memfd_create("lab-tool", MFD_CLOEXEC) : -1};
    const bool succeeded = child_run(
        &(struct child){.work = execute, .context = &tool, .time_limit = TIME_LIMIT}, error);
    if (printed) {
        const size_t length = (size_t)MAX(lseek(tool.output, 0, SEEK_END), 0);
        *printed = g_malloc0(length + 1);
        G_GNUC_UNUSED const ssize_t taken = pread(tool.output, *printed, length, 0);
        close(tool.output);
    }
    return succeeded;
}
