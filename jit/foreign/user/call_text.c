/* A call of a user's hash in writing: as C, for a reader, and as a wrapper for the user to finish.
 */
#include <inttypes.h>

#include "jit/error.h"
#include "jit/foreign/user/call.h"

static const char *const ROLE_NAMES[] = {
    [ROLE_WORD] = "key",      [ROLE_OBJECT] = "key", [ROLE_DATA] = "data",     [ROLE_VIEW] = "view",
    [ROLE_LENGTH] = "length", [ROLE_SEED] = "seed",  [ROLE_RESULT] = "result",
};

/* Ready for a name to follow. */
static void append_type(GString *out, const struct c_type *type)
{
    g_string_append_printf(out, "%s%s %s", type->is_pointer && type->is_const ? "const " : "",
                           type->spelling, type->is_pointer ? "*" : "");
}

/* The casts choose the overload that was probed, and keep C++ and the user's warnings content. */
static void append_argument(GString *out, const struct c_type *type, enum role role, uint64_t seed)
{
    if (role == ROLE_VIEW) {
        g_string_append(out, "std::string_view((const char *)lab_data, lab_length)");
    } else if (role == ROLE_OBJECT) {
        g_string_append(out, type->is_pointer ? "&lab_key" : "lab_key");
    } else {
        g_string_append_printf(out, "(%s%s%s)", type->is_pointer && type->is_const ? "const " : "",
                               type->spelling, type->is_pointer ? " *" : "");
        if (role == ROLE_SEED)
            g_string_append_printf(out, "%" PRIu64 "u", seed);
        else
            g_string_append_printf(out, "lab_%s", ROLE_NAMES[role]);
    }
}

static char *call_in_c(const struct user_call *call, uint64_t seed)
{
    GString *out = g_string_new(call->callee);
    for (uint32_t i = 0; i < call->signature.count; i++)
        append_argument(g_string_append(out, i ? ", " : "("), &call->signature.parameters[i].type,
                        call->roles[i], seed);
    return g_string_free(g_string_append_c(out, ')'), false);
}

static void append_return(GString *out, const struct user_call *call, const char *text)
{
    const uint32_t width = call->form.width;
    if (user_call_parameter(call, ROLE_RESULT)) {
        g_string_append_printf(out,
                               "    __attribute__((aligned(16))) uint64_t lab_result[%u] = {0};\n"
                               "    %s;\n",
                               (call->result_bytes + 7) / 8, text);
    } else if (call->signature.result.kind == C_BLOCK) {
        g_string_append_printf(out, "    __typeof__(%s) lab_result = %s;\n", text, text);
    } else {
        g_string_append_printf(out,
                               "    typedef char needs_its_%u_bit_hash_declared_first\n"
                               "        [sizeof(%s) == %u ? 1 : -1] __attribute__((unused));\n"
                               "    return (uint%u_t)%s;\n",
                               width, text, width / 8, width, text);
        return;
    }
    g_string_append_printf(out,
                           "    uint64_t lab_bits = 0;\n"
                           "    __builtin_memcpy(&lab_bits, &lab_result, %u);\n"
                           "    return lab_bits;\n",
                           width / 8);
}

void user_call_define(GString *out, const struct variant *variant, const char *start,
                      const char *name)
{
    const struct user_call *call = user_call_of(variant);
    const struct parameter *object = user_call_parameter(call, ROLE_OBJECT);
    g_string_append_printf(out, "%s uint64_t %s(%s)\n{\n", start, name,
                           call->form.reads_bytes ? "const void *lab_data, uint64_t lab_length"
                                                  : "uint64_t lab_key");
    if (object)
        g_string_append_printf(out,
                               "    %s lab_key;\n"
                               "    __builtin_memcpy((void *)&lab_key, lab_data, lab_length);\n",
                               object->type.spelling);
    g_autofree char *text = call_in_c(call, variant->hash_seed);
    append_return(out, call, text);
    g_string_append(out, "}\n");
}

const char *user_call_spell(const struct variant *variant)
{
    const struct user_call *call = user_call_of(variant);
    if (call->problem)
        return NULL;
    const bool is_string = user_call_reads_string(call);
    g_autoptr(GString) out = g_string_new(call->callee);
    for (uint32_t i = 0; i < call->signature.count; i++)
        g_string_append_printf(
            out, "%s%s%s", i ? ", " : "(",
            call->signature.parameters[i].type.is_pointer &&
                    (call->roles[i] == ROLE_RESULT || call->roles[i] == ROLE_OBJECT)
                ? "&"
                : "",
            is_string && call->roles[i] == ROLE_DATA ? "string" : ROLE_NAMES[call->roles[i]]);
    g_string_append_c(out, ')');
    return g_intern_string(out->str);
}

static bool has_key(const struct user_call *call)
{
    return user_call_parameter(call, ROLE_WORD) || user_call_parameter(call, ROLE_OBJECT) ||
           user_call_parameter(call, ROLE_DATA) || user_call_parameter(call, ROLE_VIEW);
}

static char *blank_for(const struct parameter *parameter, uint32_t position)
{
    return *parameter->name ? g_ascii_strup(parameter->name, -1)
                            : g_strdup_printf("ARGUMENT_%u", position + 1);
}

static void separate(GString *list)
{
    g_string_append(list, list->len ? ", " : "");
}

bool user_call_advise_wrapper(const struct user_call *call, const struct hash *hash,
                              const char *cause, GError **error)
{
    const bool is_word =
        call->form.key_type != KEY_TEXT && call->form.key_type->size <= sizeof(uint64_t);
    g_autoptr(GString) result = g_string_new(NULL), arguments = g_string_new(NULL),
                       blanks = g_string_new(NULL),
                       parameters =
                           g_string_new(has_key(call) ? ""
                                        : is_word     ? "unsigned long key"
                                                      : "const char *data, unsigned long length");
    append_type(result, &call->signature.result);
    for (uint32_t i = 0; i < call->signature.count; i++) {
        const struct parameter *parameter = &call->signature.parameters[i];
        const enum role role = call->roles[i];
        g_autofree char *name = role ? g_strdup(ROLE_NAMES[role]) : blank_for(parameter, i);
        GString *list = role ? parameters : blanks;
        separate(list);
        if (role)
            append_type(list, &parameter->type);
        g_string_append(list, name);
        separate(arguments);
        g_string_append(arguments, name);
    }
    const char *file = call->is_cxx ? "wrapper.cc" : "wrapper.c";
    return jit_fail(error,
                    "%s. Save these two lines as %s, fill in %s, and give --hash=%s:wrapped%s\n"
                    "#include \"%s\"\n"
                    "%swrapped(%s) { return %s(%s); }",
                    cause, file, blanks->str, file, hash->options, hash->file, result->str,
                    parameters->str, call->callee, arguments->str);
}
