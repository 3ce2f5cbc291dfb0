#include "workloads/traces/worklist.h"

#include "workloads/traces/model.h"

struct adapted_map {
    bool has_looked; /* at its first entry, in its latest step */
    bool has_erased;
    bool differs; /* entries were taken, so which ones are left depends on the table */
};

struct adaptation {
    struct adapted_map *maps;
    GArray *events;
    uint64_t untimed_events;
    uint64_t takes, scans; /* a scan is a look at a map that has lost entries */
    bool has_diverged;
};

/* The recorder counts a walk's steps, of which begin() makes none and GLib's iterator one. */
static bool is_look(const struct trace_event *event)
{
    return event && event->kind == EVENT_ITERATE && event->amount <= 1;
}

/* Scanning an emptied front takes quadratic time in all, and so matters from the root on. */
static bool are_many(uint64_t looks, const struct trace *trace)
{
    enum { FEW = 16 };
    return looks > FEW && looks * looks > trace->untimed + trace->timed;
}

static void add_event(struct adaptation *adaptation, struct trace_event event, bool is_timed)
{
    g_array_append_vals(adaptation->events, &event, 1);
    if (!is_timed)
        adaptation->untimed_events = adaptation->events->len;
}

static void diverge(struct adaptation *adaptation, const struct model_step *step)
{
    if (!adaptation->has_diverged)
        add_event(adaptation, (struct trace_event){EVENT_DIVERGE, step->position, step->map},
                  step->is_timed);
    adaptation->has_diverged = true;
}

static bool reads_entries(const struct model_step *step)
{
    return !step->event || step->event->kind == EVENT_FILL ||
           (step->event->kind == EVENT_ITERATE && !is_look(step->event) &&
            step->event->amount >= step->size_before);
}

/* A look is held back until the map's next step shows whether it was part of a take. */
static void adapt_step(struct adaptation *adaptation, const struct model_step *step)
{
    struct adapted_map *map = &adaptation->maps[step->map];
    const bool erases = !step->event && step->size_after < step->size_before;
    const bool takes = erases && map->has_looked;
    if (map->has_looked)
        add_event(
            adaptation,
            (struct trace_event){takes ? EVENT_TAKE : EVENT_ITERATE, step->position, step->map},
            step->is_timed);
    if (!takes && map->differs && reads_entries(step))
        diverge(adaptation, step);
    map->has_looked = is_look(step->event) && step->size_before > 0;
    if (step->event && !map->has_looked)
        add_event(adaptation, *step->event, step->is_timed);

    map->differs = (map->differs || takes) && step->size_after > 0;
    map->has_erased = (map->has_erased || erases) && step->size_after > 0;
    adaptation->takes += takes;
    adaptation->scans += map->has_looked && map->has_erased && step->size_before > 1;
}

static uint64_t count_looks(const struct trace *trace)
{
    uint64_t looks = 0;
    for (guint i = 0; i < trace->events->len; i++)
        looks += is_look(&g_array_index(trace->events, struct trace_event, i));
    return looks;
}

bool trace_adapt_worklists(struct trace *trace)
{
    if (!are_many(count_looks(trace), trace))
        return false;
    g_autofree struct adapted_map *maps = g_new0(struct adapted_map, trace->maps);
    g_autoptr(GArray) events = g_array_new(false, false, sizeof(struct trace_event));
    struct adaptation adaptation = {maps, events};
    g_autoptr(TraceModel) model = trace_model_new(trace, MAP_SET);
    for (struct model_step step; trace_model_step(model, &step);)
        adapt_step(&adaptation, &step);
    /* If other work comes between a look and an erasure, nothing shows that they belong together.
     */
    if (!are_many(adaptation.takes, trace))
        return are_many(adaptation.scans, trace);

    const bool follows_order = adaptation.has_diverged;
    const uint32_t end = (uint32_t)(trace->untimed + trace->timed);
    for (uint32_t map = 0; map < trace->maps; map++)
        if (maps[map].differs)
            diverge(&adaptation,
                    &(struct model_step){.position = end, .map = map, .is_timed = true});
    g_array_unref(trace->events);
    trace->events = g_steal_pointer(&events);
    trace->untimed_events = adaptation.untimed_events;
    return follows_order;
}
