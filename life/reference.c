#include "life/reference.h"

#include <inttypes.h>

enum { SHIFTS = NEIGHBOURS + 1, UNSHIFTED = NEIGHBOURS };

/*
 * Shifting a sorted array by one neighbour step leaves it sorted. Merging the eight shifted copies
 * and the array itself therefore meets every cell that matters, once, with all its neighbours.
 */
static GArray *step(const GArray *cells, struct rule rule)
{
    const uint64_t *live = cells_data(cells);
    uint64_t shifts[SHIFTS] = {0};
    guint next[SHIFTS] = {0};
    memcpy(shifts, neighbour_steps, sizeof neighbour_steps);

    GArray *result = cells_new();
    for (uint64_t left = (uint64_t)SHIFTS * cells->len; left > 0;) {
        uint64_t heads[SHIFTS], cell = UINT64_MAX;
        for (size_t i = 0; i < SHIFTS; i++) {
            heads[i] = next[i] < cells->len ? live[next[i]] + shifts[i] : UINT64_MAX;
            cell = MIN(cell, heads[i]);
        }
        const bool alive = heads[UNSHIFTED] == cell && next[UNSHIFTED] < cells->len;
        uint32_t met = 0;
        for (size_t i = 0; i < SHIFTS; i++) {
            const bool meets = (heads[i] == cell) & (next[i] < cells->len);
            next[i] += meets;
            met += meets;
        }
        left -= met;
        if ((alive ? rule.survival : rule.birth) >> (met - alive) & 1)
            cells_add(result, cell);
    }
    return result;
}

GArray *reference_evolve(const struct pattern *pattern, uint64_t generations, GError **error)
{
    g_autoptr(GArray) current = g_array_copy(pattern->cells);
    g_auto(Pace) pace = pace_start(pattern->watcher, SIMULATOR_REFERENCE, generations);
    for (uint64_t done = 0, safe = 0; done < generations && current->len > 0; done++, safe--) {
        if (safe == 0 && !cells_safe_generations(current, &safe, error))
            return NULL;
        g_autoptr(GArray) previous = current;
        current = step(previous, pattern->rule);
        if (!cell_limit_allows(pattern->limit, current->len, error)) {
            g_prefix_error(error, "in generation %" PRIu64 ", ", done + 1);
            return NULL;
        }
        pace_advance(&pace, 1);
    }
    return g_steal_pointer(&current);
}

GArray *reference_neighbourhood(const GArray *cells)
{
    const uint32_t any_neighbour = (1 << SHIFTS) - 2;
    return step(cells, (struct rule){any_neighbour, any_neighbour});
}
