#include "reports/diff/diff.h"

#include <inttypes.h>
#include <math.h>

#include "reports/rows.h"
#include "reports/saved/saved.h"
#include "reports/words.h"

const char *const change_names[CHANGE_KINDS] = {
    [CHANGE_SLOWER] = "slower", [CHANGE_FASTER] = "faster",   [CHANGE_OTHER] = "changed",
    [CHANGE_ADDED] = "added",   [CHANGE_REMOVED] = "removed",
};

/* The groups of figures that come out the same whenever a run is repeated. */
static const char *const COUNTED[] = {"counters", "code", "quality", NULL};

static void change_free(void *data)
{
    struct change *change = data;
    g_free(change->place);
    g_free(change->variant);
    g_free(change->measure);
    g_free(change->before);
    g_free(change->after);
    g_free(change);
}

static struct change *add_change(struct diff *diff, const struct row *row, enum change_kind kind,
                                 const char *measure, const char *before, const char *after)
{
    struct change *change = g_new(struct change, 1);
    *change = (struct change){kind,
                              row_place(row),
                              g_strdup(row->result->variant),
                              g_strdup(measure),
                              g_strdup(before),
                              g_strdup(after),
                              NAN};
    g_ptr_array_add(diff->changes, change);
    diff->counts[kind]++;
    return change;
}

static enum change_kind kind_of(const struct diff *diff, double factor)
{
    if (factor > 1 + diff->threshold)
        return CHANGE_SLOWER;
    return factor < 1 / (1 + diff->threshold) ? CHANGE_FASTER : CHANGE_OTHER;
}

static bool is_work(enum figure figure)
{
    return figure == FIGURE_INSTRUCTIONS || figure == FIGURE_PROBES || figure == FIGURE_HASH_CALLS;
}

/* Such a figure could have failed the gate, so its absence must not look like a pass. */
static void warn_of_absence(struct diff *diff, const struct result *old, const struct result *new,
                            enum figure figure)
{
    const struct field *field = &figure_fields[figure];
    g_autofree char *warning =
        g_strdup_printf("only one of the runs has %s.%s for some variants, so it is not compared",
                        field->group, field->name);
    if (result_has(old, figure) != result_has(new, figure) &&
        !g_ptr_array_find_with_equal_func(diff->warnings, warning, g_str_equal, NULL))
        sentences_add(diff->warnings, "%s", warning);
}

static void compare_count(struct diff *diff, const struct row *row, const struct result *old,
                          enum figure figure)
{
    const struct field *field = &figure_fields[figure];
    const double before = old->figures[figure], after = row->result->figures[figure];
    if (!field->is_whole || !field->group || !g_strv_contains(COUNTED, field->group) ||
        !isfinite(before) || !isfinite(after) || before == after)
        return;
    g_autofree char *measure = g_strjoin(".", field->group, field->name, NULL);
    add_change(diff, row, is_work(figure) ? kind_of(diff, after / before) : CHANGE_OTHER, measure,
               words_count(before).text, words_count(after).text)
        ->factor = after / before;
}

/* A ratio has moved when the two intervals do not meet, and by more than the threshold. */
static void compare_ratio(struct diff *diff, const struct row *row, const struct result *old)
{
    const double *before = old->figures, *after = row->result->figures;
    const double factor = after[FIGURE_RATIO] / before[FIGURE_RATIO];
    const bool apart = after[FIGURE_RATIO_LOW] > before[FIGURE_RATIO_HIGH] ||
                       after[FIGURE_RATIO_HIGH] < before[FIGURE_RATIO_LOW];
    if (apart && kind_of(diff, factor) != CHANGE_OTHER)
        add_change(diff, row, kind_of(diff, factor), "ratio", words_ratio(old).text,
                   words_ratio(row->result).text)
            ->factor = factor;
}

/* A variant's name shows only the axes that set it apart in its own run. */
static void compare_axes(struct diff *diff, const struct row *row, const struct result *old)
{
    EACH (const struct pair, axis, old->axes) {
        const char *value = pairs_value(row->result->axes, axis->name);
        g_autofree char *measure = g_strconcat("axes.", axis->name, NULL);
        if (value && !g_str_equal(value, axis->value))
            add_change(diff, row, CHANGE_OTHER, measure, axis->value, value);
    }
}

