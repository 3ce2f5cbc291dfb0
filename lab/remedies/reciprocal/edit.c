/* Wraps a division in a macro of jit/division/header.inc. */
#include "lab/error.h"
#include "lab/remedies/reciprocal/reciprocal.h"

/* In bytes: as far as a quotient and its remainder are looked for from each other. */
enum { TWIN_DISTANCE = 400 };

struct division {
    const json_t *node;
    const char *symbol;
    struct span dividend, divisor;
};

bool reciprocal_accepts(const json_t *node)
{
    static const char *const SYMBOLS[] = {"%", "/", "%=", "/=", NULL};
    if (!g_strv_contains(SYMBOLS, node_field(node, "opcode")))
        return false;
    const json_t *divisor = node_bare(node_child(node, 1));
    const char *type =
        node_type(node, node_is(node, "CompoundAssignOperator") ? "computeResultType" : "type");
    return !node_is(divisor, "IntegerLiteral") && !node_is(divisor, "UnaryExprOrTypeTraitExpr") &&
           !strstr(type, "float") && !strstr(type, "double");
}

static bool read_division(const struct syntax *syntax, const json_t *node,
                          struct division *division, GError **error)
{
    enum view view;
    if (!syntax_view(syntax, node, &view, error))
        return false;
    *division = (struct division){node, node_field(node, "opcode"),
                                  syntax_span(syntax, node_child(node, 0), view),
                                  syntax_span(syntax, node_child(node, 1), view)};
    return !division->symbol[1] || !strstr(node_type(node_child(node, 0), "type"), "_Atomic") ||
           lab_fail(error, "it updates an atomic variable in one step");
}

/* Whether `a %= b` is the same as `a = a % b`, with no cast or with one that is easy to spell. */
static bool can_be_spelled_out(const struct syntax *syntax, const json_t *node, bool narrows)
{
    const bool is_generic = g_str_equal(node_type(node, "type"), "<dependent type>");
    return !node_has_effects(node_child(node, 0)) && !node_has_effects(node_child(node, 1)) &&
           !is_generic && !(narrows && syntax->compilation->is_cxx);
}

/* A comment beside the operator stays. */
static char *comments_in(const char *text, const struct division *division)
{
    const size_t symbol = text_skip_blanks(text, division->dividend.end);
    g_autofree char *before = span_text(text, (struct span){division->dividend.end, symbol});
    g_autofree char *after =
        span_text(text, (struct span){symbol + strlen(division->symbol), division->divisor.begin});
    const bool is_blank = before[strspn(before, " \t")] == '\0';
    return g_strconcat(is_blank ? (*after ? "" : " ") : before, after, NULL);
}

static void add_wrap(struct rewrite *rewrite, const struct syntax *syntax,
                     const struct division *division)
{
    const char *text = syntax->text;
    const json_t *node = division->node;
    const uint32_t usual = reciprocal_usual_divisor(rewrite->hotspot);
    const bool assigns = division->symbol[1] == '=';
    const bool narrows =
        !g_str_equal(node_type(node, "type"), node_type(node, "computeResultType"));
    const bool is_spelled_out = assigns && can_be_spelled_out(syntax, node, narrows);
    /* A comma, as among a template's arguments, would end the macro's argument. */
    const bool encloses_dividend = !text_is_one_argument(text, division->dividend),
               encloses_divisor = !text_is_one_argument(text, division->divisor);

    g_autofree char *gap = comments_in(text, division);
    g_autofree char *opening =
        g_strconcat(*division->symbol == '%' ? "LAB_REM" : "LAB_DIV",
                    assigns && !is_spelled_out ? "_ASSIGN" : "", usual ? "_EXPECT(" : "(",
                    encloses_dividend ? "(" : "", NULL);
    g_autoptr(GString) instead = g_string_new(NULL), after = g_string_new(NULL);
    if (is_spelled_out) {
        g_autofree char *dividend = span_text(text, division->dividend);
        g_string_append(instead, " = ");
        if (narrows)
            g_string_append_printf(instead, "(%s)",
                                   node_field(json_object_get(node, "type"), "qualType"));
        g_string_append_printf(instead, "%s%s", opening, dividend);
    }
    g_string_append_printf(instead, "%s,%s%s", encloses_dividend ? ")" : "", gap,
                           encloses_divisor ? "(" : "");
    g_string_append(after, encloses_divisor ? ")" : "");
    if (usual)
        g_string_append_printf(after, ", %u", usual);

    rewrite_add(rewrite, (struct wrap){
                             .whole = {division->dividend.begin, division->divisor.end},
                             .middle = {division->dividend.end, division->divisor.begin},
                             .before = g_strdup(is_spelled_out ? "" : opening),
                             .instead = g_strdup(instead->str),
                             .after = g_strconcat(after->str, ")", NULL),
                         });
}

static bool read_alike(const char *text, struct span one, struct span other)
{
    return one.end - one.begin == other.end - other.begin &&
           memcmp(text + one.begin, text + other.begin, one.end - one.begin) == 0;
}

/* One instruction gives both `a / b` and `a % b`, and it stays unless both are rewritten. */
static bool are_twins(const char *text, const struct division *one, const struct division *other)
{
    const size_t here = one->dividend.begin, there = other->dividend.begin;
    return *one->symbol != *other->symbol && MAX(here, there) - MIN(here, there) < TWIN_DISTANCE &&
           read_alike(text, one->dividend, other->dividend) &&
           read_alike(text, one->divisor, other->divisor);
}

bool reciprocal_rewrite(struct rewrite *rewrite, const struct syntax *syntax, const json_t *node,
                        GError **error)
{
    struct division division, twin;
    if (!read_division(syntax, node, &division, error))
        return false;
    add_wrap(rewrite, syntax, &division);
    EACH (const json_t, other, syntax->nodes)
        if (reciprocal_accepts(other) && read_division(syntax, other, &twin, NULL) &&
            are_twins(syntax->text, &division, &twin))
            add_wrap(rewrite, syntax, &twin);
    return true;
}
