#include "lab/programs/launch.h"

#include <errno.h>
#include <fcntl.h>
#include <malloc.h>
#include <poll.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/signalfd.h>
#include <sys/wait.h>
#include <unistd.h>
#include <xxhash.h>

#include "lab/error.h"

enum { KEPT_BYTES = 1 << 16, SHOWN_LINES = 15, SHOWN_BYTES = 2000 };
enum { WAIT_NS = 50 * 1000 * 1000, WATCHING_WAIT_NS = 200 * 1000 };
enum { FROM_OUTPUT, FROM_ERRORS, FROM_SIGNALS, SOURCES };

struct running {
    struct launch *launch;
    pid_t leader;
    int status;
    struct pollfd sources[SOURCES];
    XXH3_state_t *digest;
    GString *kept;
};

/* A group of its own lets all its processes be awaited, or ended. */
static void prepare_child(void *mask)
{
    setpgid(0, 0);
    signal(SIGPIPE, SIG_DFL);
    signal(SIGXFSZ, SIG_DFL);
    sigprocmask(SIG_SETMASK, mask, NULL);
}

static bool start(struct running *running, sigset_t *mask, GError **error)
{
    const struct launch *launch = running->launch;
    const int input = open(launch->input ? launch->input : "/dev/null", O_RDONLY | O_CLOEXEC);
    const bool is_piped = launch->output != OUTPUT_SHOWN;
    g_autoptr(GError) problem = NULL;
    if (input < 0)
        g_set_error(error, LAUNCH_ERROR, LAUNCH_NOT_STARTED, "could not be given %s: %s",
                    launch->input, g_strerror(errno));
    else if (!g_spawn_async_with_pipes_and_fds(
                 launch->folder, (const char *const *)launch->argv,
                 (const char *const *)launch->environment,
                 G_SPAWN_DO_NOT_REAP_CHILD | G_SPAWN_SEARCH_PATH_FROM_ENVP, prepare_child, mask,
                 input, -1, -1, NULL, NULL, 0, &running->leader, NULL,
                 is_piped ? &running->sources[FROM_OUTPUT].fd : NULL,
                 is_piped ? &running->sources[FROM_ERRORS].fd : NULL, &problem))
        g_set_error(
            error, LAUNCH_ERROR, LAUNCH_NOT_STARTED,
            "did not start: %s; check its name, and write ./ before a program of this folder",
            problem->message);
    if (input >= 0)
        close(input);
    return input >= 0 && !problem;
}

/* False if nothing came in time. */
static bool read_sources(struct running *running, long wait_ns)
{
    if (ppoll(running->sources, SOURCES, &(struct timespec){0, wait_ns}, NULL) <= 0)
        return false;
    for (size_t i = 0; i < SOURCES; i++) {
        struct pollfd *source = &running->sources[i];
        char bytes[KEPT_BYTES];
        const ssize_t count = source->revents ? read(source->fd, bytes, sizeof bytes) : -1;
        if (count == 0) {
            close(source->fd);
            source->fd = -1;
        } else if (count > 0 && i == FROM_OUTPUT && running->launch->output == OUTPUT_DIGESTED) {
            XXH3_64bits_update(running->digest, bytes, (size_t)count);
        } else if (count > 0 && i != FROM_SIGNALS) {
            g_string_append_len(running->kept, bytes, count);
            g_string_erase(running->kept, 0, MAX((gssize)running->kept->len - KEPT_BYTES, 0));
        }
    }
    return true;
}

/* Adds up those of the group that have ended. False once none is left. */
static bool reap(struct running *running, int options)
{
    struct timing *timing = &running->launch->timing;
    struct rusage usage;
    int status;
    pid_t pid;
    while ((pid = wait4(-running->leader, &status, options, &usage)) > 0 ||
           (pid < 0 && (pid = wait4(running->leader, &status, options, &usage)) > 0)) {
        timing->cpu_ns += (double)(usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) * 1e9 +
                          (double)(usage.ru_utime.tv_usec + usage.ru_stime.tv_usec) * 1e3;
        timing->page_faults += (double)(usage.ru_minflt + usage.ru_majflt);
        timing->peak_rss = MAX(timing->peak_rss, (double)usage.ru_maxrss * 1024);
        running->status = pid == running->leader ? status : running->status;
    }
    return pid == 0;
}

/* False if the time ran out. */
static bool await(struct running *running, int64_t started)
{
    const struct launch *launch = running->launch;
    for (int64_t watched = g_get_monotonic_time(); reap(running, WNOHANG);) {
        if (launch->time_limit > 0 &&
            (double)(g_get_monotonic_time() - started) >= launch->time_limit * G_USEC_PER_SEC) {
            kill(-running->leader, SIGKILL);
            kill(running->leader, SIGKILL);
            reap(running, 0);
            return false;
        }
        /* A look that output brought on would find the program at its output. */
        const int64_t due_ns = WATCHING_WAIT_NS - (g_get_monotonic_time() - watched) * 1000;
        if (launch->watch && due_ns <= 0) {
            const int64_t now = g_get_monotonic_time();
            launch->watch(launch->watcher, (double)(now - watched) * 1e3);
            watched = now;
        } else {
            read_sources(running, launch->watch ? due_ns : WAIT_NS);
        }
    }
    running->launch->timing.wall_ns = (double)(g_get_monotonic_time() - started) * 1e3;
    running->launch->timing.cpu_ns = MAX(running->launch->timing.cpu_ns, 1);
    /* A daemon that it left may hold the pipes open, so this takes only what they can hold. */
    for (int i = 0; i < 32 && read_sources(running, 0); i++)
        ;
    return true;
}

