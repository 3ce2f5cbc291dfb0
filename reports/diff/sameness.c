/* Whether a variant is what it was in an earlier run. */
#include "reports/diff/diff.h"

/* The groups of figures that come out the same whenever a run is repeated, but for a few. */
static const char *const COUNTED[] = {"counters", "code", "quality", NULL};
static const char *const UNSTEADY[] = {"page_faults", "peak_rss", NULL};

bool count_differs(const struct result *old, const struct result *new, enum figure figure)
{
    const struct field *field = &figure_fields[figure];
    return field->is_whole && field->group && g_strv_contains(COUNTED, field->group) &&
           !g_strv_contains(UNSTEADY, field->name) && result_has(old, figure) &&
           result_has(new, figure) && old->figures[figure] != new->figures[figure];
}

/* An older run has only a listing, which leaves out growth and constants, and counts. */
enum code code_of(const struct result *old, const struct result *new)
{
    const char *before = old->texts[TEXT_FINGERPRINT], *after = new->texts[TEXT_FINGERPRINT];
    if (before && after)
        return g_str_equal(before, after) ? CODE_SAME : CODE_CHANGED;
    bool same = old->texts[TEXT_ASSEMBLY] &&
                g_strcmp0(old->texts[TEXT_ASSEMBLY], new->texts[TEXT_ASSEMBLY]) == 0;
    for (enum figure figure = 0; figure < FIGURE_COUNT; figure++)
        same &= !count_differs(old, new, figure);
    return same ? CODE_SAME : CODE_UNKNOWN;
}
