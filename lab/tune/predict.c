/* Replays the sites that may matter, on their own library and on the tables that could replace it.
 */
#include <math.h>

#include "jit/peers/peer.h"
#include "lab/error.h"
#include "lab/programs/sites.h"
#include "lab/tune/tune.h"
#include "reports/words.h"

enum { MOST_SITES = 4, MOST_OPERATIONS = 20 * 1000 * 1000, PATIENCE = 4 };
/* Few steps take longer, so a site with too few to matter at this price is not replayed. */
static const double SLOW_STEP_NS = 200;

const char *tune_hash_for(const struct trace_site *site)
{
    return site->key_type == KEY_TEXT || key_type_is_compound(site->key_type) ? "xxh3" : "murmur3";
}

static bool is_installed(const struct tune *tune, const char *peer)
{
    g_autoptr(GError) reason = NULL;
    if (peer_check_installed(table_named(peer), &reason))
        return true;
    sentences_add_once(tune->experiment->notes, "Left out: %s.", reason->message);
    return false;
}

static bool fill_matrix(struct matrix *matrix, const struct tune *tune,
                        const struct trace_site *site, GError **error)
{
    g_autoptr(GString) names = g_string_new(site->library);
    for (size_t i = 0; i < REPLACEMENTS; i++)
        if (g_strv_contains((const char *const *)tune->with, replacements[i].peer) &&
            is_installed(tune, replacements[i].peer))
            g_string_append_printf(names, ",%s", replacements[i].peer);
    g_string_append(names, ",swiss,linear");
    matrix_add_like(matrix, AXIS(key_type), (struct variant){.key_type = site->key_type});
    matrix_add_like(matrix, AXIS(value_size),
                    (struct variant){.value_size = site_played_value_size(site)});
    return matrix_parse(matrix, AXIS(table), names->str, error) &&
           matrix_parse(matrix, AXIS(hash), tune_hash_for(site), error);
}

/* Adds the trial to the experiment, with each result named after its table. */
static struct trial *measure(struct tune *tune, guint index, const struct workload *workload,
                             struct experiment *experiment, GError **error)
{
    const struct trace_site *site = tune->sites->pdata[index];
    g_autoptr(GArray) sizes = g_array_set_size(g_array_new(false, true, sizeof(uint64_t)), 1);
    struct request request = {
        .sources = {.trace_file = tune->trace,
                    .trace_part.site = index + 1,
                    .keys_of_trace = true,
                    .trace_part.first = site->operations > MOST_OPERATIONS ? MOST_OPERATIONS : 0},
        .sizes = sizes,
        .method = {.patience = PATIENCE, .max_memory = tune->method.max_memory, .threshold = 5},
    };
    g_autoptr(Plan) plan = fill_matrix(&request.matrix, tune, site, error)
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
    g_autofree char *title = comparison->trial->title;
    comparison->trial->title =
        text_new("%s operations on %s%s", words_count((double)comparison->trial->work).text,
                 workload->is_kernel ? "the keys of " : "", site->name);
    return comparison->trial;
}

static bool replay_site(struct tune *tune, guint index, GError **error)
{
    const struct trace_site *site = tune->sites->pdata[index];
    struct experiment *experiment =
        tune->replayed->len ? run_add_experiment(tune->run) : tune->experiment;
    const struct trial *replay = measure(tune, index, &replay_workload, experiment, error);
    if (!replay)
        return false;
    const struct result *own = trial_baseline(replay);
    if (!result_has(own, FIGURE_CPU_MEDIAN))
        return lab_fail(error, "cannot replay %s on its own library: %s", site->name,
                        own->texts[TEXT_PROBLEM] ? own->texts[TEXT_PROBLEM] : "it has no time");
    site_add_notes(site, tune->experiment->notes);
    const struct tuned_site tuned = {site, replay,
                                     site_ns(site, replay, own) / tune->baseline->subject.run_ns};
    g_array_append_vals(tune->replayed, &tuned, 1);
    return true;
}

static double steps_of(const struct trace_site *site)
{
    return (double)(site->operations + site->other_steps);
}

static int costliest_first(const void *a, const void *b)
{
    const struct tuned_site *left = a, *right = b;
    return (left->share < right->share) - (left->share > right->share);
}

static double predicted_ratio(const struct tune *tune, const char *peer)
{
    double ratio = 1;
    bool any_swapped = false;
    for (guint i = 0; i < tune->replayed->len; i++) {
        const struct tuned_site *tuned = &g_array_index(tune->replayed, struct tuned_site, i);
        const struct result *result = trial_result(tuned->replay, peer);
        if (tuned->is_swapped)
            ratio -= result ? tuned->share * (1 - result->figures[FIGURE_RATIO]) : NAN;
        any_swapped |= tuned->is_swapped;
    }
    return any_swapped ? ratio : NAN;
}

bool tune_predict(struct tune *tune, GError **error)
{
    const double program_ns = tune->baseline->subject.run_ns;
    double replayed_steps = 0, all_steps = 0;
    for (guint i = 0; i < tune->sites->len; i++) {
        const struct trace_site *site = tune->sites->pdata[i];
        const bool may_matter = i == 0 || steps_of(site) * SLOW_STEP_NS >= LEAST_SHARE * program_ns;
        all_steps += steps_of(site);
        if (!may_matter || site->operations == 0 || !table_named(site->library))
            continue;
        if (tune->replayed->len == MOST_SITES) {
            sentences_add_once(tune->experiment->notes, "Only the %d busiest sites were replayed.",
                               MOST_SITES);
            continue;
        }
        if (!replay_site(tune, i, error))
            return false;
        replayed_steps += steps_of(site);
        tune->share +=
            g_array_index(tune->replayed, struct tuned_site, tune->replayed->len - 1).share;
    }
    g_array_sort(tune->replayed, costliest_first);
    /* A replay can take longer than the program did, whose maps cannot. */
    const double excess = MAX(tune->share, 1);
    for (guint i = 0; i < tune->replayed->len; i++) {
        struct tuned_site *tuned = &g_array_index(tune->replayed, struct tuned_site, i);
        tuned->share /= excess;
        tuned->is_swapped = (tuned->share >= LEAST_SHARE || (tune->is_insisted && i == 0)) &&
                            g_str_equal(tuned->site->library, "std");
    }
    tune->share = MIN(tune->share * all_steps / MAX(replayed_steps, 1), 1);
    for (size_t i = 0; i < REPLACEMENTS; i++)
        tune->swaps[i] =
            (struct swap){&replacements[i], predicted_ratio(tune, replacements[i].peer)};
    return true;
}

void tune_add_kernel(struct tune *tune)
{
    GPtrArray *trials = tune->experiment->trials;
    if (trials->len < 2)
        return;
    guint index = 0;
    for (guint i = 0; i < tune->replayed->len; i++) {
        const struct tuned_site *tuned = &g_array_index(tune->replayed, struct tuned_site, i);
        if (tuned->replay == trials->pdata[0])
            g_ptr_array_find(tune->sites, tuned->site, &index);
    }
    /* The verdict does not rest on it, so keys that make no kernel are no error. */
    if (measure(tune, index, &table_workload, tune->experiment, NULL))
        g_ptr_array_insert(trials, 0, g_ptr_array_steal_index(trials, trials->len - 1));
}
