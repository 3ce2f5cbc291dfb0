#include "lab/session/supervisor.h"

#include <errno.h>

#include <signal.h>
#include <stdio.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "lab/error.h"
#include "lab/programs/folder.h"

/* Orphans become our children, so this reaches a user's program and whatever it left running. */
static void end_descendants(void)
{
    g_autofree char *path = g_strdup_printf("/proc/self/task/%d/children", getpid());
    do {
        g_autofree char *list = NULL;
        g_file_get_contents(path, &list, NULL, NULL);
        long child;
        for (char *at = list; at && (child = strtol(at, &at, 10)) > 0;)
            kill((pid_t)child, SIGKILL);
    } while (wait(NULL) > 0);
}

/* Those that would end us. One that the caller ignores, as nohup does, stays ignored. */
static sigset_t interruptions(void)
{
    static const int signals[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT};
    sigset_t set;
    sigemptyset(&set);
    for (size_t i = 0; i < G_N_ELEMENTS(signals); i++) {
        struct sigaction action;
        if (sigaction(signals[i], NULL, &action) == 0 && action.sa_handler != SIG_IGN)
            sigaddset(&set, signals[i]);
    }
    return set;
}

static bool watch(pid_t worker, const sigset_t *awaited, struct supervision *supervision,
                  GError **error)
{
    int status;
    while (waitpid(worker, &status, WNOHANG) == 0) {
        const int received = sigwaitinfo(awaited, NULL);
        if (received > 0 && received != SIGCHLD) {
            supervision->signal = received;
            kill(worker, SIGTERM);
        }
    }
    end_descendants();
    supervision->exit_code = WIFEXITED(status) ? WEXITSTATUS(status) : EXIT_ERROR;
    if (WIFEXITED(status) || supervision->signal)
        return true;
    if (sigismember(awaited, WTERMSIG(status))) {
        supervision->signal = WTERMSIG(status);
        return true;
    }
    return lab_fail(error, "the run was killed by signal %d (%s)%s", WTERMSIG(status),
                    g_strsignal(WTERMSIG(status)),
                    WTERMSIG(status) == SIGKILL ? "; the machine may have run out of memory" : "");
}

bool supervise(struct supervision *supervision, GError **error)
{
    sigset_t awaited = interruptions(), before;
    sigaddset(&awaited, SIGCHLD);
    signal(SIGCHLD, SIG_DFL);
    sigprocmask(SIG_BLOCK, &awaited, &before);

    g_autofree char *parent_folder = g_canonicalize_filename(g_get_tmp_dir(), NULL);
    supervision->scratch = g_build_filename(parent_folder, "lab-XXXXXX", NULL);
    if (!g_mkdtemp(supervision->scratch))
        return lab_fail(error, "cannot make a temporary folder in %s: %s; set TMPDIR to another",
                        parent_folder, g_strerror(errno));

    prctl(PR_SET_CHILD_SUBREAPER, 1);
    const pid_t worker = fork();
    if (worker == 0) {
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        signal(SIGTERM, SIG_DFL);
        sigprocmask(SIG_SETMASK, &before, NULL);
        /* A compiler that is killed cannot remove its own files. */
        g_setenv("TMPDIR", supervision->scratch, true);
        supervision->is_worker = true;
        return true;
    }
    const bool watched = worker > 0
                             ? watch(worker, &awaited, supervision, error)
                             : lab_fail(error, "cannot start a process: %s", g_strerror(errno));
    folder_remove(supervision->scratch);
    sigprocmask(SIG_SETMASK, &before, NULL);
    return watched;
}
