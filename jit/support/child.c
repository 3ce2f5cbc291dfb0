#include "jit/support/child.h"

#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

#include "jit/error.h"

enum { MAX_MESSAGE = 8192 };

struct running {
    struct child *child;
    pid_t pid;
    int output; /* a file, so that a talkative child never blocks */
};

void child_limit_time(double seconds)
{
    const int64_t microseconds = (int64_t)(seconds * G_USEC_PER_SEC);
    const struct itimerval limit = {
        .it_value = {microseconds / G_USEC_PER_SEC, microseconds % G_USEC_PER_SEC}};
    signal(SIGALRM, SIG_DFL);
    setitimer(ITIMER_REAL, &limit, NULL);
}

static _Noreturn void be_child(const struct child *child, int output, pid_t parent)
{
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (getppid() != parent)
        _exit(EXIT_FAILURE);
    dup2(output, STDOUT_FILENO);
    dup2(output, STDERR_FILENO);
    child_limit_time(child->time_limit);

    GError *error = NULL;
    if (child->work(child->context, &error))
        _exit(EXIT_SUCCESS);
    dprintf(output, "%s\n", error->message);
    _exit(EXIT_FAILURE);
}

static bool start(struct child *child, struct running *running)
{
    const pid_t parent = getpid();
    fflush(NULL);
    const int output = memfd_create("lab-child", MFD_CLOEXEC);
    const pid_t pid = output < 0 ? -1 : fork();
    if (pid == 0)
        be_child(child, output, parent);
    if (pid < 0) {
        child->end = CHILD_FAILED;
        child->message = g_strdup_printf(
            "cannot start a process: %s; free some memory or raise the limits of `ulimit -a`",
            g_strerror(errno));
        if (output >= 0)
            close(output);
        return false;
    }
    *running = (struct running){child, pid, output};
    return true;
}

static double nanoseconds(struct timeval time)
{
    return (double)time.tv_sec * 1e9 + (double)time.tv_usec * 1e3;
}

static char *explain_end(const struct running *running, int status)
{
    char printed[MAX_MESSAGE];
    const ssize_t length = pread(running->output, printed, sizeof printed, 0);
    GString *message = g_string_new_len(printed, MAX(length, 0));
    if (g_str_has_prefix(message->str, "lab: ")) /* the parent will say that */
        g_string_erase(message, 0, strlen("lab: "));
    if (running->child->end == CHILD_TIMED_OUT)
        g_string_append_printf(message, "still running after %g s", running->child->time_limit);
    else if (WIFSIGNALED(status))
        g_string_append_printf(message, "killed by signal %d (%s)", WTERMSIG(status),
                               g_strsignal(WTERMSIG(status)));
    else if (message->len == 0)
        g_string_append_printf(message, "exited with status %d", WEXITSTATUS(status));
    return g_strstrip(g_string_free(message, false));
}

static void finish(const struct running *running, int status, const struct rusage *usage)
{
    struct child *child = running->child;
    child->cpu_ns = nanoseconds(usage->ru_utime) + nanoseconds(usage->ru_stime);
    if (WIFSIGNALED(status))
        child->end = WTERMSIG(status) == SIGALRM ? CHILD_TIMED_OUT : CHILD_KILLED;
    else
        child->end = WEXITSTATUS(status) == EXIT_SUCCESS ? CHILD_SUCCEEDED : CHILD_FAILED;
    child->message = child->end == CHILD_SUCCEEDED ? NULL : explain_end(running, status);
    close(running->output);
}

/* Returns how many are still running. */
static size_t wait_for_one(struct running *running, size_t count)
{
    int status;
    struct rusage usage;
    const pid_t pid = wait4(-1, &status, 0, &usage);
    g_assert(pid > 0 || errno == EINTR);
    for (size_t i = 0; i < count; i++) {
        if (running[i].pid == pid) {
            finish(&running[i], status, &usage);
            running[i] = running[count - 1];
            return count - 1;
        }
    }
    return count;
}

void children_run(struct child *children, size_t count, uint32_t at_once, child_progress *progress,
                  void *context)
{
    g_autofree struct running *running = g_new(struct running, at_once);
    size_t started = 0, active = 0;
    while (started < count || active > 0) {
        if (progress)
            progress(context, started - active, count);
        if (started < count && active < at_once)
            active += start(&children[started++], &running[active]);
        else
            active = wait_for_one(running, active);
    }
}

bool child_run(struct child *child, GError **error)
{
    children_run(child, 1, 1, NULL, NULL);
    g_autofree char *message = g_steal_pointer(&child->message);
    return child->end == CHILD_SUCCEEDED || jit_fail(error, "%s", message);
}

static bool send_byte(int socket)
{
    return send(socket, "", 1, MSG_NOSIGNAL) == 1;
}

static bool receive_byte(int socket)
{
    char byte;
    return TEMP_FAILURE_RETRY(recv(socket, &byte, 1, 0)) == 1;
}

static bool serve(void *context, GError **error)
{
    const struct server *server = context;
    while (receive_byte(server->socket)) {
        if (!server->child.work(server->child.context, error))
            return false;
        send_byte(server->socket);
    }
    return true;
}

bool server_start(struct server *server, GError **error)
{
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
        return jit_fail(error, "cannot start a process: %s; raise `ulimit -n`", g_strerror(errno));
    struct server other_side = {server->child, .socket = ends[1]};
    struct child child = {.work = serve, .context = &other_side};
    struct running running = {0};
    const bool started = start(&child, &running);
    g_autofree char *message = child.message;
    close(ends[1]);
    if (!started)
        close(ends[0]);
    *server = (struct server){server->child, running.pid, running.output, ends[0]};
    return started || jit_fail(error, "%s", message);
}

void server_request(const struct server *server)
{
    send_byte(server->socket); /* one that has died shows when it is awaited */
}

static void wait_and_close(struct server *server)
{
    int status = W_EXITCODE(EXIT_FAILURE, 0); /* where children_run has waited for it already */
    struct rusage usage = {0};
    TEMP_FAILURE_RETRY(wait4(server->pid, &status, 0, &usage));
    finish(&(struct running){&server->child, server->pid, server->output}, status, &usage);
    close(server->socket);
    server->pid = 0;
}

bool server_await(struct server *server, GError **error)
{
    if (receive_byte(server->socket))
        return true;
    wait_and_close(server);
    g_autofree char *message = g_steal_pointer(&server->child.message);
    return jit_fail(error, "%s", message ? message : "it called exit");
}

void server_stop(struct server *server)
{
    if (server->pid == 0)
        return;
    if (waitpid(server->pid, NULL, WNOHANG) == 0) /* so the number is still its own */
        kill(server->pid, SIGKILL);
    wait_and_close(server);
    g_clear_pointer(&server->child.message, g_free);
}

void *child_shared_new(size_t bytes)
{
    void *memory = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (memory == MAP_FAILED) /* as g_malloc would */
        g_error("failed to allocate %zu shared bytes", bytes);
    return memory;
}

void child_shared_free(void *memory, size_t bytes)
{
    munmap(memory, bytes);
}
