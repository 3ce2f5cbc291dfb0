/* Replays the sites that may matter, on their own library and on the tables that could replace it.
 */
#include <math.h>

#include "jit/peers/peer.h"
#include "lab/error.h"
#include "lab/programs/sites.h"
#include "lab/tune/tune.h"
#include "reports/words.h"

enum { MOST_OPERATIONS = 20 * 1000 * 1000, PATIENCE = 4 };

const char *tune_hash_for(const struct trace_site *site)
{
    return site->key_type == KEY_TEXT || key_type_is_compound(site->key_type) ? "xxh3" : "murmur3";
}

double tune_least_share(const struct tune *tune)
{
    return (tune->method.threshold > 0 ? tune->method.threshold : PROGRAM_THRESHOLD) / 100;
}

static bool is_installed(const struct tune *tune, const char *peer)
{
    g_autoptr(GError) reason = NULL;
    if (peer_check_installed(table_named(peer), &reason))
        return true;
    sentences_add_once(tune->experiment->notes, "Left out: %s.", reason->message);
    return false;
}

static bool fill_matrix(struct matrix *matrix, const char *names, const struct trace_site *site,
                        GError **error)
{
    matrix_add_like(matrix, AXIS(key_type), (struct variant){.key_type = site->key_type});
    matrix_add_like(matrix, AXIS(value_size),
                    (struct variant){.value_size = site_played_value_size(site)});
    return matrix_parse(matrix, AXIS(table), names, error) &&
           matrix_parse(matrix, AXIS(hash), tune_hash_for(site), error);
}

/* Adds the trial to the experiment, with each result named after its table. */
static struct trial *measure(struct tune *tune, const struct tuned_site *tuned,
                             const struct workload *workload, const char *names,
                             struct experiment *experiment, GError **error)
{
    const struct trace_site *site = tuned->site;
    g_autoptr(GArray) sizes = g_array_set_size(g_array_new(false, true, sizeof(uint64_t)), 1);
    struct request request = {
        .sources = {.trace_file = tune->trace,
                    .trace_part.site = tuned->number,
                    .keys_of_trace = true,
                    .trace_part.first = site->operations > MOST_OPERATIONS ? MOST_OPERATIONS : 0},
        .sizes = sizes,
        .method = {.only_times = true,
                   .rounds = tune->method.rounds,
                   .patience = PATIENCE,
                   .max_memory = tune->method.max_memory,
                   .threshold = 5},
    };
    g_autoptr(Plan) plan = fill_matrix(&request.matrix, names, site, error)
                               ? plan_from_request(&request, SPEC_JIT_ALONE,
                                                   (const struct workload *[]){workload, NULL},
                                                   tune->project.workspace, error)
                               : NULL;
    matrix_clear(&request.matrix);
    if (!plan)
        return NULL;
    struct comparison *comparison = plan->comparisons->pdata[0];
    EACH (struct variant_subject, subject, comparison->subjects)
        subject->variant.name = subject->variant.table->name;
    if (!comparison->measure(comparison, experiment, error))
        return NULL;
    g_free(comparison->trial->title);
    comparison->trial->title =
        text_new("%s operations on %s%s", words_count((double)comparison->trial->work).text,
                 workload->is_kernel ? "the keys of " : "", site->name);
    return comparison->trial;
}

/* An opaque site's keys are not the program's, so one of lab's tables for them is of no use. */
static bool replay_site(struct tune *tune, struct tuned_site *tuned, GError **error)
{
    const struct trace_site *site = tuned->site;
    g_autoptr(GString) names = g_string_new(site->library);
    for (size_t i = 0; i < REPLACEMENTS; i++)
        if (g_strv_contains((const char *const *)tune->with, replacements[i].peer) &&
            is_installed(tune, replacements[i].peer))
            g_string_append_printf(names, ",%s", replacements[i].peer);
    g_string_append(names, site->is_opaque ? "" : ",swiss,linear");
    struct experiment *experiment =
        tuned == tune->replayed ? tune->experiment : run_add_experiment(tune->run);
    if (!(tuned->replay = measure(tune, tuned, &replay_workload, names->str, experiment, error)))
        return false;
    site_add_notes(site, tune->experiment->notes);
    g_autofree char *doubt = site_replay_doubt(site, tune->baseline->subject.run_ns, tuned->replay);
    tuned->is_doubtful = doubt != NULL;
    if (doubt)
        sentences_add(tune->experiment->notes, "%s", doubt);
    if (site->operations > MOST_OPERATIONS)
        sentences_add_once(tune->experiment->notes,
                           "Only the first %s operations of a site were replayed.",
                           words_count(MOST_OPERATIONS).text);
    const struct result *own = trial_baseline(tuned->replay);
    return result_has(own, FIGURE_CPU_MEDIAN) ||
           lab_fail(error, "cannot replay %s on its own library: %s", site->name,
                    own->texts[TEXT_PROBLEM] ? own->texts[TEXT_PROBLEM] : "it has no time");
}

/* NAN if that table was not timed. */
static double replayed_ratio(const struct tuned_site *tuned, const char *peer)
{
    const struct result *result = trial_result(tuned->replay, peer);
    return result ? result->figures[FIGURE_RATIO] : NAN;
}

double swap_predicted(const struct swap *swap)
{
    double ratio = 1;
    for (const struct tuned_site *const *tuned = swap->sites; *tuned; tuned++)
        ratio -= (*tuned)->site->share * (1 - replayed_ratio(*tuned, swap->replacement->peer));
    return ratio;
}

static struct swap plan_swap(const struct tune *tune, const struct replacement *replacement)
{
    struct swap swap = {replacement};
    const struct tuned_site **next = swap.sites;
    for (const struct tuned_site *tuned = tune->replayed; tuned->site; tuned++) {
        const double ratio = replayed_ratio(tuned, replacement->peer);
        const bool is_tried_anyway =
            tuned == tune->replayed && (tune->is_insisted || tuned->is_doubtful) && !isnan(ratio);
        if (g_str_equal(tuned->site->library, "std") && (ratio < 1 || is_tried_anyway))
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
            sentences_add(tune->experiment->notes, "Only the %d costliest sites were replayed.",
                          MOST_SITES);
            break;
        }
        tune->replayed[i] = *tuned;
        if (!replay_site(tune, &tune->replayed[i], error))
            return false;
    }
    for (size_t i = 0; i < REPLACEMENTS; i++)
        tune->swaps[i] = plan_swap(tune, &replacements[i]);
    return true;
}

void tune_add_kernel(struct tune *tune)
{
    GPtrArray *trials = tune->experiment->trials;
    if (trials->len < 2)
        return;
    g_autoptr(GString) names = g_string_new("std");
    for (const struct swap *swap = tune->swaps; swap < tune->swaps + REPLACEMENTS; swap++)
        if (swap->program && swap->program->subject.result->status == STATUS_OK)
            g_string_append_printf(names, ",%s", swap->replacement->peer);
    /* The verdict does not rest on it, so keys that make no kernel are no error. */
    if (strchr(names->str, ',') &&
        measure(tune, tune->replayed, &table_workload, names->str, tune->experiment, NULL))
        g_ptr_array_insert(trials, 0, g_ptr_array_steal_index(trials, trials->len - 1));
}
