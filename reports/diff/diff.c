#include "reports/diff/diff.h"

#include <inttypes.h>
#include <math.h>

#include "reports/findings/diff.h"
#include "reports/rows.h"
#include "reports/saved/saved.h"
#include "reports/words.h"

const char *const change_names[CHANGE_KINDS] = {
    [CHANGE_SLOWER] = "slower", [CHANGE_FASTER] = "faster",   [CHANGE_OTHER] = "changed",
    [CHANGE_ADDED] = "added",   [CHANGE_REMOVED] = "removed",
};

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
    if (result_has(old, figure) != result_has(new, figure))
        FINDING_ADD(diff->warnings, diff_figure_absent, field->group, field->name);
}

static void compare_count(struct diff *diff, const struct row *row, const struct result *old,
                          enum figure figure)
{
    const struct field *field = &figure_fields[figure];
    const double before = old->figures[figure], after = row->result->figures[figure];
    if (!count_differs(old, row->result, figure))
        return;
    g_autofree char *measure = g_strjoin(".", field->group, field->name, NULL);
    add_change(diff, row, is_work(figure) ? kind_of(diff, after / before) : CHANGE_OTHER, measure,
               words_count(before).text, words_count(after).text)
        ->factor = after / before;
}

static bool both_have(const struct result *old, const struct result *new, enum figure figure)
{
    return result_has(old, figure) && result_has(new, figure);
}

static bool have_one_baseline(const struct trial *old, const struct trial *new)
{
    return g_str_equal(trial_baseline(old)->variant, trial_baseline(new)->variant);
}

/* A candidate whose code is as it was, so that its ratio tells what became of the baseline. */
static const struct result *steady_candidate(const struct trial *old, const struct trial *new)
{
    if (!have_one_baseline(old, new))
        return NULL;
    for (guint i = 1; i < new->results->len; i++) {
        const struct result *result = new->results->pdata[i],
                            *before = trial_result(old, result->variant);
        if (before && code_of(before, result) == CODE_SAME &&
            both_have(before, result, FIGURE_RATIO_LOW))
            return result;
    }
    return NULL;
}

/* A result's time over that of the anchor, another of its trial, with both their intervals. */
static struct ratio ratio_over(const struct result *result, const struct result *anchor)
{
    const double *own = result->figures, *other = anchor->figures;
    return (struct ratio){own[FIGURE_RATIO] / other[FIGURE_RATIO],
                          own[FIGURE_RATIO_LOW] / other[FIGURE_RATIO_HIGH],
                          own[FIGURE_RATIO_HIGH] / other[FIGURE_RATIO_LOW]};
}

/* A ratio has moved when the two intervals do not meet, and by more than the threshold. */
static void compare_ratio(struct diff *diff, const struct row *row, const struct trial *old_trial,
                          const struct result *anchor)
{
    const struct ratio before = ratio_over(trial_result(old_trial, row->result->variant),
                                           trial_result(old_trial, anchor->variant)),
                       after = ratio_over(row->result, anchor);
    const double factor = after.estimate / before.estimate;
    const bool apart = after.low > before.high || after.high < before.low;
    g_autofree char *measure = g_strconcat(
        "ratio", anchor == trial_baseline(row->trial) ? NULL : " to ", anchor->variant, NULL);
    if (apart && kind_of(diff, factor) != CHANGE_OTHER)
        add_change(diff, row, kind_of(diff, factor), measure, words_interval(before, 2).text,
                   words_interval(after, 2).text)
            ->factor = factor;
}

/* Ratios drift, so they speak only of code that changed, and only beside code that did not. */
static void compare_code(struct diff *diff, const struct row *row, const struct trial *old_trial,
                         const struct result *old)
{
    const struct result *new = row->result, *baseline = trial_baseline(row->trial),
                        *steady = steady_candidate(old_trial, row->trial);
    const enum code code = code_of(old, new),
                    of_baseline = code_of(trial_baseline(old_trial), baseline);
    diff->could_be_slower |= code != CODE_UNKNOWN;
    bool is_judged = both_have(old, new, FIGURE_INSTRUCTIONS);
    if (of_baseline == CODE_CHANGED && code == CODE_CHANGED && steady) {
        compare_ratio(diff, row, old_trial, steady);
        is_judged |= both_have(old, new, FIGURE_RATIO_LOW);
    } else if (have_one_baseline(old_trial, row->trial) &&
               (code != CODE_SAME || of_baseline == CODE_UNKNOWN)) {
        compare_ratio(diff, row, old_trial, baseline);
        is_judged |= both_have(old, new, FIGURE_RATIO_LOW) && of_baseline == CODE_SAME;
    }
    if (code != CODE_CHANGED)
        return;
    const struct change *change =
        add_change(diff, row, CHANGE_OTHER, "code.fingerprint", old->texts[TEXT_FINGERPRINT],
                   new->texts[TEXT_FINGERPRINT]);
    if (!is_judged)
        sentences_add(diff->unjudged, "%s: %s", change->place, change->variant);
}

/* A variant's name shows only the axes that set it apart in its own run. */
static void compare_axes(struct diff *diff, const struct row *row, const struct result *old)
{
    /* Another table may have settings that the old one had not. */
    const bool has_same_table =
        g_strcmp0(pairs_value(old->axes, "table"), pairs_value(row->result->axes, "table")) == 0;
    EACH (const struct pair, axis, row->result->axes) {
        const char *before = pairs_value(old->axes, axis->name);
        if (!before && has_same_table)
            before = pairs_value(diff->defaults, axis->name);
        g_autofree char *measure = g_strconcat("axes.", axis->name, NULL);
        if (before && !g_str_equal(before, axis->value))
            add_change(diff, row, CHANGE_OTHER, measure, before, axis->value);
    }
}

