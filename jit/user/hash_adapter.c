/* A user's hash as a struct hash. glue/hash.inc defines the function that it imports. */
#include "jit/error.h"
#include "jit/support/intern.h"
#include "jit/user/user.h"

static ir_val *emit_integer(const struct variant *variant G_GNUC_UNUSED, ir_val *key)
{
    return ir_call(ir_import(ir_module_of(key), NULL, IR_U64, "lab_user_hash", IR_U64, NULL), key);
}

static ir_val *emit_text(const struct variant *variant G_GNUC_UNUSED, ir_val *data, ir_val *length)
{
    ir_module *ir = ir_module_of(data);
    return ir_call(
        ir_import(ir, NULL, IR_U64, "lab_user_hash", ir_pointer(ir, IR_VOID), IR_U64, NULL), data,
        length);
}

static bool check_form(const char *name, const char *colon, GError **error)
{
    return (colon && g_regex_match_simple("^[A-Za-z_]\\w*\\z", colon + 1, G_REGEX_RAW, 0)) ||
           jit_fail(error, "'%s' does not end with the name of a function; write FILE.c:FUNCTION",
                    name);
}

const struct hash *user_hash_named(const char *name, GError **error)
{
    const char *colon = strrchr(name, ':');
    if (!check_form(name, colon, error))
        return NULL;
    g_autofree char *path = g_strndup(name, (size_t)(colon - name));
    const struct hash hash = {
        .name = g_intern_string(name),
        .summary = "a function of your own",
        .width = 64,
        .emit = emit_integer,
        .emit_text = emit_text,
        .file = user_locate(path, error),
        .function = g_intern_string(colon + 1),
    };
    g_autofree char *identity = g_strconcat("hash ", name, NULL);
    return hash.file ? intern_object(identity, &hash, sizeof hash) : NULL;
}

const struct hash *user_hash_from(const struct hash *hash, const char *file, const char *name)
{
    struct hash moved = *hash;
    moved.file = file;
    moved.name = name;
    g_autofree char *identity = g_strconcat("hash ", name, NULL);
    return intern_object(identity, &moved, sizeof moved);
}
