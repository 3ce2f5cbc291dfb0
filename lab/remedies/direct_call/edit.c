/*
 * Rewrites `p(x)` as `(p == f ? f(x) : p(x))`. Only one of the two calls runs, so the arguments are
 * evaluated once. Compilers fold the shorter `(p == f ? f : p)(x)` back into `p(x)`.
 */
#include "lab/error.h"
#include "lab/remedies/direct_call/direct_call.h"

/* Goes down through `(*p)`, but not through the `*` that loads a pointer. */
static const json_t *pointer_of(const json_t *call)
{
    const json_t *callee = node_child(call, 0);
    while (g_str_equal(node_field(callee, "castKind"), "FunctionToPointerDecay") &&
           g_str_equal(node_field(node_bare(callee), "opcode"), "*"))
        callee = node_child(node_bare(callee), 0);
    return node_bare(callee);
}

bool direct_call_accepts(const json_t *node)
{
    const json_t *named = json_object_get(pointer_of(node), "referencedDecl");
    if (node_is(node, "CXXMemberCallExpr")) /* only to name the obstacle */
        return true;
    return node_is(node, "CallExpr") && !node_is(named, "FunctionDecl") &&
           !node_is(named, "CXXMethodDecl") && !node_is(pointer_of(node), "UnresolvedLookupExpr");
}

/* The name without its parameters, and without the unnamed namespace that no source can spell. */
static char *name_of(const struct seen_value *target)
{
    g_autoptr(GString) name = g_string_new(target->text);
    g_string_replace(name, "(anonymous namespace)::", "", 0);
    return g_strndup(name->str, strcspn(name->str, "(."));
}

/* Other units may include a header, so from there only what it defines itself is sure to be seen.
 */
static bool check_visible(const struct hotspot *hotspot, const struct syntax *syntax,
                          const char *name, GError **error)
{
    const struct seen_value *target = direct_call_target(hotspot);
    if (target->is_in_other_module)
        return lab_fail(error, "its target, %s, is in another library, and cannot be inlined",
                        name);
    if (g_strcmp0(target->target.file, hotspot->place.file) == 0 ||
        (g_str_equal(syntax->path, syntax->compilation->source) &&
         syntax_unit_defines(syntax->compilation, name)))
        return true;
    return lab_fail(error, "the compiler does not see the definition of its target, %s, there",
                    name);
}

/* The plainest spelling that can stand before `==`. */
static char *pointer_text(const struct syntax *syntax, const json_t *call, enum view view)
{
    const json_t *pointer = pointer_of(call);
    const bool is_plain = !node_has_macro_at_edge(pointer) &&
                          (node_is(pointer, "DeclRefExpr") || node_is(pointer, "MemberExpr") ||
                           node_is(pointer, "ArraySubscriptExpr"));
    return span_text(syntax->text, is_plain ? syntax_span(syntax, pointer, view)
                                            : syntax_callee_span(syntax, call, view));
}

static bool any_copy_has_effects(const struct syntax *syntax, const json_t *call)
{
    g_autoptr(GPtrArray) copies = syntax_copies(syntax, call);
    EACH (const json_t, copy, copies)
        if (node_has_effects(node_child(copy, 0)))
            return true;
    return false;
}

/* A block would end their lives before the rest of the expression is done with them. */
static bool has_temporaries(const json_t *call)
{
    return node_contains(call, "MaterializeTemporaryExpr") ||
           node_contains(call, "CXXBindTemporaryExpr") ||
           node_contains(call, "CompoundLiteralExpr") ||
           !g_str_has_suffix(node_field(call, "valueCategory"), "rvalue");
}

bool direct_call_rewrite(struct rewrite *rewrite, const struct syntax *syntax, const json_t *call,
                         GError **error)
{
    g_autofree char *target = name_of(direct_call_target(rewrite->hotspot));
    enum view view;
    if (node_is(call, "CXXMemberCallExpr"))
        return lab_fail(error, "it calls a virtual or member function, which has no pointer that "
                               "C++ could compare");
    if (!check_visible(rewrite->hotspot, syntax, target, error) ||
        !syntax_view(syntax, call, &view, error))
        return false;
    if (node_contains(call, "StmtExpr") || node_contains(call, "LambdaExpr"))
        return lab_fail(error, "its arguments hold statements, which cannot be written twice");
    const struct span whole = syntax_span(syntax, call, view),
                      callee = syntax_callee_span(syntax, call, view);
    g_autofree char *pointer = pointer_text(syntax, call, view),
                    *arguments = span_text(syntax->text, (struct span){callee.end, whole.end});
    struct wrap wrap = {whole, {callee.end, callee.end}};
    if (!any_copy_has_effects(syntax, call)) {
        wrap.before = g_strdup_printf("(%s == %s ? %s%s : ", pointer, target, target, arguments);
        wrap.instead = g_strdup("");
        wrap.after = g_strdup(")");
    } else if (!has_temporaries(call)) {
        wrap.before = g_strdup_printf("__extension__({ __typeof__(&%s) lab_callee = ", target);
        wrap.instead =
            g_strdup_printf("; lab_callee == %s ? %s%s : lab_callee", target, target, arguments);
        wrap.after = g_strdup("; })");
    } else {
        return lab_fail(error, "its pointer would have to be kept in a variable first");
    }
    rewrite_add(rewrite, wrap);
    return true;
}
