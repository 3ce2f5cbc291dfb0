#include "reports/findings/rewrites.h"

#include "reports/finding_kind.h"
#include "reports/words.h"

enum { MOST_DIVISORS_NAMED = 4 };

FINDING_KIND(reciprocal_by_hand, FIELD(site), FIELD(divisors), FIELD(is_constant))
{
    if (it->is_constant)
        return text_new("In this run, %s was always by %s. Test for that divisor and divide by "
                        "the constant, which the compiler does without a division.",
                        it->site, (const char *)it->divisors->pdata[0]);
    g_autofree char *divisors =
        it->divisors->len ? words_list(it->divisors, MOST_DIVISORS_NAMED) : g_strdup("a variable");
    return text_new("In this run, %s was by %s. Compute the divisor's reciprocal where the divisor "
                    "changes, as libdivide does, and multiply by it.",
                    it->site, divisors);
}

FINDING_KIND(direct_call_by_hand, FIELD(site), FIELD(target), FIELD(frequency))
{
    return text_new("In this run, %s went to %s %s of the time. Test for that target and call it "
                    "by name, where the compiler sees its definition and can inline it.",
                    it->site, it->target, words_percent(it->frequency).text);
}
