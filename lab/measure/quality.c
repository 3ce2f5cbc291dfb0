#include "lab/measure/quality.h"

#include <math.h>

#include "jit/user/user.h"
#include "lab/measure/comparison.h"
#include "reports/spread.h"
#include "workloads/quality.h"

/* Capacities double, so room for three quarters of what the slots may hold gives just that many. */
static uint64_t reserve_for(const struct variant *variant, uint64_t slots)
{
    return (uint64_t)(0.75 * variant_load(variant) * (double)slots);
}

/* If the table was stopped while it was being filled, these are not the lookups'. */
static void forget_probes(struct result *result)
{
    result->figures[FIGURE_PROBES_PER_OPERATION] = NAN;
    g_array_set_size(result->series[SERIES_PROBE_LIMITS], 0);
    g_array_set_size(result->series[SERIES_PROBE_OPERATIONS], 0);
}

static void record_spread(struct contender *contender)
{
    if (contender->result->status != STATUS_OK)
        forget_probes(contender->result);
    const uint64_t occupied = quality_take_occupied(contender->job);
    const bool follows_index = !user_table_file(contender->variant.table);
    if (occupied > 0 && follows_index)
        spread_record(contender->result, contender->job->work, quality_slots(contender->job),
                      occupied);
}

bool quality_measure(struct session *session, const GArray *variants, const struct keys *keys,
                     uint64_t slots, struct experiment *experiment, const char *name,
                     GError **error)
{
    struct method method = {0};
    if (!limits_from_flags(session->arguments, &method, error))
        return false;
    g_autoptr(Job) job =
        job_new(&quality_workload, &(struct inputs){.keys = keys, .size = slots}, error);
    g_autofree struct contender *contenders = g_new0(struct contender, variants->len);
    for (guint i = 0; i < variants->len; i++) {
        const struct named_variant *named = &g_array_index(variants, struct named_variant, i);
        contenders[i] =
            (struct contender){.name = named->name, .variant = named->variant, .job = job};
        if (named->variant.reserve == 0)
            contenders[i].variant.reserve = reserve_for(&named->variant, quality_slots(job));
    }
    struct contest contest = {
        .session = session, .method = method, .contenders = contenders, .count = variants->len};
    return contest_count(&contest, experiment, name, record_spread, error);
}
