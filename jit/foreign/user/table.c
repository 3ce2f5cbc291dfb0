/* A user's table as a foreign table. */
#include <inttypes.h>

#include "jit/error.h"
#include "jit/foreign/foreign.h"
#include "jit/foreign/user/user.h"
#include "jit/support/embed.h"
#include "jit/support/intern.h"

EMBED(user_table_adapter, "jit/foreign/user/table_adapter.inc");

static bool check(const struct variant *variant, GError **error)
{
    const struct key_type *type = variant->key_type;
    if (type->size > sizeof(uint64_t))
        return jit_fail(error,
                        "a table written for lab_table.h has 8-byte keys, and a %s key takes %u; "
                        "use a narrower --key-type or a built-in table",
                        type->name, type->size);
    return variant->value_size <= sizeof(uint64_t) ||
           jit_fail(error,
                    "a table written for lab_table.h has 8-byte values, so it cannot hold %" PRIu64
                    "; use a smaller --value-size or a built-in table",
                    variant->value_size);
}

const struct table *user_table_from(const struct table *table, const char *file, const char *name)
{
    const struct foreign_table bound = {
        .table = {.name = name,
                  .summary = "a table of your own",
                  .has_own_slots = true,
                  .define = foreign_define,
                  .check = check,
                  .file = file,
                  .options = table->options},
        .adapter = user_table_adapter,
        .values_are_words = true,
    };
    g_autofree char *identity = g_strconcat("table ", name, NULL);
    return intern_object(identity, &bound, sizeof bound);
}

const struct table *user_table_named(const char *name, GError **error)
{
    const struct table table = {.options = user_options_in(name)};
    g_autofree char *path = g_strndup(name, strlen(name) - strlen(table.options));
    const char *file = user_locate(path, error);
    return file ? user_table_from(&table, file, g_intern_string(name)) : NULL;
}
