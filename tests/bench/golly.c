/* Golly's bgolly as a subject. The time to start and to load the pattern is taken off. */
#include <inttypes.h>
#include <sys/resource.h>
#include <unistd.h>

#include "tests/bench/golly.h"
#include "workloads/life.h"

static double children_cpu_ns(void)
{
    struct rusage usage;
    getrusage(RUSAGE_CHILDREN, &usage);
    return (double)(usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) * 1e9 +
           (double)(usage.ru_utime.tv_usec + usage.ru_stime.tv_usec) * 1e3;
}

/* With no step size given, bgolly takes the largest steps that it can. */
static bool run_bgolly(const struct rival *golly, uint64_t generations, char **printed,
                       double *cpu_ns, GError **error)
{
    g_autofree char *count = g_strdup_printf("%" PRIu64, generations);
    const char *loud[] = {"bgolly", "-a", golly->name, "-m", count, golly->pattern_file, NULL};
    const char *quiet[] = {"bgolly", "-a", golly->name,         "-m", count,
                           "-q",     "-q", golly->pattern_file, NULL};
    const double start = children_cpu_ns();
    int status = 0;
    const bool ran = g_spawn_sync(NULL, (char **)(printed ? loud : quiet), NULL,
                                  G_SPAWN_SEARCH_PATH | G_SPAWN_STDERR_TO_DEV_NULL |
                                      (printed ? 0 : G_SPAWN_STDOUT_TO_DEV_NULL),
                                  NULL, NULL, printed, NULL, &status, error);
    *cpu_ns = children_cpu_ns() - start;
    return ran && g_spawn_check_wait_status(status, error);
}

static bool run(struct subject *subject, uint32_t copy G_GNUC_UNUSED, struct timing *timing,
                uint64_t *digest, GError **error)
{
    const struct rival *golly = (const struct rival *)subject;
    double whole, start_up;
    if (!run_bgolly(golly, 0, NULL, &start_up, error) ||
        !run_bgolly(golly, golly->job->work, NULL, &whole, error))
        return false;
    timing->cpu_ns = timing->wall_ns = MAX(whole - start_up, 1);
    *digest = golly->population;
    return true;
}

/* The last line is "10,000: 1,713". Timed runs print nothing, because counting costs Golly time. */
static bool learn_population(struct rival *golly, GError **error)
{
    g_autofree char *printed = NULL;
    double unused;
    if (!run_bgolly(golly, golly->job->work, &printed, &unused, error))
        return false;
    for (const char *at = strrchr(printed, ':'); at && *at; at++)
        if (g_ascii_isdigit(*at))
            golly->population = 10 * golly->population + (uint64_t)(*at - '0');
    return true;
}

bool golly_rival(struct rival *rival, const char *algorithm, const struct job *job,
                 const char *pattern_file, GError **error)
{
    const GArray *cells = life_pattern(job)->cells;
    g_autoptr(GString) text = g_string_new("#Life 1.06\n");
    for (guint i = 0; i < cells->len; i++)
        g_string_append_printf(text, "%d %d\n", cell_x(cells_data(cells)[i]),
                               cell_y(cells_data(cells)[i]));
    *rival = (struct rival){{.run = run}, algorithm, job, .pattern_file = pattern_file};
    return g_file_set_contents(pattern_file, text->str, (gssize)text->len, error) &&
           learn_population(rival, error);
}
