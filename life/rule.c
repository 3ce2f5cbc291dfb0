#include "life/rule.h"

#include "life/cells.h"
#include "life/error.h"

#define HISTORY "history"

/* The tables below see a rule in lower case, without spaces and quotation marks. */
static const struct {
    const char *name, *counts;
} NAMED[] = {
    {"life", "b3/s23"},
    {"conway", "b3/s23"},
    {"conwaylife", "b3/s23"},
    {"conwayslife", "b3/s23"},
    {"highlife", "b36/s23"},
    {"seeds", "b2/s"},
    {"day&night", "b3678/s34678"},
    {"dayandnight", "b3678/s34678"},
    {"morley", "b368/s245"},
    {"replicator", "b1357/s1357"},
    {"lifewithoutdeath", "b3/s012345678"},
};

#define BIRTH "(?<birth>[0-8]*)"
#define SURVIVAL "(?<survival>[0-8]*)"
#define TWO_STATES "(/[cg]?2)?$"

static const char *const SPELLINGS[] = {
    "^b(?=.)" BIRTH "(([/_,]s?|s)" SURVIVAL ")?" TWO_STATES,
    "^s(?=.)" SURVIVAL "(([/_,]b?|b)" BIRTH ")?" TWO_STATES,
    "^" SURVIVAL "/b?" BIRTH TWO_STATES,
};

static const struct {
    const char *form, *cause;
} UNSUPPORTED[] = {
    {"^r\\d+,.*,nn", "has the von Neumann neighbourhood, in Larger than Life notation"},
    {"^r\\d+,", "is in Larger than Life notation, for neighbourhoods of any range"},
    {":[tpkcs]\\d", "has a bounded grid"},
    {"^w\\d+$", "is one-dimensional"},
    {"^[bs0-8/]+v$", "has the von Neumann neighbourhood"},
    {"^[bs0-8/][-bs0-8/omp]*h$", "has the hexagonal neighbourhood"},
    {"^[bs0-8/]+l[a-z]?$", "has a triangular neighbourhood"},
    {"^[^/]*/[^/]*/[cg]?\\d+[hv]?$|^g\\d+b\\d*s", "is multi-state (Generations)"},
    {"^map|^[bs/]*[0-8][0-8bs/_]*[-cekainyqjrtwz][-\\w/]*$", "is non-totalistic"},
    {"^(?![bs][\\d/])[a-z][-+\\w]*$", "is unknown, or names a multi-state rule table"},
};

static char *simplified(const char *text)
{
    GString *simple = g_string_new(NULL);
    for (; *text; text++)
        if (!g_ascii_isspace(*text) && !strchr("'\"", *text))
            g_string_append_c(simple, g_ascii_tolower(*text));
    return g_string_free(simple, false);
}

static uint32_t counts_in(const GMatchInfo *match, const char *group)
{
    g_autofree char *digits = g_match_info_fetch_named(match, group);
    uint32_t counts = 0;
    for (const char *digit = digits; digit && *digit; digit++)
        counts |= 1U << (*digit - '0');
    return counts;
}

static bool parse_counts(const char *simple, struct rule *rule)
{
    for (size_t i = 0; i < G_N_ELEMENTS(NAMED); i++)
        if (g_str_equal(simple, NAMED[i].name))
            simple = NAMED[i].counts;
    for (size_t i = 0; i < G_N_ELEMENTS(SPELLINGS); i++) {
        g_autoptr(GRegex) spelling = g_regex_new(SPELLINGS[i], G_REGEX_RAW, 0, NULL);
        g_autoptr(GMatchInfo) match = NULL;
        if (g_regex_match(spelling, simple, 0, &match)) {
            *rule = (struct rule){counts_in(match, "birth"), counts_in(match, "survival")};
            return true;
        }
    }
    return false;
}

static bool refuse(const char *text, const char *simple, GError **error)
{
    for (size_t i = 0; i < G_N_ELEMENTS(UNSUPPORTED); i++)
        if (g_regex_match_simple(UNSUPPORTED[i].form, simple, G_REGEX_RAW, 0))
            return life_fail(error,
                             "rule '%.60s' %s; lab runs two-state rules such as B3/S23, which "
                             "count eight neighbours on an unbounded plane",
                             text, UNSUPPORTED[i].cause);
    return life_fail(error, "rule '%.60s' is not of the form B3/S23, with counts from 0 to 8",
                     text);
}

bool rule_parse(const char *text, struct rule *rule, GError **error)
{
    g_autofree char *simple = simplified(text);
    if (g_str_has_suffix(simple, HISTORY))
        simple[strlen(simple) - strlen(HISTORY)] = '\0';
    if (!parse_counts(simple, rule))
        return refuse(text, simple, error);
    return !(rule->birth & 1) ||
           life_fail(error,
                     "rule '%.60s' has B0, which fills the unbounded plane; use a rule without it",
                     text);
}

bool rule_has_history(const char *text)
{
    g_autofree char *simple = simplified(text);
    return g_str_has_suffix(g_strdelimit(simple, ":", '\0'), HISTORY);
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
