/* How well variants spread a set of keys. */
#include "lab/measure/comparison.h"

#include <inttypes.h>
#include <math.h>

#include "jit/tables/table.h"
#include "reports/findings/measuring.h"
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

static void record_spread(struct variant_subject *subject)
{
    if (subject->subject.result->status != STATUS_OK)
        forget_probes(subject->subject.result);
    if (variant_has_prime_capacity(&subject->variant))
        FINDING_ADD(subject->subject.result->notes, prime_slots,
                    quality_slots(subject->job, &subject->variant));
    const uint64_t occupied = quality_take_occupied(subject->job);
    const bool follows_index = !subject->variant.table->has_own_slots;
    if (occupied > 0 && follows_index)
        spread_record(subject->subject.result, subject->job->work,
                      quality_slots(subject->job, &subject->variant), occupied);
}

bool quality_measure(struct comparison *comparison, struct experiment *experiment, GError **error)
{
    const struct method given = comparison->method;
    comparison->method =
        (struct method){.max_probes = given.max_probes, .max_memory = given.max_memory};
    for (guint i = 0; i < comparison->subjects->len; i++) {
        struct variant_subject *subject = subject_at(comparison, i);
        if (subject->variant.reserve == 0)
            subject->variant.reserve =
                reserve_for(&subject->variant, quality_slots(subject->job, &subject->variant));
    }
    comparison_open(comparison, experiment);
    if (!comparison_compile(comparison, 1, error))
        return false;
    for (guint i = 0; i < comparison->subjects->len; i++) {
        struct variant_subject *subject = subject_at(comparison, i);
        if (!verify(comparison, i, 1, error))
            return false;
        record_spread(subject);
    }
    reference_stop(comparison);
    return true;
}
