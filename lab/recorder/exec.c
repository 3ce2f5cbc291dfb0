/* Notices when a program starts another without LD_PRELOAD, which takes the recorder out of it. */
#include <dlfcn.h>
#include <spawn.h>
#include <string.h>
#include <unistd.h>

#include "lab/recorder/recorder.h"

static void check(char *const *environment)
{
    for (; environment && *environment; environment++)
        if (strncmp(*environment, "LD_PRELOAD=", strlen("LD_PRELOAD=")) == 0 &&
            strstr(*environment, recorder_path()))
            return;
    recorder_note_escape();
}

/* The real one is looked up early if it can be, since the child of a fork may find dlsym locked. */
#define UNWRAP(...) __VA_ARGS__
#define STARTER(name, environment, parameters, arguments)              \
    static __typeof__(name) *real_##name;                              \
    __attribute__((constructor)) static void find_##name(void)         \
    {                                                                  \
        real_##name = (__typeof__(name) *)dlsym(RTLD_NEXT, #name);     \
    }                                                                  \
    __attribute__((visibility("default"))) int name(UNWRAP parameters) \
    {                                                                  \
        if (!real_##name)                                              \
            find_##name();                                             \
        check(environment);                                            \
        return real_##name(UNWRAP arguments);                          \
    }
/* clang-format off */
/* NOLINTBEGIN(bugprone-macro-parentheses): `path` is the name of a parameter */
#define EXEC(name, path) STARTER(name, environ, (const char *path, char *const argv[]), (path, argv))
#define EXEC_WITH_ENVIRONMENT(name, path) \
    STARTER(name, envp, (const char *path, char *const argv[], char *const envp[]), (path, argv, envp))
#define SPAWN(name, path) \
    STARTER(name, envp, (pid_t *pid, const char *path, const posix_spawn_file_actions_t *file_actions, \
                         const posix_spawnattr_t *attrp, char *const argv[], char *const envp[]), \
            (pid, path, file_actions, attrp, argv, envp))
/* NOLINTEND(bugprone-macro-parentheses) */

EXEC(execv, path)
EXEC(execvp, file)
EXEC_WITH_ENVIRONMENT(execve, path)
EXEC_WITH_ENVIRONMENT(execvpe, file)
SPAWN(posix_spawn, path)
SPAWN(posix_spawnp, file)
