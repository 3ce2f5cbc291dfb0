/* A user's table as a struct table. glue/table.inc defines the functions that it imports. */
#include <inttypes.h>

#include "jit/error.h"
#include "jit/foreign/user/user.h"
#include "jit/keys/key.h"
#include "jit/support/intern.h"
#include "jit/tables/map.h"

enum { STORAGE_WORDS = 256 / 8 }; /* LAB_TABLE_MAX_BYTES */

struct user_table {
    struct table table;
    const char *file, *options;
};

/* The user's struct lies in the map itself, so it is no further away than a built-in table's. */
static const ir_type *define_layout(const struct map_type *type)
{
    ir_module *ir = type->generator->ir;
    ir_type *layout = ir_struct(ir, type->name);
    ir_add_field(layout, "storage", ir_array(ir, IR_U64, STORAGE_WORDS), "a struct lab_table");
    ir_add_field(layout, "is_live", IR_BOOL, "whether it has been initialised");
    return layout;
}

/* The rest of the open function's parameters follow the map. Unused ones are NULL. */
static ir_val *call_user(struct map map, const ir_type *result, const char *name, ir_val *first,
                         ir_val *second)
{
    ir_module *ir = map.type->generator->ir;
    ir_function *operation =
        ir_import(ir, NULL, result, ir_format(ir, "lab_user_%s", name), ir_pointer(ir, IR_VOID),
                  first ? ir_type_of(first) : NULL, second ? ir_type_of(second) : NULL, NULL);
    return ir_call(operation, map.self, first, second);
}

static void define_lifetime(struct map_type *type)
{
    ir_module *ir = type->generator->ir;
    type->reserve = map_function(type, IR_COLD, IR_BOOL, "reserve", NULL);
    IR_BODY (type->reserve) {
        const struct map map = map_param(type);
        ir_return(ir, call_user(map, IR_BOOL, "reserve", ir_param(ir, "entries", IR_U64), NULL));
    }

    type->destroy = map_function(type, IR_COLD, IR_VOID, "destroy", NULL);
    IR_BODY (type->destroy) {
        const struct map map = map_param(type);
        IR_IF (ir_field(map.self, "is_live"))
            ir_do(call_user(map, IR_VOID, "destroy", NULL, NULL));
        ir_set(ir_field(map.self, "is_live"), false);
    }

    type->init = map_function(type, IR_COLD, IR_BOOL, "init", NULL);
    IR_BODY (type->init) {
        const struct map map = map_param(type);
        ir_val *entries = ir_param(ir, "entries", IR_U64);
        ir_val *is_live = ir_field(map.self, "is_live");
        ir_set(is_live, call_user(map, IR_BOOL, "init", NULL, NULL));
        IR_IF (ir_both(is_live, ir_both(ir_gt(entries, 0), ir_not(map_reserve(map, entries)))))
            map_destroy(map);
        ir_return(ir, is_live);
    }
}

static ir_function *define_operation(const struct map_type *type, const ir_type *result,
                                     const char *name)
{
    ir_module *ir = type->generator->ir;
    ir_function *operation = map_operation(type, result, name, NULL);
    IR_BODY (operation) {
        const struct map map = map_param(type);
        ir_val *key = ir_param(ir, "key", type->generator->key);
        ir_return(ir, call_user(map, result, name, key_word(type->generator, key, 0), NULL));
    }
    return operation;
}

static void define(struct map_type *type)
{
    ir_module *ir = type->generator->ir;
    const ir_type *words = ir_pointer(ir, IR_U64);
    type->layout = define_layout(type);
    type->value = IR_U64;
    define_lifetime(type);
    type->find = define_operation(type, words, "find");
    type->upsert = define_operation(type, words, "upsert");
    type->erase = define_operation(type, IR_BOOL, "erase");

    type->size = map_function(type, IR_INLINE, IR_U64, "size", NULL);
    IR_BODY (type->size)
        ir_return(ir, call_user(map_param(type), IR_U64, "size", NULL, NULL));

    ir_type *iterator = ir_struct(ir, ir_format(ir, "%s_iterator", type->name));
    ir_add_field(iterator, "cursor", IR_U64, NULL);
    type->iterator = iterator;
    type->begin = map_function(type, IR_INLINE, IR_VOID, "begin", NULL);
    IR_BODY (type->begin) {
        map_param(type);
        ir_zero(map_iterator_param(type));
    }
    type->advance = map_operation(type, words, "advance", NULL);
    IR_BODY (type->advance) {
        const struct map map = map_param(type);
        ir_val *cursor = ir_address(ir_field(map_iterator_param(type), "cursor"));
        ir_val *key = ir_deref(ir_param(ir, "key", ir_pointer(ir, type->generator->key)));
        ir_val *word = ir_let("word", ir_u64(ir, 0));
        ir_val *value = ir_let("value", call_user(map, words, "next", cursor, ir_address(word)));
        key_set_word(type->generator, key, 0, word);
        ir_return(ir, value);
    }
}

static const char *caveat(const struct variant *variant G_GNUC_UNUSED)
{
    return "This table chooses its own slots and load, and its probes are not counted.";
}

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

const struct table *user_table_named(const char *name, GError **error)
{
    const char *options = user_options_in(name);
    g_autofree char *path = g_strndup(name, strlen(name) - strlen(options));
    const struct user_table user = {
        .table = {.name = g_intern_string(name),
                  .summary = "a table of your own",
                  .has_own_slots = true,
                  .define = define,
                  .check = check,
                  .caveat = caveat},
        .file = user_locate(path, error),
        .options = options,
    };
    g_autofree char *identity = g_strconcat("table ", name, NULL);
    return user.file ? intern_object(identity, &user, sizeof user) : NULL;
}

const char *user_table_file(const struct table *table)
{
    return table->define == define ? ((const struct user_table *)table)->file : NULL;
}

const char *user_table_options(const struct table *table)
{
    return table->define == define ? ((const struct user_table *)table)->options : NULL;
}

const struct table *user_table_from(const struct table *table, const char *file, const char *name)
{
    struct user_table moved = *(const struct user_table *)table;
    moved.file = file;
    moved.table.name = name;
    g_autofree char *identity = g_strconcat("table ", name, NULL);
    return intern_object(identity, &moved, sizeof moved);
}
