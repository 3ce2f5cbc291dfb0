/* The processor's own counters, through perf_event_open. */
#include "lab/measure/instructions/instructions.h"
#include "reports/findings/measuring.h"

#include <errno.h>
#include <linux/perf_event.h>

#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

const struct event hardware_events[] = {
    {PERF_TYPE_HARDWARE, PERF_COUNT_HW_CPU_CYCLES, FIGURE_HARDWARE_CYCLES},
    {PERF_TYPE_HARDWARE, PERF_COUNT_HW_INSTRUCTIONS, FIGURE_HARDWARE_INSTRUCTIONS},
    {PERF_TYPE_HARDWARE, PERF_COUNT_HW_CACHE_MISSES, FIGURE_HARDWARE_CACHE_MISSES},
    {PERF_TYPE_HARDWARE, PERF_COUNT_HW_BRANCH_MISSES, FIGURE_HARDWARE_BRANCH_MISSES},
    {.figure = FIGURE_COUNT},
};

/* Shared with the child. */
struct counter_reading {
    const struct variant_subject *subject;
    const struct event *events;

    struct event_count counts[FIGURE_COUNT];
};

/* For this thread, in user space, and not yet counting. */
static int open_event(const struct event *event)
{
    struct perf_event_attr attributes = {
        .size = sizeof attributes,
        .type = event->type,
        .config = event->config,
        .read_format = PERF_FORMAT_TOTAL_TIME_ENABLED | PERF_FORMAT_TOTAL_TIME_RUNNING,
        .disabled = true,
        .exclude_kernel = true,
        .exclude_hv = true,
    };
    return (int)syscall(SYS_perf_event_open, &attributes, 0, -1, -1, PERF_FLAG_FD_CLOEXEC);
}

const char *hardware_obstacle(const struct event *events)
{
    const int counter = open_event(events);
    if (counter >= 0) {
        close(counter);
        return NULL;
    }
    return errno == EACCES || errno == EPERM
               ? "perf_event_open is not permitted; see kernel.perf_event_paranoid"
               : "this machine offers none";
}

static struct event_count read_event(int counter)
{
    struct event_count value;
    return counter >= 0 && read(counter, &value, sizeof value) == sizeof value
               ? value
               : (struct event_count){0};
}

void hardware_record(struct result *result, const struct event *events,
                     const struct event_count *counts)
{
    bool took_turns = false;
    for (const struct event *event = events; event->figure < FIGURE_COUNT; event++) {
        const struct event_count value = counts[event->figure];
        took_turns |= value.running < value.enabled;
        if (value.enabled > 0 && value.running == value.enabled)
            result->figures[event->figure] = (double)value.count;
    }
    if (took_turns)
        finding_add(result->notes, &counters_took_turns, NULL);
}

static bool count_second_run(void *context, GError **error)
{
    struct counter_reading *reading = context;
    struct library library;
    struct attempt attempt = {.job = reading->subject->job, .library = &library};
    const struct workload *workload = attempt.job->workload;
    heap_prepare(HEAP_WARM);
    variant_subject_watch(reading->subject);
    if (!library_open(&library, reading->subject->timed[0].path, reading->subject->max_memory,
                      error) ||
        !attempt_start(&attempt, error) || !workload->run(&attempt, error))
        return false;
    attempt_stop(&attempt);

    int counters[FIGURE_COUNT];
    for (const struct event *event = reading->events; event->figure < FIGURE_COUNT; event++)
        counters[event->figure] = open_event(event);
    if (!attempt_start(&attempt, error))
        return false;
    prctl(PR_TASK_PERF_EVENTS_ENABLE);
    const bool ran = workload->run(&attempt, error);
    prctl(PR_TASK_PERF_EVENTS_DISABLE);
    for (const struct event *event = reading->events; event->figure < FIGURE_COUNT; event++)
        reading->counts[event->figure] = read_event(counters[event->figure]);
    return ran;
}

void hardware_measure(struct variant_subject *subject, const struct event *events)
{
    struct counter_reading *reading = child_shared_new(sizeof *reading);
    *reading = (struct counter_reading){subject, events};
    g_autoptr(GError) problem = NULL;
    if (child_run(&(struct child){.work = count_second_run, .context = reading}, &problem))
        hardware_record(subject->subject.result, events, reading->counts);
    else
        FINDING_ADD(subject->subject.result->notes, counting_failed, COUNTED_BY_HARDWARE,
                    problem->message);
    child_shared_free(reading, sizeof *reading);
}
