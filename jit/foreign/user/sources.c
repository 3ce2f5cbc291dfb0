/*
 * The user's file is #included and followed by glue, so that its static functions can be reached.
 * The hash, the table and what lab gives the table are separate units, whose names cannot clash.
 */

#include "jit/error.h"
#include "jit/foreign/user/call.h"
#include "jit/foreign/user/user.h"
#include "jit/ir/c/c.h"
#include "jit/keys/key.h"
#include "jit/memory_account.h"
#include "jit/support/embed.h"

EMBED(table_header, "jit/include/lab_table.h");
EMBED(table_glue, "jit/foreign/user/glue/table.inc");
EMBED(services_glue, "jit/foreign/user/glue/services.inc");

static GString *unit_including(const char *file, const char *options, const char *role)
{
    GString *unit = g_string_new("#line 1 \"<lab>\"\n");
    user_append_include(unit, file, options, role);
    return unit;
}

static void append_hash_glue(GString *unit, const struct variant *variant, bool is_cxx)
{
    g_string_append_printf(unit, "#pragma GCC reset_options\n#include <stdint.h>\n%s",
                           is_cxx ? "extern \"C\" " : "");
    user_call_define(unit, variant, "__attribute__((always_inline, flatten))", USER_HASH_SYMBOL);
}

/* libgccjit cannot export a function that is always inlined, so the table gets these as C. */
static struct c_text print_hash_and_equality(const struct generator *generator)
{
    ir_module *ir = generator->ir;
    ir_function *hash = ir_function_new(ir, IR_INLINE, IR_U64, "hash");
    IR_BODY (hash)
        ir_return(ir,
                  ir_call(generator->hash, key_of_word(generator, ir_param(ir, "word", IR_U64))));
    ir_function *equal = ir_function_new(ir, IR_INLINE, IR_BOOL, "equal");
    IR_BODY (equal) {
        ir_val *stored = key_of_word(generator, ir_param(ir, "stored", IR_U64));
        ir_return(ir, ir_call(generator->equal, stored,
                              key_of_word(generator, ir_param(ir, "word", IR_U64))));
    }
    return c_print(ir, &(struct c_options){.prefix = "lab_variant",
                                           .roots = (ir_function *const[]){hash, equal, NULL}});
}

static GString *services_unit(const struct generator *generator)
{
    const struct c_text keys = print_hash_and_equality(generator);
    GString *unit = g_string_append(g_string_new(keys.preamble), keys.definitions);
    memory_account_append_c(unit);
    return g_string_append(unit, services_glue);
}

static bool add_unit(GString *text, const char *folder, const char *name, GStrvBuilder *driver,
                     GError **error)
{
    g_autoptr(GString) unit = text;
    g_autofree char *path = g_build_filename(folder, name, NULL);
    g_strv_builder_add(driver, path);
    return g_file_set_contents(path, unit->str, -1, error);
}

/* So that a file with an assert gives the same code, and fingerprint, in any folder. */
static void hide_folder(const char *file, GStrvBuilder *driver)
{
    g_autofree char *folder = g_path_get_dirname(file),
                    *option = g_strconcat("-fmacro-prefix-map=", folder, "=.", NULL);
    g_strv_builder_add(driver, option);
}

static bool add_hash(const struct variant *variant, const char *folder, GStrvBuilder *driver,
                     GError **error)
{
    const struct user_call *call = user_call_of(variant);
    hide_folder(variant->hash->file, driver);
    GString *unit = unit_including(variant->hash->file, variant->hash->options, "hash");
    append_hash_glue(g_string_prepend(unit, call->prelude), variant, call->is_cxx);
    return add_unit(unit, folder, call->is_cxx ? "hash.cc" : "hash.c", driver, error);
}

static bool add_table(const struct generator *generator, const char *folder, GStrvBuilder *driver,
                      GError **error)
{
    const struct variant *variant = generator->variant;
    const char *file = user_table_file(variant->table);
    const bool has_hash = file == variant->hash->file, is_cxx = user_file_is_cxx(file);
    if (is_cxx && !user_check_cxx(file, error))
        return false;
    hide_folder(file, driver);
    g_autofree char *options = g_strconcat(user_table_options(variant->table),
                                           has_hash ? variant->hash->options : "", NULL);
    GString *unit = g_string_append(unit_including(file, options, "table"), table_glue);
    if (has_hash)
        append_hash_glue(unit, variant, is_cxx);
    return add_unit(unit, folder, is_cxx ? "table.cc" : "table.c", driver, error) &&
           add_unit(services_unit(generator), folder, "services.c", driver, error);
}

bool user_sources_write(struct generator *generator, const char *folder, GStrvBuilder *driver,
                        GError **error)
{
    const struct variant *variant = generator->variant;
    const char *hash_file = variant->hash->file, *table_file = user_table_file(variant->table);
    if (hash_file && user_call_of(variant)->problem)
        return jit_fail(error, "%s", user_call_of(variant)->problem);
    if (!hash_check(variant, error)) /* --base's version has had no check */
        return false;
    user_add_compiler_options(driver);
    g_strv_builder_add_many(driver, "-flto", "-flto-partition=none", "-fuse-linker-plugin", "-O2",
                            "-I", folder, NULL);
    g_autofree char *header = g_build_filename(folder, "lab_table.h", NULL);
    g_mkdir_with_parents(folder, 0700); /* a failure shows when the first file is written */
    if (!g_file_set_contents(header, table_header, -1, error) ||
        (hash_file && hash_file != table_file && !add_hash(variant, folder, driver, error)) ||
        (table_file && !add_table(generator, folder, driver, error)))
        return false;
    user_sources_add_libraries(variant, driver);
    return true;
}

bool user_sources_are_cxx(const struct variant *variant)
{
    const char *table_file = user_table_file(variant->table);
    return (variant->hash->file && user_call_of(variant)->is_cxx) ||
           (table_file && user_file_is_cxx(table_file));
}

void user_sources_add_libraries(const struct variant *variant, GStrvBuilder *driver)
{
    if (variant->hash->file)
        user_add_libraries(driver, variant->hash->options, user_sources_are_cxx(variant));
    if (user_table_file(variant->table))
        user_add_libraries(driver, user_table_options(variant->table),
                           user_sources_are_cxx(variant));
}

bool user_sources_advise(const struct variant *variant, GError **error)
{
    if (user_table_file(variant->table))
        return jit_fail(error, "lab expects a table that defines all that lab_table.h declares");
    return jit_fail(error, "lab could not inline %s; call it from a function in a file of your own",
                    variant->hash->function);
}
