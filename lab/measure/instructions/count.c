/* --instructions, with whatever can count here. */
#include "lab/measure/instructions/instructions.h"
#include "reports/findings/measuring.h"

bool instructions_count(const struct comparison *comparison, struct experiment *experiment,
                        GError **error)
{
    const char *no_hardware = hardware_obstacle(hardware_events),
               *no_callgrind = callgrind_obstacle();
    if (no_callgrind)
        FINDING_ADD(experiment->notes, counts_unavailable, COUNTED_BY_CALLGRIND, no_callgrind);
    if (no_hardware)
        FINDING_ADD(experiment->notes, counts_unavailable, COUNTED_BY_HARDWARE, no_hardware);
    for (guint i = 0; !no_hardware && i < comparison->subjects->len; i++)
        if (subject_at(comparison, i)->subject.result->status == STATUS_OK)
            hardware_measure(subject_at(comparison, i), hardware_events);
    return no_callgrind || callgrind_measure(comparison, experiment->study, error);
}
