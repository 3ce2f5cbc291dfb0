#include "lab/measure/timer/stopwatch.h"

#include <malloc.h>
#include <time.h>

/*
 * Left alone, malloc adapts its thresholds to what was freed before, and one variant would pay for
 * page faults that depend on which other ran first.
 */
void stopwatch_prepare(void)
{
    enum { LARGEST_MMAP_THRESHOLD = 32 << 20 };
    mallopt(M_MMAP_THRESHOLD, LARGEST_MMAP_THRESHOLD);
    mallopt(M_TRIM_THRESHOLD, INT32_MAX);
}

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

struct stopwatch stopwatch_start(void)
{
    /* Reading this clock is a system call, which would pull the ratios of short runs towards 1. */
    struct stopwatch started = {.reading = least_reading_ns(3)};
    started.wall = now_ns(CLOCK_MONOTONIC);
    started.cpu = stopwatch_cpu_ns();
    return started;
}

struct timing stopwatch_stop(struct stopwatch started)
{
    const int64_t cpu = stopwatch_cpu_ns() - started.cpu - started.reading;
    const int64_t wall = now_ns(CLOCK_MONOTONIC) - started.wall - 2 * started.reading;
    return (struct timing){(double)MAX(cpu, 1), (double)MAX(wall, 1)}; /* ratios divide by these */
}

void timing_record(struct timing timing, struct result *result)
{
    series_add(result, SERIES_CPU_NS, timing.cpu_ns);
    series_add(result, SERIES_WALL_NS, timing.wall_ns);
}
