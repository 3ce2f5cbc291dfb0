#include "life/rule.h"

#include "life/cells.h"
#include "life/error.h"

static uint32_t counts_in(const GMatchInfo *match, const char *group)
{
    g_autofree char *digits = g_match_info_fetch_named(match, group);
    uint32_t counts = 0;
    for (const char *digit = digits; *digit; digit++)
        counts |= 1U << (*digit - '0');
    return counts;
}

bool rule_parse(const char *text, struct rule *rule, GError **error)
{
    g_autoptr(GRegex) form = g_regex_new("^B(?<birth>[0-8]*)/S(?<survival>[0-8]*)$",
                                         G_REGEX_CASELESS | G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    if (!g_regex_match(form, text, 0, &match))
        return life_fail(error, "rule '%s' is not of the form B3/S23", text);
    *rule = (struct rule){counts_in(match, "birth"), counts_in(match, "survival")};
    return !(rule->birth & 1) ||
           life_fail(error,
                     "rule '%s' has B0, which fills the unbounded plane; use a rule without it",
                     text);
}

static void append_counts(GString *text, const char *prefix, uint32_t counts)
{
    g_string_append(text, prefix);
    for (uint32_t count = 0; count <= NEIGHBOURS; count++)
        if (counts >> count & 1)
            g_string_append_printf(text, "%u", count);
}

char *rule_format(struct rule rule)
{
    GString *text = g_string_new(NULL);
    append_counts(text, "B", rule.birth);
    append_counts(text, "/S", rule.survival);
    return g_string_free(text, false);
}
