/* Does to its own process what its argument names, and then makes 300,000 insertions. */
/* NOLINTBEGIN(cert-env33-c,bugprone-signal-handler,cert-sig30-c): programs do these things */
#include <fcntl.h>
#include <glib.h>
#include <pthread.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <sys/resource.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

enum { INSERTIONS = 300000, KEYS = 5003, NOBODY = 65534 };

static GHashTable *for_handler;

static guint work(void)
{
    g_autoptr(GHashTable) table = g_hash_table_new(NULL, NULL);
    for (gsize i = 0; i < INSERTIONS; i++)
        g_hash_table_add(table, GSIZE_TO_POINTER(i * 7919 % KEYS));
    return g_hash_table_size(table);
}

static void *work_until_cancelled(void *unused)
{
    pthread_cancel(pthread_self());
    work();
    pthread_testcancel();
    return unused;
}

static void look_up(int signal)
{
    g_hash_table_contains(for_handler, &signal);
}

static void limit(int resource, rlim_t most)
{
    setrlimit(resource, &(struct rlimit){most, most});
}

/* Starts itself with nothing in its environment, in each way that there is. */
static void start_others(char *self)
{
    char *argv[] = {self, "plain", NULL}, *none[] = {NULL};
    g_autofree char *command = g_strconcat(self, " plain", NULL), *line = g_malloc0(100);
    clearenv();
    for (int way = 0; way < 9; way++) {
        if (fork() == 0)
            _exit(way == 0   ? execl(self, self, "plain", NULL)
                  : way == 1 ? execlp(self, self, "plain", NULL)
                  : way == 2 ? execle(self, self, "plain", NULL, none)
                  : way == 3 ? execv(self, argv)
                  : way == 4 ? execvp(self, argv)
                  : way == 5 ? execve(self, argv, none)
                  : way == 6 ? execvpe(self, argv, none)
                  : way == 7 ? execveat(AT_FDCWD, self, argv, none, 0)
                             : fexecve(open(self, O_RDONLY), argv, none));
        wait(NULL);
    }
    pid_t child;
    posix_spawn(&child, self, NULL, NULL, argv, none);
    wait(NULL);
    posix_spawnp(&child, self, NULL, NULL, argv, none);
    wait(NULL);
    const int status = system(command);
    FILE *output = popen(command, "r");
    printf("%d %s", status, fgets(line, 100, output));
    printf("%d %d\n", pclose(output), environ == NULL);
}

int main(int argc, char **argv)
{
    const char *what = argv[argc - 1];
    if (g_str_equal(what, "file-size"))
        limit(RLIMIT_FSIZE, 65536);
    if (g_str_equal(what, "descriptors"))
        limit(RLIMIT_NOFILE, 3);
    if (g_str_equal(what, "addresses"))
        limit(RLIMIT_AS, 64 << 20);
    if (g_str_has_prefix(what, "user") && geteuid() == 0 && setuid(NOBODY) != 0)
        return 1;
    if (g_str_equal(what, "user-then-start") && system("true") != 0)
        return 1;
    if (g_str_equal(what, "start"))
        start_others(argv[0]);
    if (g_str_equal(what, "cancel")) {
        pthread_t thread;
        pthread_create(&thread, NULL, work_until_cancelled, NULL);
        pthread_join(thread, NULL);
    }
    if (g_str_equal(what, "signal")) {
        for_handler = g_hash_table_new(g_int_hash, g_int_equal);
        signal(SIGALRM, look_up);
        setitimer(ITIMER_REAL, &(struct itimerval){{0, 200}, {0, 200}}, NULL);
    }
    printf("%u\n", work());
}
/* NOLINTEND(cert-env33-c,bugprone-signal-handler,cert-sig30-c) */
