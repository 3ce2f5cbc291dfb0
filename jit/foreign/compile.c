/* Compiles a module together with a foreign table. */
#include <inttypes.h>
#include <unistd.h>

#include "jit/foreign/foreign.h"
#include "jit/ir/c/c.h"
#include "jit/memory_account.h"
#include "jit/support/embed.h"
#include "jit/support/tool.h"
#include "jit/tables/map.h"
#include "jit/target/target.h"

EMBED(common_adapter, "jit/foreign/adapter.inc");

static const char *const OPTIONS[] = {
    /* A release build, whose calls go straight to their functions, as in a program. */
    "-O2", "-DNDEBUG", "-fPIC", "-fvisibility=hidden", "-fno-semantic-interposition",
    /* What lab's own tables get, and the workloads are written for. */
    "-fno-strict-aliasing", "-fno-tree-vectorize", "-fno-reorder-blocks-and-partition",
    "-falign-functions=64",
#ifdef LAB_SANITIZE
    "-O1", "-fsanitize=address", "--param=asan-instrumentation-with-call-threshold=0",
#endif
    /* The module is C, which converts a void pointer by itself. */
    "-fpermissive", "-w", "-fmax-errors=3", "-fdiagnostics-plain-output", NULL};

bool foreign_is_used(const struct generator *generator)
{
    return foreign_table_of(generator->variant->table) && generator->maps->len > 0;
}

static void append_settings(GString *unit, const struct key_type *key)
{
    const bool is_compound = key_type_is_compound(key);
    g_string_append_printf(unit,
                           "#define KEY_IS_%s 1\n#define KEY_SIZE %u\n#define KEY_PART uint%u_t\n",
                           key == KEY_TEXT ? "TEXT"
                           : is_compound   ? "STRUCT"
                                           : "NUMBER",
                           key->size, 8 * key->alignment);
    memory_account_append_c(unit);
}

static void append_adapter(GString *unit, const struct foreign_table *table,
                           const struct map_type *map)
{
    g_string_append_printf(unit,
                           "#define MAP %s\n#define VALUE_SIZE %" PRIu64 "\n"
                           "#define VALUE_PART uint%" PRIu64 "_t\n%s"
                           "#undef MAP\n#undef VALUE_SIZE\n#undef VALUE_PART\n",
                           map->name, map->value_size, 8 * ir_alignment_of(map->value),
                           table->adapter);
}

static GString *unit_new(const struct generator *generator, const struct foreign_table *table)
{
    const struct c_text code = c_print(generator->ir, &(struct c_options){0});
    GString *unit = g_string_new(code.preamble);
    if (generator->peer_usage.has_assertions)
        g_string_append(unit, "#undef NDEBUG\n");
    if (generator->peer_usage.owns_texts)
        g_string_append(unit, "#define KEY_IS_OWNED 1\n");
    if (generator->peer_usage.has_direct_keys)
        g_string_append(unit, "#define KEY_IS_DIRECT 1\n");
    if (generator->peer_usage.has_hashed_keys)
        g_string_append(unit, "#define KEY_IS_HASH 1\n");
    append_settings(unit, generator->variant->key_type);
    g_string_append(unit, common_adapter);
    table->append_prelude(unit, generator);
    for (guint i = 0; i < generator->maps->len; i++)
        append_adapter(unit, table, generator->maps->pdata[i]);
    g_string_append_printf(unit, "#pragma GCC visibility push(default)\n%s%s%s",
                           table->is_cxx ? "extern \"C\" {" : "", code.definitions,
                           table->is_cxx ? "}\n" : "");
    return unit;
}

bool foreign_write_assembly(const struct generator *generator, const char *path, GError **error)
{
    const struct foreign_table *table = foreign_table_of(generator->variant->table);
    g_autoptr(GString) unit = unit_new(generator, table);
    g_autofree char *source = g_strconcat(path, ".source", NULL);
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    g_strv_builder_add_many(words, table->is_cxx ? "g++" : "gcc", "-x", table->is_cxx ? "c++" : "c",
                            NULL);
    table->add_flags(&table->table, words);
    g_strv_builder_addv(words, (const char **)OPTIONS);
    g_strv_builder_add_many(words, isa_compiler_option(generator->variant->isa), "-S", source, "-o",
                            path, NULL);
    const bool compiled = g_file_set_contents(source, unit->str, -1, error) &&
                          tool_run(words, (struct tool){0}, error);
    unlink(source);
    return compiled;
}

void foreign_add_libraries(const struct table *table, GStrvBuilder *driver)
{
    const struct foreign_table *foreign = foreign_table_of(table);
    if (!foreign)
        return;
    foreign->add_flags(table, driver);
    if (foreign->is_cxx)
        g_strv_builder_add(driver, "-lstdc++");
}
