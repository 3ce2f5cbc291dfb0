#include "reports/saved/saved.h"

#include "reports/findings/shards.h"
#include "reports/rows.h"

struct piece {
    struct run *run;
    const char *name;
};

static int by_text(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

/* The words that decide what is measured, whatever their order. */
static char *measuring_words(const struct run *run)
{
    g_autoptr(GPtrArray) words = repeat_words(run);
    g_ptr_array_sort(words, by_text);
    g_ptr_array_add(words, NULL);
    return g_strjoinv(" ", (char **)words->pdata);
}

static bool check_match(struct piece first, struct piece other, GError **error)
{
    if (other.run->shards == 0)
        return report_fail(error,
                           "'%s' is a whole run, and only shards (--shard=K/N) can be merged; "
                           "'lab diff' compares two runs",
                           other.name);
    if (first.run->shards != other.run->shards)
        return report_fail(error, "'%s' is one of %u shards, but '%s' is one of %u", first.name,
                           first.run->shards, other.name, other.run->shards);
    if (!g_str_equal(first.run->version, other.run->version))
        return report_fail(error, "'%s' is from lab %s, but '%s' from lab %s; use one version",
                           first.name, first.run->version, other.name, other.run->version);
    g_autofree char *ours = measuring_words(first.run), *theirs = measuring_words(other.run);
    if (g_str_equal(ours, theirs) && first.run->seed == other.run->seed)
        return true;
    g_autofree char *one = repeat_command(first.run), *another = repeat_command(other.run);
    return report_fail(error, "'%s' and '%s' are shards of different runs:\n  %s\n  %s", first.name,
                       other.name, one, another);
}

/* Fills `pieces`, which is indexed by shard. */
static bool sort_pieces(const GPtrArray *runs, const char *const *names, struct piece *pieces,
                        GError **error)
{
    for (guint i = 0; i < runs->len; i++) {
        const struct piece piece = {runs->pdata[i], names[i]};
        if (!check_match((struct piece){runs->pdata[0], names[0]}, piece, error))
            return false;
        struct piece *place = &pieces[piece.run->shard - 1];
        if (place->run)
            return report_fail(error, "'%s' and '%s' overlap: both are shard %u/%u", place->name,
                               piece.name, piece.run->shard, piece.run->shards);
        *place = piece;
    }
    return true;
}

/* Texts such as "2/4". */
static GPtrArray *missing_from(const struct piece *pieces, uint32_t count)
{
    GPtrArray *missing = texts_new();
    for (uint32_t i = 0; i < count; i++)
        if (!pieces[i].run)
            sentences_add(missing, "%u/%u", i + 1, count);
    return missing;
}

static bool have_one_baseline(const struct trial *one, const struct trial *other)
{
    const struct result *ours = trial_baseline(one), *theirs = trial_baseline(other);
    const bool both_ran = ours->status == STATUS_OK && theirs->status == STATUS_OK;
    return g_str_equal(ours->variant, theirs->variant) &&
           (!both_ran || g_strcmp0(ours->texts[TEXT_DIGEST], theirs->texts[TEXT_DIGEST]) == 0);
}

/* Candidates were dealt in turn, so each goes in after one from each of the earlier shards. */
static bool merge_trial(struct trial *into, struct trial *from, guint earlier, GError **error)
{
    if (!g_str_equal(into->title, from->title) ||
        fingerprints_differ(into->fingerprint, from->fingerprint) || !have_one_baseline(into, from))
        return report_fail(error, "its trial '%s' had other inputs or another baseline",
                           from->name);
    for (guint turn = 1; from->results->len > 1; turn++) {
        const char *variant = ((const struct result *)from->results->pdata[1])->variant;
        if (trial_result(into, variant))
            return report_fail(error, "they overlap in '%s'", variant);
        g_ptr_array_insert(into->results, (int)MIN(turn * (earlier + 1), into->results->len),
                           g_ptr_array_steal_index(from->results, 1));
    }
    struct result *baseline = from->results->pdata[0];
    if (baseline->status == STATUS_FAILED) { /* a wrong result on any machine must show */
        from->results->pdata[0] = into->results->pdata[0];
        into->results->pdata[0] = baseline;
    }
    return true;
}

static bool merge_experiment(struct experiment *into, struct experiment *from, guint earlier,
                             GError **error)
{
    findings_merge(into->notes, from->notes);
    for (guint i = 0; i < from->trials->len;) {
        struct trial *trial = from->trials->pdata[i], *twin = trial_named(into, trial->name);
        if (!twin)
            g_ptr_array_add(into->trials, g_ptr_array_steal_index(from->trials, i));
        else if (merge_trial(twin, trial, earlier, error))
            i++;
        else
            return false;
    }
    return true;
}

/* Another processor or compiler gives other code from the same source, so then it proves nothing.
 */
static bool check_baseline_code(const struct run *into, const struct run *from, GError **error)
{
    g_autoptr(GArray) rows = run_rows(from);
    for (guint i = 0; i < rows->len; i++) {
        const struct row *row = row_at(rows, i);
        const struct trial *twin = trial_twin(into, row);
        if (twin && fingerprints_differ(trial_baseline(twin)->texts[TEXT_FINGERPRINT],
                                        trial_baseline(row->trial)->texts[TEXT_FINGERPRINT]))
            return report_fail(error,
                               "its baseline in the trial '%s' had other code; run every shard "
                               "on the same files",
                               twin->name);
    }
    return true;
}

static bool merge_run(struct run *into, struct run *from, guint earlier, GError **error)
{
    findings_merge(into->warnings, from->warnings);
    g_autofree char *difference = machine_difference(into, from);
    if (difference)
        FINDING_ADD(into->warnings, shards_differ, into->shard, from->shard, difference);
    else if (!check_baseline_code(into, from, error))
        return false;
    for (guint i = 0; i < from->experiments->len;) {
        struct experiment *experiment = from->experiments->pdata[i],
                          *twin = experiment_named(into, experiment->study);
        if (!twin)
            g_ptr_array_add(into->experiments, g_ptr_array_steal_index(from->experiments, i));
        else if (merge_experiment(twin, experiment, earlier, error))
            i++;
        else
            return false;
    }
    return true;
}

static void make_whole(struct run *run, guint merged)
{
    if (merged > 1)
        FINDING_ADD(run->warnings, shards_merged, merged);
    GPtrArray *words = repeat_words(run);
    g_ptr_array_unref(run->command);
    run->command = words;
    run->shard = run->shards = 0;
}

/* Experiments, trials and results have moved here from other shards. */
static void adopt_parts(struct run *run)
{
    EACH (struct experiment, experiment, run->experiments) {
        experiment->warnings = run->warnings;
        EACH (struct trial, trial, experiment->trials) {
            trial->experiment = experiment;
            EACH (struct result, result, trial->results)
                result->trial = trial;
        }
    }
}

static struct run *merge_pieces(const struct piece *pieces, uint32_t count, GError **error)
{
    struct run *whole = NULL;
    guint merged = 0;
    for (uint32_t i = 0; i < count; i++) {
        if (!pieces[i].run)
            continue;
        if (!whole) {
            whole = pieces[i].run;
        } else if (!merge_run(whole, pieces[i].run, merged, error)) {
            g_prefix_error(error, "'%s' does not fit the other shards: ", pieces[i].name);
            return NULL;
        }
        merged++;
    }
    adopt_parts(whole);
    make_whole(whole, merged);
    return whole;
}

struct run *merge_shards(GPtrArray *runs, const char *const *names, bool may_be_partial,
                         GError **error)
{
    const uint32_t count = ((const struct run *)runs->pdata[0])->shards;
    if (runs->len == 1 && count == 0)
        return g_ptr_array_steal_index(runs, 0);
    g_autofree struct piece *pieces = g_new0(struct piece, count);
    if (!sort_pieces(runs, names, pieces, error))
        return NULL;
    g_autoptr(GPtrArray) missing = missing_from(pieces, count);
    if (missing->len > 0 && !may_be_partial) {
        g_autofree char *lack = words_missing_shards(missing);
        g_set_error(error, REPORT_ERROR, 0, "%s; give every shard's file, or --partial", lack);
        return NULL;
    }
    struct run *whole = merge_pieces(pieces, count, error);
    guint index;
    if (!whole || !g_ptr_array_find(runs, whole, &index))
        return NULL;
    if (missing->len > 0)
        FINDING_ADD(whole->warnings, shards_missing, missing);
    return g_ptr_array_steal_index(runs, index);
}
