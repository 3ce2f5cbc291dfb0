/* From the times of a replay to the time of the whole program. */
#include "lab/prediction/prediction.h"

#include <math.h>

#include "lab/libraries/library.h"

/* Of the time that the program spends at the site, the part that its replay must take. */
static const double LEAST_COVERAGE = 1.0 / 3;

double prediction_ratio(struct prediction prediction)
{
    return prediction.high < 1 || prediction.low > 1 ? prediction.estimate : NAN;
}

struct prediction prediction_combine(struct prediction one, struct prediction other)
{
    return (struct prediction){one.estimate + other.estimate - 1, one.low + other.low - 1,
                               one.high + other.high - 1};
}

static double coverage_of(const struct recorded_site *recorded, const struct trial *replay)
{
    const struct trace_site *site = recorded->site;
    return trial_baseline(replay)->figures[FIGURE_NS_PER_UNIT] * (double)site->operations /
           (site->share * recorded->program_ns);
}

struct prediction prediction_of(const struct recorded_site *recorded, const struct trial *replay,
                                const struct result *result)
{
    const double share = recorded->site->share;
    if (!result || !result_has(result, FIGURE_RATIO) ||
        !(coverage_of(recorded, replay) >= LEAST_COVERAGE))
        return (struct prediction){NAN, 1 - share, INFINITY};
    const double estimate = 1 - share * (1 - result->figures[FIGURE_RATIO]);
    return (struct prediction){estimate, estimate, estimate};
}

void prediction_record(const struct recorded_site *recorded, struct trial *replay)
{
    EACH (struct result, result, replay->results)
        result->figures[FIGURE_PREDICTED_RATIO] =
            prediction_ratio(prediction_of(recorded, replay, result));
}

const struct table *site_library(const struct trace_site *site)
{
    const struct peer *peer = site ? peer_named(site->library) : NULL;
    return peer && peer_check_installed(peer, NULL) ? peer_table(peer) : NULL;
}