/* A compiler's report ends with notes, so its first error is given too. */
static char *end_of(GString *kept)
{
    g_autofree char *text = g_strchomp(g_utf8_make_valid(kept->str, (gssize)kept->len));
    const char *end = text + strlen(text), *from = end;
    for (int lines = 0; from > text && end - from < SHOWN_BYTES; from--)
        if (from[-1] == '\n' && ++lines == SHOWN_LINES)
            break;
    const char *first_error = strstr(text, "error: ");
    g_autofree char *cause =
        first_error && first_error < from
            ? g_strdup_printf(" (%.*s)", (int)MIN(strcspn(first_error, "\n"), 300), first_error)
            : g_strdup("");
    return *text ? text_new("%s; its output ends:\n%s", cause, from) : g_strdup("");
}

static bool judge(const struct running *running, bool ended, GError **error)
{
    const int status = running->status;
    if (ended && WIFEXITED(status) && WEXITSTATUS(status) == 0)
        return true;
    g_autofree char *output = end_of(running->kept);
    g_autofree char *remedy =
        running->launch->remedy ? g_strconcat("; ", running->launch->remedy, NULL) : g_strdup("");
    if (!ended)
        g_set_error(error, LAUNCH_ERROR, LAUNCH_HUNG,
                    "was still running after %.3g s, and was stopped; if it does not hang, raise "
                    "--max-time or give it less to do%s",
                    running->launch->time_limit, output);
    else if (WIFSIGNALED(status))
        g_set_error(error, LAUNCH_ERROR, LAUNCH_FAILED, "crashed with signal %d (%s)%s%s",
                    WTERMSIG(status), g_strsignal(WTERMSIG(status)), remedy, output);
    else
        g_set_error(error, LAUNCH_ERROR, LAUNCH_FAILED, "failed with exit code %d%s%s",
                    WEXITSTATUS(status), remedy, output);
    return false;
}

bool launch_run(struct launch *launch, GError **error)
{
    sigset_t children, before;
    sigemptyset(&children);
    sigaddset(&children, SIGCHLD);
    sigprocmask(SIG_BLOCK, &children, &before);
    prctl(PR_SET_CHILD_SUBREAPER, 1); /* so that children whom it does not wait for count too */
    g_autoptr(GString) kept = g_string_new(NULL);
    struct running running = {
        .launch = launch,
        .sources = {{-1, POLLIN}, {-1, POLLIN}, {signalfd(-1, &children, SFD_CLOEXEC), POLLIN}},
        .digest = XXH3_createState(),
        .kept = kept,
    };
    XXH3_64bits_reset(running.digest);
    launch->timing = (struct timing){0};
    malloc_trim(0); /* what is resident at the fork counts towards the child's peak */
    const int64_t started = g_get_monotonic_time();
    const bool succeeded =
        start(&running, &before, error) && judge(&running, await(&running, started), error);
    launch->digest = XXH3_64bits_digest(running.digest);
    XXH3_freeState(running.digest);
    for (size_t i = 0; i < SOURCES; i++)
        if (running.sources[i].fd >= 0)
            close(running.sources[i].fd);
    prctl(PR_SET_CHILD_SUBREAPER, 0);
    sigprocmask(SIG_SETMASK, &before, NULL);
    return succeeded;
}

char **command_words(const char *command, GError **error)
{
    g_autoptr(GError) problem = NULL;
    g_autoptr(GRegex) quoted =
        g_regex_new("\\\\.|'[^']*'|\"(\\\\.|[^\"\\\\])*\"", G_REGEX_RAW, 0, NULL);
    g_autofree char *bare = g_regex_replace_literal(quoted, command, -1, 0, "_", 0, NULL);
    const char *special = strpbrk(bare, "|&;<>`");
    g_auto(GStrv) words = NULL;
    if (!g_shell_parse_argv(command, NULL, &words, &problem))
        g_set_error(error, LAB_ERROR, EXIT_USAGE, "'%s' is not a command: %s", command,
                    problem->message);
    else if (special || g_regex_match_simple("^\\s*\\w+=|\\$[({\\w]", bare, G_REGEX_RAW, 0))
        g_set_error(error, LAB_ERROR, EXIT_USAGE,
                    "'%s' needs a shell, and commands are run without one; write it as sh -c "
                    "'...', or use --input for standard input and one --build for each step",
                    command);
    else
        return g_steal_pointer(&words);
    return NULL;
}

char *command_text(char *const *words)
{
    GString *text = g_string_new(NULL);
    for (; *words; words++) {
        const bool is_plain = g_regex_match_simple("^[\\w@%+=:,./-]+$", *words, G_REGEX_RAW, 0);
        g_autofree char *word = is_plain ? g_strdup(*words) : g_shell_quote(*words);
        g_string_append_printf(text, "%s%s", text->len ? " " : "", word);
    }
    return g_string_free(text, false);
}
