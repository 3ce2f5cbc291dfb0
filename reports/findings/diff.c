#include "reports/findings/diff.h"

#include <inttypes.h>

#include "reports/finding_kind.h"

FINDING_KIND(diff_setups_differ, FIELD(difference))
{
    return text_new("the machine or the compiler differs, which can move ratios and instruction "
                    "counts by itself (%s)",
                    it->difference);
}

FINDING_KIND(diff_seeds_differ, FIELD(old_seed), FIELD(new_seed))
{
    return text_new("the seeds differ (%" PRIu64 ", then %" PRIu64
                    "), and with them any random inputs",
                    it->old_seed, it->new_seed);
}

FINDING_KIND(diff_inputs_differ, FIELD(place), FIELD(old_title), FIELD(new_title),
             FIELD(is_content))
{
    if (it->is_content)
        return text_new(
            "%s is not compared, because its inputs differ in content, though not in name: %s",
            it->place, it->new_title);
    return text_new("%s is not compared, because its inputs differ: %s, then %s", it->place,
                    it->old_title, it->new_title);
}

FINDING_KIND(diff_baselines_differ, FIELD(place), FIELD(old_baseline), FIELD(new_baseline))
{
    return text_new("the ratios of %s are not compared, because its baseline was %s and is now %s",
                    it->place, it->old_baseline, it->new_baseline);
}

FINDING_KIND(diff_figure_absent, FIELD(group), FIELD(name))
{
    return text_new("only one of the runs has %s.%s for some variants, so it is not compared",
                    it->group, it->name);
}

PLAIN_FINDING_KIND(diff_has_no_measure,
                   "these runs share no ratios or counts of work, so only a variant that stopped "
                   "can be slower; measure without --once, or with --instructions");
