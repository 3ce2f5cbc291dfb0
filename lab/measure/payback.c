/* After how much work a specialised variant has saved the time that compiling it took. */
#include <math.h>

#include "lab/axes/axes.h"
#include "lab/measure/comparison.h"

/* How many of its choices a library could leave open until run time. */
static int open_choices(const struct variant *variant)
{
    return (variant->hash_call == CALL_POINTER) + (variant->eq_call == CALL_POINTER) +
           (variant->ops_call == CALL_POINTER) + (variant->eq == EQ_BYTES) +
           (variant->rem == REM_DIV || variant->rem == REM_LIBDIVIDE);
}

/* Any other baseline needs compiling as much as the candidate does, so nothing is to be repaid. */
static bool specialises(const struct variant *candidate, const struct variant *baseline)
{
    for (const struct axis *axis = axes; axis < axes + axis_count; axis++)
        if (!axis->follows_spec && axis != axis_spec() &&
            axis_text(axis, candidate) != axis_text(axis, baseline))
            return false;
    return open_choices(candidate) < open_choices(baseline);
}

void code_work_out_payback(const struct variant_subject *subject, const struct variant *baseline)
{
    const struct result *result = subject->subject.result;
    double *figures = subject->subject.result->figures;
    const double saved_ns = figures[FIGURE_CPU_MEDIAN] * (1 / figures[FIGURE_RATIO] - 1);
    if (result->verdict == VERDICT_FASTER && subject->job->work > 0 &&
        specialises(&subject->variant, baseline))
        figures[FIGURE_PAYBACK] =
            ceil(figures[FIGURE_COMPILE_NS] / saved_ns * (double)subject->job->work);
}
