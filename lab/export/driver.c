/* C programs around a header: one for the model, and one that runs a workload. */
#include "lab/export/export.h"

#include "jit/foreign/foreign.h"
#include "jit/foreign/user/call.h"
#include "jit/foreign/user/user.h"
#include "jit/hashes/hash.h"
#include "jit/memory_account.h"
#include "jit/support/embed.h"

/* The user's own prefix might clash with a name in the kernel. */
#define PREFIX "exported"

EMBED(export_adapter, "lab/export/adapter.inc");
EMBED(model_start, "lab/export/model_start.inc");
EMBED(model_operations, "lab/export/model.inc");

/* The line marker makes it a system header, since its warnings are not the header's. */
static void append_user_hash(GString *out, const struct variant *variant)
{
    const struct hash *hash = variant->hash;
    if (!hash->file)
        return;
    g_string_append_printf(out, "# 1 \"<lab>\" 3\n%s", user_call_of(variant)->prelude);
    user_append_include(out, hash->file, hash->options, "hash");
    g_string_append(out, "#pragma GCC diagnostic ignored \"-Wdeprecated-declarations\"\n"
                         "# 1 \"driver.c\"\n");
}

/* Without --value-type, which only the user's program declares. */
static struct export plain_export(const struct export *export, const char *prefix)
{
    return (struct export){export->variant, prefix};
}

static void append_header(GString *out, const struct export *export)
{
    g_autoptr(GString) header = export_header(export);
    g_string_append(out, header->str);
}

char *export_model_driver(const struct export *exports, size_t count)
{
    GString *out = g_string_new(NULL);
    append_user_hash(out, &exports->variant);
    g_string_append_printf(out,
                           "#define LAB_ACCOUNT_ENTRIES %d\n#define LAB_ACCOUNT_LIMIT %d\n"
                           "#define LAB_MAX_BATCH %d\n%s",
                           ACCOUNT_ENTRIES, ACCOUNT_LIMIT, MODEL_MAX_BATCH, model_start);
    for (size_t i = 0; i < count; i++) {
        const struct export plain = plain_export(&exports[i], exports[i].prefix);
        append_header(out, &plain);
        g_string_append_printf(out, "#undef MAP\n#define MAP %s_model\n", plain.prefix);
        export_expand(out, export_adapter, &plain);
        export_expand(out, model_operations, &plain);
    }
    return g_string_free(out, false);
}

struct header_table {
    struct foreign_table foreign;
    struct export export;
};

static void append_prelude(GString *unit, const struct generator *generator)
{
    const struct export *export = &((const struct header_table *)generator->variant->table)->export;
    append_user_hash(unit, &export->variant);
    append_header(unit, export);
}

char *export_workload_driver(const struct export *export, struct program program)
{
    const struct export plain = plain_export(export, PREFIX);
    g_autoptr(GString) adapter = g_string_new(NULL);
    export_expand(adapter, export_adapter, &plain);
    const struct header_table header = {
        .foreign = {.table = {.name = "header",
                              .has_own_slots = true,
                              .has_own_hash = true,
                              .define = foreign_define},
                    .adapter = adapter->str,
                    .has_clear = true,
                    .has_erase_at = true,
                    .append_prelude = append_prelude},
        .export = plain,
    };
    struct variant variant = export->variant;
    variant.table = &header.foreign.table;
    variant.ops_call = CALL_INLINE; /* the header makes the calls that were asked for */
    variant.reserve = 0;            /* and reserves its own room */
    g_autoptr(Generator) generator =
        build_generate(&(struct build){.variant = &variant, .program = program});
    return foreign_unit(generator);
}
