/*
 * The user's file is #included and followed by glue, so that its static functions can be reached.
 * The hash, the table and what lab gives the table are separate units, whose names cannot clash.
 */
#include "jit/user/sources.h"

#include "jit/error.h"
#include "jit/ir/c/c.h"
#include "jit/keys/key.h"
#include "jit/memory_account.h"
#include "jit/support/embed.h"
#include "jit/user/user.h"

EMBED(table_header, "jit/include/lab_table.h");
EMBED(hash_glue, "jit/user/glue/hash.inc");
EMBED(table_glue, "jit/user/glue/table.inc");
EMBED(services_glue, "jit/user/glue/services.inc");

static const char *const DRIVER_OPTIONS[] = {
    /* Only hidden functions are inlined into a shared object. */
    "-flto", "-flto-partition=none", "-fuse-linker-plugin", "-O2", "-fPIC", "-fvisibility=hidden",
    /* C lets these pass, and then calls the function wrongly. */
    "-Werror=implicit-function-declaration", "-Werror=int-conversion",
    "-Werror=incompatible-pointer-types",
    /* A short report, about the user's file. */
    "-fmax-errors=3", "-Wno-attributes", "-fdiagnostics-plain-output", "-ftrack-macro-expansion=0",
    NULL};

/* A main() that the file has for its own tests is renamed, and then dropped as unused. */
static GString *unit_including(const char *file, const char *role)
{
    GString *unit = g_string_new(NULL);
    g_string_printf(unit,
                    "#line 1 \"<lab>\"\n#define main lab_unused_main_of_%s\n#include \"%s\"\n",
                    role, file);
    return unit;
}

static void append_hash_glue(GString *unit, const struct variant *variant)
{
    g_string_append_printf(unit, "#define LAB_FUNCTION %s\n#define LAB_READS_BYTES %d\n%s",
                           variant->hash->function, hash_reads_bytes(variant), hash_glue);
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

static bool write_file(const char *path, const char *text, GError **error)
{
    return g_file_set_contents_full(path, text, -1, G_FILE_SET_CONTENTS_NONE, 0600, error);
}

static bool add_unit(GString *text, const char *folder, const char *name, GStrvBuilder *driver,
                     GError **error)
{
    g_autoptr(GString) unit = text;
    g_autofree char *path = g_build_filename(folder, name, NULL);
    g_strv_builder_add(driver, path);
    return write_file(path, unit->str, error);
}

/* So that a file with an assert gives the same code, and fingerprint, in any folder. */
static void hide_folder(const char *file, GStrvBuilder *driver)
{
    g_autofree char *folder = g_path_get_dirname(file),
                    *option = g_strconcat("-fmacro-prefix-map=", folder, "=.", NULL);
    g_strv_builder_add(driver, option);
}

bool user_sources_write(struct generator *generator, const char *folder, GStrvBuilder *driver,
                        GError **error)
{
    const struct variant *variant = generator->variant;
    const char *hash_file = variant->hash->file, *table_file = user_table_file(variant->table);
    g_strv_builder_addv(driver, (const char **)DRIVER_OPTIONS);
    g_strv_builder_add_many(driver, "-I", folder, NULL);
    g_autofree char *header = g_build_filename(folder, "lab_table.h", NULL);
    g_mkdir_with_parents(folder, 0700); /* a failure shows when the first file is written */
    if (!write_file(header, table_header, error))
        return false;
    if (hash_file && hash_file != table_file) {
        hide_folder(hash_file, driver);
        GString *unit = unit_including(hash_file, "hash");
        append_hash_glue(unit, variant);
        if (!add_unit(unit, folder, "hash.c", driver, error))
            return false;
    }
    if (table_file) {
        hide_folder(table_file, driver);
        GString *unit = g_string_append(unit_including(table_file, "table"), table_glue);
        if (hash_file == table_file)
            append_hash_glue(unit, variant);
        if (!add_unit(unit, folder, "table.c", driver, error) ||
            !add_unit(services_unit(generator), folder, "services.c", driver, error))
            return false;
    }
    g_strv_builder_add(driver, "-lm");
    return true;
}

bool user_sources_advise(const struct variant *variant, GError **error)
{
    g_autoptr(GString) advice = g_string_new("lab expects ");
    if (variant->hash->file)
        g_string_append_printf(advice, "uint64_t %s(%s) for %s keys", variant->hash->function,
                               hash_reads_bytes(variant) ? "const void *data, size_t length"
                                                         : "uint64_t key",
                               variant->key_type->name);
    if (user_table_file(variant->table))
        g_string_append_printf(advice, "%sa table that defines all that lab_table.h declares",
                               variant->hash->file ? ", and " : "");
    return jit_fail(error, "%s", advice->str);
}
