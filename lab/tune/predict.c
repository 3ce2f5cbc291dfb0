/* Replays the sites that may matter, on their own library and on the tables that could replace it.
 */
#include "lab/libraries/library.h"
#include "lab/prediction/prediction.h"
#include "lab/tune/tune.h"
#include "reports/finding.h"

double tune_least_share(const struct tune *tune)
{
    return (tune->method.threshold > 0 ? tune->method.threshold : PROGRAM_THRESHOLD) / 100;
}

static bool is_installed(const struct tune *tune, const char *peer)
{
    g_autoptr(GError) reason = NULL;
    if (peer_check_installed(peer_named(peer), &reason))
        return true;
    findings_add_sentence(tune->experiment->notes, "Left out: %s.", reason->message);
    return false;
}

static struct recorded_site tune_recorded_site(const struct tune *tune,
                                               const struct tuned_site *tuned)
{
    return (struct recorded_site){tuned->site,  tune->baseline->subject.run_ns,
                                  tune->trace,  tuned->number,
                                  tune->method, tune->project.workspace};
}

static bool replay_site(struct tune *tune, struct tuned_site *tuned, GError **error)
{
    const struct table *rivals[REPLACEMENTS + 1] = {0}, **next = rivals;
    for (size_t i = 0; i < REPLACEMENTS; i++)
        if (g_strv_contains((const char *const *)tune->with, replacements[i].peer) &&
            is_installed(tune, replacements[i].peer))
            *next++ = table_named(replacements[i].peer);
    struct experiment *experiment =
        tuned == tune->replayed ? tune->experiment : run_add_experiment(tune->run);
    const struct recorded_site recorded = tune_recorded_site(tune, tuned);
    if (!(tuned->replay = prediction_replay(&recorded, rivals, experiment, error)))
        return false;
    for (size_t i = 0; i < REPLACEMENTS; i++)
        tuned->predictions[i] = prediction_of(&recorded, tuned->replay,
                                              trial_result(tuned->replay, replacements[i].peer));
    return true;
}

struct prediction swap_prediction(const struct swap *swap)
{
    struct prediction whole = NOTHING_CHANGED;
    for (const struct tuned_site *const *tuned = swap->sites; *tuned; tuned++)
        whole = prediction_combine(whole, (*tuned)->predictions[swap->replacement - replacements]);
    return whole;
}

static struct swap plan_swap(const struct tune *tune, const struct replacement *replacement)
{
    struct swap swap = {replacement};
    const struct tuned_site **next = swap.sites;
    for (const struct tuned_site *tuned = tune->replayed; tuned->site; tuned++) {
        const bool may_gain = tuned->predictions[replacement - replacements].low < 1;
        if (g_str_equal(tuned->site->library, "std") &&
            trial_result(tuned->replay, replacement->peer) &&
            (may_gain || (tuned == tune->replayed && tune->is_insisted)))
            *next++ = tuned;
    }
    return swap;
}

static int costliest_first(const void *a, const void *b)
{
    const struct trace_site *left = ((const struct tuned_site *)a)->site,
                            *right = ((const struct tuned_site *)b)->site;
    return (left->share < right->share) - (left->share > right->share);
}

/* An opaque site's keys are not the program's, so one of lab's tables for them is of no use. */
static void search_own_tables(struct tune *tune)
{
    static const double SECONDS = 10;
    if (!tune->replayed->site || tune->replayed->site->is_opaque || tune->is_insisted)
        return;
    const struct recorded_site recorded = tune_recorded_site(tune, tune->replayed);
    prediction_search(&recorded, NULL, SECONDS, run_add_experiment(tune->run), &tune->own, NULL);
}

bool tune_predict(struct tune *tune, GError **error)
{
    g_autoptr(GArray) ranked = g_array_new(false, false, sizeof(struct tuned_site));
    for (guint i = 0; i < tune->sites->len; i++)
        if (((const struct trace_site *)tune->sites->pdata[i])->operations > 0)
            g_array_append_vals(ranked, &(struct tuned_site){tune->sites->pdata[i], i + 1}, 1);
    g_array_sort(ranked, costliest_first);
    for (guint i = 0; i < ranked->len; i++) {
        const struct tuned_site *tuned = &g_array_index(ranked, struct tuned_site, i);
        if (tuned->site->share < tune_least_share(tune) && !(tune->is_insisted && i == 0))
            break;
        if (i == MOST_SITES) {
            findings_add_sentence(tune->experiment->notes,
                                  "Only the %d costliest sites were replayed.", MOST_SITES);
            break;
        }
        tune->replayed[i] = *tuned;
        if (!replay_site(tune, &tune->replayed[i], error))
            return false;
    }
    for (size_t i = 0; i < REPLACEMENTS; i++)
        tune->swaps[i] = plan_swap(tune, &replacements[i]);
    search_own_tables(tune);
    return true;
}

void tune_add_kernel(struct tune *tune)
{
    GPtrArray *trials = tune->experiment->trials;
    if (trials->len < 2)
        return;
    const struct table *rivals[REPLACEMENTS + 1] = {0}, **next = rivals;
    for (const struct swap *swap = tune->swaps; swap < tune->swaps + REPLACEMENTS; swap++)
        if (swap->program && swap->program->subject.result->status == STATUS_OK)
            *next++ = table_named(swap->replacement->peer);
    const struct recorded_site recorded = tune_recorded_site(tune, tune->replayed);
    /* The verdict does not rest on it, so keys that make no kernel are no error. */
    if (rivals[0] && prediction_kernel(&recorded, rivals, tune->experiment, NULL))
        g_ptr_array_insert(trials, 0, g_ptr_array_steal_index(trials, trials->len - 1));
}