static enum change_kind change_of_status(enum status old, enum status new)
{
    if (old == STATUS_UNFINISHED || new == STATUS_UNFINISHED)
        return CHANGE_OTHER;
    if (old == STATUS_OK)
        return CHANGE_SLOWER;
    return new == STATUS_OK ? CHANGE_FASTER : CHANGE_OTHER;
}

static void compare_result(struct diff *diff, const struct row *row, const struct trial *old_trial,
                           const struct result *old)
{
    const struct result *new = row->result;
    diff->compared++;
    compare_axes(diff, row, old);
    if (old->status != new->status)
        add_change(diff, row, change_of_status(old->status, new->status), "status",
                   status_names[old->status], status_names[new->status]);
    diff->unfinished += old->status == STATUS_UNFINISHED || new->status == STATUS_UNFINISHED;
    diff->stopped += old->status != STATUS_OK && new->status != STATUS_OK;
    if (old->status != STATUS_OK || new->status != STATUS_OK)
        return;
    const char *before = old->texts[TEXT_DIGEST], *after = new->texts[TEXT_DIGEST];
    if (before && after && !g_str_equal(before, after))
        add_change(diff, row, CHANGE_OTHER, "digest", before, after);
    compare_code(diff, row, old_trial, old);
    for (enum figure figure = 0; figure < FIGURE_COUNT; figure++) {
        compare_count(diff, row, old, figure);
        if (is_work(figure) || figure == FIGURE_RATIO_LOW) {
            warn_of_absence(diff, old, new, figure);
            diff->could_be_slower |= both_have(old, new, figure);
        }
    }
}

/* False, with a warning, if their inputs differ. Another seed is expected to draw other inputs. */
static bool check_trial(struct diff *diff, const struct row *row, const struct trial *old,
                        bool have_one_seed)
{
    const struct trial *new = row->trial;
    g_autofree char *place = row_place(row);
    const bool look_alike = g_str_equal(old->title, new->title) && old->work == new->work;
    if (!look_alike || (have_one_seed && fingerprints_differ(old->fingerprint, new->fingerprint))) {
        FINDING_ADD(diff->warnings, diff_inputs_differ, place, old->title, new->title,
                    .is_content = look_alike);
        sentences_add(diff->left_out, "%s", place);
        return false;
    }
    if (!have_one_baseline(old, new))
        FINDING_ADD(diff->warnings, diff_baselines_differ, place, trial_baseline(old)->variant,
                    trial_baseline(new)->variant);
    return true;
}

static void compare_runs(struct diff *diff, const struct run *old, const struct run *new)
{
    g_autoptr(GArray) rows = run_rows(new);
    bool is_comparable = false;
    for (guint i = 0; i < rows->len; i++) {
        const struct row *row = row_at(rows, i);
        const struct trial *trial = trial_twin(old, row);
        const struct result *result = trial ? trial_result(trial, row->result->variant) : NULL;
        if (trial && row->result == trial_baseline(row->trial))
            is_comparable = check_trial(diff, row, trial, old->seed == new->seed);
        if (!result)
            add_change(diff, row, CHANGE_ADDED, NULL, NULL, NULL);
        else if (is_comparable)
            compare_result(diff, row, trial, result);
    }
}

static void find_removed(struct diff *diff, const struct run *old, const struct run *new)
{
    g_autoptr(GArray) rows = run_rows(old);
    for (guint i = 0; i < rows->len; i++) {
        const struct trial *trial = trial_twin(new, row_at(rows, i));
        if (!trial || !trial_result(trial, row_at(rows, i)->result->variant))
            add_change(diff, row_at(rows, i), CHANGE_REMOVED, NULL, NULL, NULL);
    }
}

static int by_kind(const void *a, const void *b)
{
    return (int)(*(struct change *const *)a)->kind - (int)(*(struct change *const *)b)->kind;
}

struct diff *diff_new(const struct run *old, const struct run *new, double threshold,
                      const GPtrArray *defaults)
{
    struct diff *diff = g_new(struct diff, 1);
    *diff = (struct diff){.threshold = threshold,
                          .defaults = defaults,
                          .unjudged = g_ptr_array_new_with_free_func(g_free),
                          .left_out = g_ptr_array_new_with_free_func(g_free),
                          .changes = g_ptr_array_new_with_free_func(change_free),
                          .warnings = findings_new()};
    g_autofree char *difference = machine_difference(old, new);
    if (difference)
        FINDING_ADD(diff->warnings, diff_setups_differ, difference);
    if (old->seed != new->seed)
        FINDING_ADD(diff->warnings, diff_seeds_differ, old->seed, new->seed);
    compare_runs(diff, old, new);
    find_removed(diff, old, new);
    if (diff->compared > 0 && !diff->could_be_slower)
        finding_add(diff->warnings, &diff_has_no_measure, NULL);
    g_ptr_array_sort(diff->changes, by_kind);
    return diff;
}

void diff_free(struct diff *diff)
{
    g_ptr_array_unref(diff->changes);
    findings_free(diff->warnings);
    g_ptr_array_unref(diff->unjudged);
    g_ptr_array_unref(diff->left_out);
    g_free(diff);
}
