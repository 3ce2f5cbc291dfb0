#include "life/watcher.h"

/* In microseconds. Strides this long make the cost of stopping between them too small to measure.
 */
enum { SILENCE = G_USEC_PER_SEC / 2, SHORTEST_STRIDE = 25000, LONGEST_STRIDE = 100000 };

struct pace pace_start(struct watcher *watcher, enum simulator simulator, uint64_t generations)
{
    return (struct pace){.watcher = watcher,
                         .simulator = simulator,
                         .total = generations,
                         .started = g_get_monotonic_time(),
                         .stride = 1};
}

uint64_t pace_stride(const struct pace *pace)
{
    return MIN(pace->stride, pace->total - pace->done);
}

void pace_advance(struct pace *pace, uint64_t generations)
{
    pace->done += generations;
    if (!pace->watcher)
        return;
    const int64_t taken = g_get_monotonic_time() - pace->started - pace->elapsed;
    pace->elapsed += taken;
    if (taken < SHORTEST_STRIDE)
        pace->stride = 2 * generations;
    else if (taken > LONGEST_STRIDE)
        pace->stride = MAX(generations / 2, 1);
    if (pace->elapsed > SILENCE)
        pace->watcher->show(pace->watcher, pace);
}

void pace_finish(struct pace *pace)
{
    if (pace->elapsed > SILENCE)
        pace->watcher->hide(pace->watcher);
}
