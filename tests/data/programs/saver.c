/*
 * Usage: saver FOLDER N. Its Nth run waits for a signal, and then takes a moment to save that
 * signal's number in the folder.
 */
#include <glib.h>
#include <signal.h>
#include <stdio.h>
#include <unistd.h>

static long count_run(void)
{
    FILE *runs = fopen("runs", "a");
    fputc('.', runs);
    const long count = ftell(runs);
    fclose(runs);
    return count;
}

int main(int argc, char **argv)
{
    if (argc != 3 || chdir(argv[1]) != 0)
        return 2;
    GHashTable *table = g_hash_table_new(NULL, NULL);
    for (size_t key = 1; key <= 100; key++)
        g_hash_table_add(table, (void *)key);
    if (count_run() != strtol(argv[2], NULL, 10))
        return 0;

    sigset_t signals;
    sigemptyset(&signals);
    sigaddset(&signals, SIGINT);
    sigaddset(&signals, SIGTERM);
    sigprocmask(SIG_BLOCK, &signals, NULL);
    fclose(fopen("waiting", "w"));
    const int received = sigwaitinfo(&signals, NULL);
    usleep(200 * 1000);
    puts("saving"); /* which would kill it if nobody were reading any more */
    fflush(stdout);
    FILE *saved = fopen("saved", "w");
    fprintf(saved, "%d\n", received);
    return fclose(saved);
}
