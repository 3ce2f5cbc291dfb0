/* Times tables on one site of a trace, for a command that has no flags of its own for that. */
#include "jit/tables/table.h"
#include "lab/error.h"
#include "lab/pick/pick.h"
#include "lab/prediction/prediction.h"
#include "reports/words.h"

/* A longer site gets no prediction, but its start can still tell which tables to try first. */
enum { MOST_OPERATIONS = 20 * 1000 * 1000, PATIENCE_SECONDS = 4 };
/* Of the time at the site, where --threshold is of the whole program's. */
enum { THRESHOLD_PERCENT = 5 };

static void request_clear(struct request *request)
{
    matrix_clear(&request->matrix);
    g_array_unref(request->sizes);
}
typedef struct request SiteRequest;
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(SiteRequest, request_clear)

static struct request request_for(const struct recorded_site *recorded)
{
    const struct trace_site *site = recorded->site;
    return (struct request){
        .sources = {.trace_file = recorded->trace_file,
                    .trace_part.sites = {{.rank = recorded->number}},
                    .trace_part.first = site->operations > MOST_OPERATIONS ? MOST_OPERATIONS : 0,
                    .keys_of_trace = true},
        .sizes = g_array_set_size(g_array_new(false, true, sizeof(uint64_t)), 1),
        .method = {.only_times = true,
                   .rounds = recorded->method.rounds,
                   .patience = PATIENCE_SECONDS,
                   .max_memory = recorded->method.max_memory,
                   .threshold = THRESHOLD_PERCENT},
        .against = site_library(site),
    };
}

static bool check_library(const struct trace_site *site, GError **error)
{
    return site_library(site) ||
           lab_fail(error, "cannot replay %s: its library, %s, is not among the installed peers",
                    site->name, site->library);
}

static void name_after_site(struct trial *trial, const struct trace_site *site)
{
    g_free(trial->title);
    trial->title = text_new("%s operations on %s%s", words_count((double)trial->work).text,
                            trial->is_kernel ? "the keys of " : "", site->name);
}

static struct trial *measure(const struct recorded_site *recorded, const struct workload *workload,
                             const struct table *const *rivals, struct experiment *experiment,
                             GError **error)
{
    if (!check_library(recorded->site, error))
        return NULL;
    g_auto(SiteRequest) request = request_for(recorded);
    matrix_add_like(&request.matrix, AXIS(table), (struct variant){.table = request.against});
    for (const struct table *const *table = rivals; *table; table++)
        if (*table != request.against)
            matrix_add_like(&request.matrix, AXIS(table), (struct variant){.table = *table});
    request_adopt_entries(&request, recorded->site->key_type, recorded->site);
    g_autoptr(Plan) plan =
        plan_from_request(&request, SPEC_JIT_ALONE, (const struct workload *[]){workload, NULL},
                          recorded->workspace, error);
    if (!plan)
        return NULL;
    struct comparison *comparison = plan->comparisons->pdata[0];
    EACH (struct variant_subject, subject, comparison->subjects)
        subject->variant.name = subject->variant.table->name;
    if (!comparison->measure(comparison, experiment, error))
        return NULL;
    name_after_site(comparison->trial, recorded->site);
    return comparison->trial;
}

struct trial *prediction_replay(const struct recorded_site *recorded,
                                const struct table *const *rivals, struct experiment *experiment,
                                GError **error)
{
    struct trial *replay = measure(recorded, &replay_workload, rivals, experiment, error);
    if (replay)
        prediction_record(recorded, replay);
    return replay;
}

struct trial *prediction_kernel(const struct recorded_site *recorded,
                                const struct table *const *rivals, struct experiment *experiment,
                                GError **error)
{
    return measure(recorded, &table_workload, rivals, experiment, error);
}

bool prediction_search(const struct recorded_site *recorded, const struct matrix *allowed,
                       double seconds, struct experiment *experiment, struct own_table *best,
                       GError **error)
{
    if (!check_library(recorded->site, error))
        return false;
    g_auto(SiteRequest) request = request_for(recorded);
    request.method.max_time = seconds;
    for (const struct axis *axis = axes; allowed && axis < axes + axis_count; axis++)
        for (guint i = 0; i < matrix_count(allowed, axis); i++)
            matrix_add(&request.matrix, axis, matrix_value(allowed, axis, i));
    request_adopt_entries(&request, recorded->site->key_type, recorded->site);
    struct picked picked;
    if (!pick_best(&request, recorded->workspace, experiment, &picked, error))
        return false;
    name_after_site(picked.final, recorded->site);
    prediction_record(recorded, picked.final);
    *best = (struct own_table){picked.variant, picked.result,
                               prediction_of(recorded, picked.final, picked.result)};
    return true;
}