static void compare_result(struct diff *diff, const struct row *row, const struct trial *old_trial,
                           const struct result *old)
{
    const struct result *new = row->result;
    diff->compared++;
    compare_axes(diff, row, old);
    if (old->status != new->status) {
        const enum change_kind better = new->status == STATUS_OK ? CHANGE_FASTER : CHANGE_OTHER;
        add_change(diff, row, old->status == STATUS_OK ? CHANGE_SLOWER : better, "status",
                   status_names[old->status], status_names[new->status]);
    }
    if (old->status != STATUS_OK || new->status != STATUS_OK)
        return;
    const char *before = old->texts[TEXT_DIGEST], *after = new->texts[TEXT_DIGEST];
    if (before && after && !g_str_equal(before, after))
        add_change(diff, row, CHANGE_OTHER, "digest", before, after);
    if (g_str_equal(trial_baseline(old_trial)->variant, trial_baseline(row->trial)->variant))
        compare_ratio(diff, row, old);
    for (enum figure figure = 0; figure < FIGURE_COUNT; figure++) {
        compare_count(diff, row, old, figure);
        if (is_work(figure) || figure == FIGURE_RATIO_LOW) {
            warn_of_absence(diff, old, new, figure);
            diff->could_be_slower |= result_has(old, figure) && result_has(new, figure);
        }
    }
}

static const struct trial *twin_in(const struct run *run, const struct row *row)
{
    const struct experiment *experiment = experiment_named(run, row->experiment->study);
    return experiment ? trial_named(experiment, row->trial->name) : NULL;
}

static bool have_same_inputs(const struct trial *one, const struct trial *other)
{
    return g_str_equal(one->title, other->title) && one->work == other->work;
}

static void warn_of_trial(struct diff *diff, const struct row *row, const struct trial *old)
{
    g_autofree char *place = row_place(row);
    if (!have_same_inputs(old, row->trial))
        sentences_add(diff->warnings, "%s is not compared, because its inputs differ: %s, then %s",
                      place, old->title, row->trial->title);
    else if (!g_str_equal(trial_baseline(old)->variant, trial_baseline(row->trial)->variant))
        sentences_add(
            diff->warnings,
            "the ratios of %s are not compared, because its baseline was %s and is now %s", place,
            trial_baseline(old)->variant, trial_baseline(row->trial)->variant);
}

static void compare_runs(struct diff *diff, const struct run *old, const struct run *new)
{
    g_autoptr(GArray) rows = run_rows(new);
    for (guint i = 0; i < rows->len; i++) {
        const struct row *row = row_at(rows, i);
        const struct trial *trial = twin_in(old, row);
        const struct result *result = trial ? trial_result(trial, row->result->variant) : NULL;
        if (trial && row->result == trial_baseline(row->trial))
            warn_of_trial(diff, row, trial);
        if (!result)
            add_change(diff, row, CHANGE_ADDED, NULL, NULL, NULL);
        else if (have_same_inputs(trial, row->trial))
            compare_result(diff, row, trial, result);
    }
}

static void find_removed(struct diff *diff, const struct run *old, const struct run *new)
{
    g_autoptr(GArray) rows = run_rows(old);
    for (guint i = 0; i < rows->len; i++) {
        const struct trial *trial = twin_in(new, row_at(rows, i));
        if (!trial || !trial_result(trial, row_at(rows, i)->result->variant))
            add_change(diff, row_at(rows, i), CHANGE_REMOVED, NULL, NULL, NULL);
    }
}

static int by_kind(const void *a, const void *b)
{
    return (int)(*(struct change *const *)a)->kind - (int)(*(struct change *const *)b)->kind;
}

struct diff *diff_new(const struct run *old, const struct run *new, double threshold)
{
    struct diff *diff = g_new(struct diff, 1);
    *diff = (struct diff){.threshold = threshold,
                          .changes = g_ptr_array_new_with_free_func(change_free),
                          .warnings = g_ptr_array_new_with_free_func(g_free)};
    g_autofree char *difference = machine_difference(old, new);
    if (difference)
        sentences_add(diff->warnings,
                      "the machine or the compiler differs, which can move ratios and instruction "
                      "counts by itself (%s)",
                      difference);
    if (old->seed != new->seed)
        sentences_add(diff->warnings,
                      "the seeds differ (%" PRIu64 ", then %" PRIu64
                      "), and with them any random inputs",
                      old->seed, new->seed);
    compare_runs(diff, old, new);
    find_removed(diff, old, new);
    g_ptr_array_sort(diff->changes, by_kind);
    return diff;
}

void diff_free(struct diff *diff)
{
    g_ptr_array_unref(diff->changes);
    g_ptr_array_unref(diff->warnings);
    g_free(diff);
}
