/* Golly's bgolly as an entrant. The time to start and to load the pattern is taken off. */
#include <inttypes.h>
#include <sys/resource.h>
#include <unistd.h>

#include "tests/bench/race.h"

struct golly_entrant {
    struct entrant entrant;
    char *path;
    uint64_t generations, population;
};

static double children_cpu_ns(void)
{
    struct rusage usage;
    getrusage(RUSAGE_CHILDREN, &usage);
    return (double)(usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) * 1e9 +
           (double)(usage.ru_utime.tv_usec + usage.ru_stime.tv_usec) * 1e3;
}

/* With no step size given, bgolly takes the largest steps that it can. */
static bool run_bgolly(const struct golly_entrant *golly, uint64_t generations, char **printed,
                       double *cpu_ns, GError **error)
{
    g_autofree char *count = g_strdup_printf("%" PRIu64, generations);
    const char *loud[] = {"bgolly", "-a", golly->entrant.name, "-m", count, golly->path, NULL};
    const char *quiet[] = {"bgolly", "-a", golly->entrant.name, "-m", count,
                           "-q",     "-q", golly->path,         NULL};
    const double start = children_cpu_ns();
    int status = 0;
    const bool ran = g_spawn_sync(NULL, (char **)(printed ? loud : quiet), NULL,
                                  G_SPAWN_SEARCH_PATH | G_SPAWN_STDERR_TO_DEV_NULL |
                                      (printed ? 0 : G_SPAWN_STDOUT_TO_DEV_NULL),
                                  NULL, NULL, printed, NULL, &status, error);
    *cpu_ns = children_cpu_ns() - start;
    return ran && g_spawn_check_wait_status(status, error);
}

static bool run(struct entrant *entrant, uint32_t round G_GNUC_UNUSED, struct outcome *outcome,
                GError **error)
{
    const struct golly_entrant *golly = (const struct golly_entrant *)entrant;
    double whole, start_up;
    if (!run_bgolly(golly, 0, NULL, &start_up, error) ||
        !run_bgolly(golly, golly->generations, NULL, &whole, error))
        return false;
    *outcome = (struct outcome){.cpu_ns = MAX(whole - start_up, 1), .answer = golly->population};
    return true;
}

/* The last line is "10,000: 1,713". Timed runs print nothing, because counting costs Golly time. */
static bool learn_population(struct golly_entrant *golly, GError **error)
{
    g_autofree char *printed = NULL;
    double unused;
    if (!run_bgolly(golly, golly->generations, &printed, &unused, error))
        return false;
    for (const char *at = strrchr(printed, ':'); at && *at; at++)
        if (g_ascii_isdigit(*at))
            golly->population = 10 * golly->population + (uint64_t)(*at - '0');
    return true;
}

static void clear(struct entrant *entrant)
{
    struct golly_entrant *golly = (struct golly_entrant *)entrant;
    unlink(golly->path);
    g_free(golly->path);
}

struct entrant *golly_entrant(const char *algorithm, const struct pattern *pattern,
                              uint64_t generations, const char *folder, GError **error)
{
    g_autoptr(GString) text = g_string_new("#Life 1.06\n");
    for (guint i = 0; i < pattern->cells->len; i++)
        g_string_append_printf(text, "%d %d\n", cell_x(cells_data(pattern->cells)[i]),
                               cell_y(cells_data(pattern->cells)[i]));
    struct golly_entrant golly = {.entrant = {g_strdup(algorithm), false, run, clear},
                                  .path = g_strdup_printf("%s/%s.lif", folder, algorithm),
                                  .generations = generations};
    if (g_file_set_contents(golly.path, text->str, (gssize)text->len, error) &&
        learn_population(&golly, error))
        return g_memdup2(&golly, sizeof golly);
    clear(&golly.entrant);
    g_free(golly.entrant.name);
    return NULL;
}
