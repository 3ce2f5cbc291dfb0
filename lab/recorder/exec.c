/*
 * Carries the recorder into every program that a recorded one starts, whatever environment it gives
 * it. This may run between vfork and exec, so all memory comes from the stack.
 */
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <spawn.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "lab/recorder/inside.h"
#include "lab/recorder/preload.h"

/* Looked up early if they can be, since the child of a fork may find dlsym locked. */
#define EACH_STARTER(action)                                                            \
    action(execve) action(execvpe) action(execveat) action(fexecve) action(posix_spawn) \
        action(posix_spawnp) action(system) action(popen)
#define DECLARE(name) static __typeof__(name) *real_##name;
#define FIND(name) real_##name = (__typeof__(name) *)dlsym(RTLD_NEXT, #name);
EACH_STARTER(DECLARE)

__attribute__((constructor)) static void find_starters(void)
{
    recorder_path();
    EACH_STARTER(FIND)
}

static size_t count(char *const *environment)
{
    size_t variables = 0;
    while (environment && environment[variables])
        variables++;
    return variables;
}

static bool starts_with(const char *text, const char *start)
{
    return strncmp(text, start, strlen(start)) == 0;
}

/* `name` ends with its equals sign. */
static const char *value_of(char *const *environment, const char *name)
{
    for (; environment && *environment; environment++)
        if (starts_with(*environment, name))
            return *environment + strlen(name);
    return "";
}

/* Writes the variable with `item` in its list, or else without it. Returns the next free byte. */
static char *write_list(char *variable, char *const *environment, const char *name,
                        const char *item, bool is_wanted)
{
    const char *list = value_of(environment, name), *found = strstr(list, item);
    char *end = stpcpy(variable, name);
    if (found && !is_wanted) {
        end = mempcpy(end, list, (size_t)(found - list));
        list = found + strlen(item);
    } else if (!found && is_wanted) {
        end = stpcpy(stpcpy(end, item), *list ? ":" : "");
    }
    return stpcpy(end, list) + 1;
}

static size_t room_for(char *const *environment)
{
    return (count(environment) + 3) * sizeof(char *) + sizeof(PRELOAD_VARIABLE "=:") +
           strlen(recorder_path()) + strlen(value_of(environment, PRELOAD_VARIABLE "=")) +
           sizeof(SANITIZER_VARIABLE "=:" SANITIZER_OPTION) +
           strlen(value_of(environment, SANITIZER_VARIABLE "="));
}

/* Where the library cannot be read, the loader would complain on the program's standard error. */
static char **carry(char *const *environment, char **room)
{
    if (!real_execve) /* another library's constructor may run before ours */
        find_starters();
    const int saved = errno;
    const bool is_readable = faccessat(AT_FDCWD, recorder_path(), R_OK, AT_EACCESS) == 0;
    errno = saved;
    if (!is_readable)
        recorder_note_escape();
    char *preload = (char *)(room + count(environment) + 3);
    char *sanitizer =
        write_list(preload, environment, PRELOAD_VARIABLE "=", recorder_path(), is_readable);
    write_list(sanitizer, environment, SANITIZER_VARIABLE "=", SANITIZER_OPTION, true);
    char **next = room;
    for (; environment && *environment; environment++)
        if (!starts_with(*environment, PRELOAD_VARIABLE "=") &&
            !starts_with(*environment, SANITIZER_VARIABLE "="))
            *next++ = *environment;
    *next++ = preload;
    *next++ = sanitizer;
    *next = NULL;
    return room;
}

/* A copy of the environment that preloads the recorder. It lasts until the caller returns. */
#define CARRIED(environment)                         \
    ({                                               \
        char **room = alloca(room_for(environment)); \
        carry(environment, room);                    \
    })

/* ---- Those that take an environment ---- */

EXPORTED int execve(const char *path, char *const argv[], char *const envp[])
{
    char **environment = CARRIED(envp);
    return real_execve(path, argv, environment);
}

EXPORTED int execvpe(const char *file, char *const argv[], char *const envp[])
{
    char **environment = CARRIED(envp);
    return real_execvpe(file, argv, environment);
}

EXPORTED int execveat(int fd, const char *path, char *const argv[], char *const envp[], int flags)
{
    char **environment = CARRIED(envp);
    return real_execveat(fd, path, argv, environment, flags);
}

EXPORTED int fexecve(int fd, char *const argv[], char *const envp[])
{
    char **environment = CARRIED(envp);
    return real_fexecve(fd, argv, environment);
}

EXPORTED int posix_spawn(pid_t *pid, const char *path,
                         const posix_spawn_file_actions_t *file_actions,
                         const posix_spawnattr_t *attrp, char *const argv[], char *const envp[])
{
    char **environment = CARRIED(envp);
    return real_posix_spawn(pid, path, file_actions, attrp, argv, environment);
}

EXPORTED int posix_spawnp(pid_t *pid, const char *file,
                          const posix_spawn_file_actions_t *file_actions,
                          const posix_spawnattr_t *attrp, char *const argv[], char *const envp[])
{
    char **environment = CARRIED(envp);
    return real_posix_spawnp(pid, file, file_actions, attrp, argv, environment);
}

/* ---- Those that the C library builds on them, with calls that do not come here ---- */

EXPORTED int execv(const char *path, char *const argv[])
{
    return execve(path, argv, environ);
}

EXPORTED int execvp(const char *file, char *const argv[])
{
    return execvpe(file, argv, environ);
}

typedef int exec_function(const char *path, char *const argv[], char *const envp[]);

static int exec_list(exec_function *exec, const char *path, const char *first, va_list rest,
                     bool has_environment)
{
    va_list again;
    va_copy(again, rest);
    size_t words = 0;
    for (const char *word = first; word; word = va_arg(again, const char *))
        words++;
    va_end(again);
    char *argv[words + 1];
    argv[0] = (char *)first;
    for (size_t i = 1; i <= words; i++)
        argv[i] = va_arg(rest, char *);
    return exec(path, argv, has_environment ? va_arg(rest, char **) : environ);
}

/* NOLINTBEGIN(bugprone-macro-parentheses): `path` is the name of a parameter */
#define EXEC_LIST(name, path, exec, has_environment)                          \
    EXPORTED int name(const char *path, const char *arg, ...)                 \
    {                                                                         \
        va_list rest;                                                         \
        va_start(rest, arg);                                                  \
        const int result = exec_list(exec, path, arg, rest, has_environment); \
        va_end(rest);                                                         \
        return result;                                                        \
    }
/* NOLINTEND(bugprone-macro-parentheses) */
EXEC_LIST(execl, path, execve, false)
EXEC_LIST(execle, path, execve, true)
EXEC_LIST(execlp, file, execvpe, false)

/* ---- Those that start a shell ---- */

/* The process's own environment is replaced, for the length of the call, only if it will not do. */
static char **lend(char **carried)
{
    char **own = environ;
    if (strcmp(value_of(own, PRELOAD_VARIABLE "="), value_of(carried, PRELOAD_VARIABLE "=")) != 0)
        environ = carried;
    return own;
}

static void take_back(char **carried, char **own)
{
    if (environ == carried)
        environ = own;
}

EXPORTED int system(const char *command)
{
    char **carried = CARRIED(environ), **own = lend(carried);
    const int status = real_system(command);
    take_back(carried, own);
    return status;
}

EXPORTED FILE *popen(const char *command, const char *modes)
{
    char **carried = CARRIED(environ), **own = lend(carried);
    FILE *stream = real_popen(command, modes);
    take_back(carried, own);
    return stream;
}
