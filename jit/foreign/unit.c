/* Puts together the source file in which a module meets a foreign table. */
#include <inttypes.h>

#include "jit/foreign/foreign.h"
#include "jit/ir/c/c.h"
#include "jit/memory_account.h"
#include "jit/support/embed.h"
#include "jit/tables/map.h"

EMBED(common_adapter, "jit/foreign/adapter.inc");

static void append_settings(GString *unit, const struct generator *generator)
{
    const struct key_type *key = generator->variant->key_type;
    const bool is_compound = key_type_is_compound(key);
    g_string_append_printf(unit,
                           "#define KEY_IS_%s 1\n#define KEY_SIZE %u\n#define KEY_PART uint%u_t\n",
                           key == KEY_TEXT ? "TEXT"
                           : is_compound   ? "STRUCT"
                                           : "NUMBER",
                           key->size, 8 * key->alignment);
    if (!generator->variant->table->has_own_hash)
        g_string_append(unit, "#define HASH_IS_LABS 1\n");
    if (generator->peer_usage.has_assertions)
        g_string_append(unit, "#undef NDEBUG\n");
    if (generator->variant->key_type == KEY_TEXT && generator->variant->text_keys != TEXT_VIEW)
        g_string_append(unit, "#define KEY_IS_OWNED 1\n");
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

char *foreign_unit(const struct generator *generator)
{
    const struct foreign_table *table = foreign_table_of(generator->variant->table);
    GString *unit = g_string_new(NULL);
    append_settings(unit, generator);
    memory_account_append_c(unit);
    g_string_append(unit, common_adapter);
    if (table->append_prelude)
        table->append_prelude(unit, generator);
    for (guint i = 0; i < generator->maps->len; i++)
        append_adapter(unit, table, generator->maps->pdata[i]);
    const struct c_text code = c_print(generator->ir, &(struct c_options){0});
    g_string_append_printf(unit, "%s#pragma GCC visibility push(default)\n%s%s%s", code.preamble,
                           table->is_cxx ? "extern \"C\" {" : "", code.definitions,
                           table->is_cxx ? "}\n" : "");
    return g_string_free(unit, false);
}
