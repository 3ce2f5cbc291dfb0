#include "lab/measure/timer/stopwatch.h"

#include <math.h>
#include <sys/resource.h>
#include <time.h>

static int64_t now_ns(clockid_t clock)
{
    struct timespec now;
    clock_gettime(clock, &now);
    return now.tv_sec * 1000000000 + now.tv_nsec;
}

int64_t stopwatch_cpu_ns(void)
{
    return now_ns(CLOCK_THREAD_CPUTIME_ID);
}

static int64_t least_reading_ns(uint32_t tries)
{
    int64_t least = INT64_MAX;
    for (uint32_t i = 0; i < tries; i++) {
        const int64_t start = stopwatch_cpu_ns(), elapsed = stopwatch_cpu_ns() - start;
        least = MIN(least, elapsed);
    }
    return least;
}

double stopwatch_reading_ns(void)
{
    return (double)least_reading_ns(100);
}

static int64_t page_faults(void)
{
    struct rusage usage;
    getrusage(RUSAGE_THREAD, &usage);
    return usage.ru_minflt + usage.ru_majflt;
}

struct stopwatch stopwatch_start(void)
{
    /* Reading this clock is a system call, which would pull the ratios of short runs towards 1. */
    struct stopwatch started = {.reading = least_reading_ns(3), .page_faults = page_faults()};
    started.wall = now_ns(CLOCK_MONOTONIC);
    started.cpu = stopwatch_cpu_ns();
    return started;
}

struct timing stopwatch_stop(struct stopwatch started)
{
    const int64_t cpu = stopwatch_cpu_ns() - started.cpu - started.reading;
    const int64_t wall = now_ns(CLOCK_MONOTONIC) - started.wall - 2 * started.reading;
    /* Ratios divide by the times. */
    return (struct timing){(double)MAX(cpu, 1), (double)MAX(wall, 1),
                           (double)(page_faults() - started.page_faults)};
}

void timing_add(struct timing *sum, struct timing part, double share)
{
    sum->cpu_ns += share * part.cpu_ns;
    sum->wall_ns += share * part.wall_ns;
    sum->page_faults += share * part.page_faults;
    sum->peak_rss += share * part.peak_rss;
}

/* Memory hardly varies between runs, and only upwards, so the least stands for all. */
void timing_record(struct timing timing, struct result *result)
{
    double *figures = result->figures;
    series_add(result, SERIES_CPU_NS, timing.cpu_ns);
    series_add(result, SERIES_WALL_NS, timing.wall_ns);
    figures[FIGURE_PAGE_FAULTS] = fmin(figures[FIGURE_PAGE_FAULTS], round(timing.page_faults));
    if (timing.peak_rss > 0)
        figures[FIGURE_PEAK_RSS] = fmin(figures[FIGURE_PEAK_RSS], round(timing.peak_rss));
}
