/*
 * The user's file is #included and followed by glue, so that its static functions can be reached.
 * The hash, the table and the module are separate units, whose names cannot clash.
 */

#include "jit/error.h"
#include "jit/foreign/user/call.h"
#include "jit/foreign/user/user.h"
#include "jit/support/embed.h"

EMBED(table_header, "jit/include/lab_table.h");
EMBED(table_glue, "jit/foreign/user/table_glue.inc");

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

/* A file that holds both the hash and the table needs the macros of both. */
static char *options_for(const struct variant *variant, const char *file)
{
    return g_strconcat(file == variant->table->file ? variant->table->options : "",
                       file == variant->hash->file ? variant->hash->options : "", NULL);
}

static bool add_hash(const struct variant *variant, const char *folder, GStrvBuilder *driver,
                     GError **error)
{
    const struct user_call *call = user_call_of(variant);
    hide_folder(variant->hash->file, driver);
    g_autofree char *options = options_for(variant, variant->hash->file);
    GString *unit = unit_including(variant->hash->file, options, "hash");
    append_hash_glue(g_string_prepend(unit, call->prelude), variant, call->is_cxx);
    return add_unit(unit, folder, call->is_cxx ? "hash.cc" : "hash.c", driver, error);
}

static bool add_table(const struct variant *variant, const char *folder, GStrvBuilder *driver,
                      GError **error)
{
    const char *file = variant->table->file;
    const bool is_cxx = user_file_is_cxx(file);
    if (is_cxx && !user_check_cxx(file, error))
        return false;
    hide_folder(file, driver);
    g_autofree char *options = options_for(variant, file);
    GString *unit = g_string_append(unit_including(file, options, "table"), table_glue);
    if (file == variant->hash->file)
        append_hash_glue(unit, variant, is_cxx);
    return add_unit(unit, folder, is_cxx ? "table.cc" : "table.c", driver, error);
}

bool user_supply_header(const char *folder, GStrvBuilder *driver, GError **error)
{
    g_autofree char *path = g_build_filename(folder, "lab_table.h", NULL);
    g_strv_builder_add_many(driver, "-I", folder, NULL);
    return g_file_set_contents(path, table_header, -1, error);
}

bool user_sources_write(const struct variant *variant, bool with_table, const char *folder,
                        GStrvBuilder *driver, GError **error)
{
    const char *hash_file = variant->hash->file;
    const char *table_file = with_table ? variant->table->file : NULL;
    if (hash_file && user_call_of(variant)->problem)
        return jit_fail(error, "%s", user_call_of(variant)->problem);
    if (!hash_check(variant, error)) /* --base's version has had no check */
        return false;
    user_add_compiler_options(driver);
    if (!user_supply_header(folder, driver, error) ||
        (hash_file && hash_file != table_file && !add_hash(variant, folder, driver, error)) ||
        (table_file && !add_table(variant, folder, driver, error)))
        return false;
    user_sources_add_libraries(variant, driver);
    return true;
}

bool user_sources_are_cxx(const struct variant *variant)
{
    const char *table_file = variant->table->file;
    return (variant->hash->file && user_call_of(variant)->is_cxx) ||
           (table_file && user_file_is_cxx(table_file));
}

void user_sources_add_libraries(const struct variant *variant, GStrvBuilder *driver)
{
    if (variant->hash->file)
        user_add_libraries(driver, variant->hash->options, user_sources_are_cxx(variant));
    if (variant->table->file)
        user_add_libraries(driver, variant->table->options, user_sources_are_cxx(variant));
}

bool user_sources_advise(const struct variant *variant, GError **error)
{
    g_autoptr(GError) complaint = g_steal_pointer(error);
    const char *said = complaint->message, *gap = *said ? "\n" : "";
    if (variant->table->file)
        return jit_fail(error, "%s%slab expects a table that defines all that lab_table.h declares",
                        said, gap);
    return jit_fail(error,
                    "%s%slab could not inline %s; call it from a function in a file of your own",
                    said, gap, variant->hash->function);
}
