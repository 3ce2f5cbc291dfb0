/* A user's hash as a struct hash. user_call_define writes the function that it imports. */
#include <inttypes.h>

#include "jit/error.h"
#include "jit/foreign/user/call.h"
#include "jit/foreign/user/user.h"
#include "jit/support/intern.h"

/* The function may be one of C++, as in "util::Hash" or "std::hash<long>". */
#define FILE_AND_FUNCTION "^(.+?):([A-Za-z_]\\w*(?:::\\w+|<[\\w: ]+>)*)\\z"

static ir_val *emit_integer(const struct variant *variant G_GNUC_UNUSED, ir_val *key)
{
    return ir_call(ir_import(ir_module_of(key), NULL, IR_U64, USER_HASH_SYMBOL, IR_U64, NULL), key);
}

static ir_val *emit_text(const struct variant *variant G_GNUC_UNUSED, ir_val *data, ir_val *length)
{
    ir_module *ir = ir_module_of(data);
    return ir_call(
        ir_import(ir, NULL, IR_U64, USER_HASH_SYMBOL, ir_pointer(ir, IR_VOID), IR_U64, NULL), data,
        length);
}

/* A hash that cannot be called fails later, and alone, as one that does not compile. */
static bool check(const struct variant *variant, GError **error)
{
    const uint64_t limit = user_call_limit(user_call_of(variant), ROLE_SEED);
    return variant->hash_seed <= limit ||
           jit_fail(error, "--hash-seed: %s takes a seed of at most %" PRIu64 ", not %" PRIu64,
                    variant->hash->function, limit, variant->hash_seed);
}

const struct hash *user_hash_from(const struct hash *hash, const char *file, const char *name)
{
    g_autofree char *identity = g_strconcat("hash ", name, NULL);
    struct hash moved = *hash;
    moved.file = file;
    moved.name = name;
    struct hash *kept = (struct hash *)intern_object(identity, &moved, sizeof moved);
    if (kept->forms == hash->forms)
        kept->forms = g_ptr_array_new();
    return kept;
}

const struct hash *user_hash_named(const char *name, GError **error)
{
    const char *options = user_options_in(name);
    g_autofree char *place = g_strndup(name, strlen(name) - strlen(options));
    g_auto(GStrv) parts = g_regex_split_simple(FILE_AND_FUNCTION, place, G_REGEX_RAW, 0);
    if (g_strv_length(parts) < 3) {
        g_set_error(error, JIT_ERROR, 0,
                    "'%s' does not end with the name of a function; write FILE.c:FUNCTION", name);
        return NULL;
    }
    const struct hash hash = {
        .summary = "a function of your own",
        .emit = emit_integer,
        .emit_text = emit_text,
        .check = check,
        .function = g_intern_string(parts[2]),
        .options = options,
        .find_form = user_call_find,
        .spell_call = user_call_spell,
    };
    const char *file = user_locate(parts[1], error);
    return file ? user_hash_from(&hash, file, g_intern_string(name)) : NULL;
}
