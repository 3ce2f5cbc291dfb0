/*
 * In the texts below, '$' stands for the prefix. The generated table takes a text key as the
 * address of a struct text and owns nothing, so making and freeing the copies is the work of this
 * layer, unless the keys are borrowed.
 */
#include "lab/export/export.h"

#include <inttypes.h>

#include "jit/ir/c/c.h"
#include "jit/tables/slots/slots.h"

enum key_form {
    INTEGERS = 1,
    COPIED_TEXTS = 2,
    BORROWED_TEXTS = 4,
    TEXTS = COPIED_TEXTS | BORROWED_TEXTS,
    ALL = INTEGERS | TEXTS,
};

struct function {
    enum key_form keys;
    bool is_operation; /* always inlined, as it was when it was timed */
    const char *purpose, *signature, *body;
};

static const char COPY_SUPPORT[] =
    "\n/* The key word beside a value: the address of a $_text. */\n"
    "LAB_INLINE uint64_t *$_key_of(uint64_t *value)\n"
    "{\n"
    "    return value - @DISTANCE@;\n"
    "}\n\n"
    "/* One allocation holds the struct and its bytes. */\n"
    "static inline struct $_text *$_copy(const void *key, size_t length)\n"
    "{\n"
    "    struct $_text *copy = (struct $_text *)malloc(sizeof *copy + length + 1);\n"
    "    if (copy == NULL)\n"
    "        return NULL;\n"
    "    copy->data = (uint8_t *)(copy + 1);\n"
    "    copy->length = length;\n"
    "    memcpy(copy->data, key, length);\n"
    "    copy->data[length] = 0;\n"
    "    return copy;\n"
    "}\n";

#define WANTED "    struct $_text wanted = {(uint8_t *)key, length};\n"

static const struct function FUNCTIONS[] = {
    {ALL, false, "An empty map, or NULL when out of memory.", "struct $ *$_new(void)",
     "    struct $ *map = (struct $ *)malloc(sizeof *map);\n"
     "    if (map != NULL && $_init(map))\n"
     "        return map;\n"
     "    free(map);\n"
     "    return NULL;\n"},
    {ALL, false, "Accepts NULL.", "void $_free(struct $ *map)",
     "    if (map != NULL)\n"
     "        $_destroy(map);\n"
     "    free(map);\n"},

    {INTEGERS, true, "The key's value, or NULL when it is absent.",
     "uint64_t *$_find(struct $ *map, uint64_t key)",
     "    return $_table_find(&map->table, key);\n"},
    {INTEGERS, true, "The key's value, which is 0 if the key is new. NULL when out of memory.",
     "uint64_t *$_upsert(struct $ *map, uint64_t key)",
     "    return $_table_upsert(&map->table, key);\n"},
    {INTEGERS, true, "False if the key was absent.", "bool $_erase(struct $ *map, uint64_t key)",
     "    return $_table_erase(&map->table, key);\n"},
    {INTEGERS, true,
     "The next entry's value and key, or NULL at the end. Add and erase nothing meanwhile.\n\n"
     "    uint64_t cursor = 0, key, *value;\n"
     "    while ((value = $_next(map, &cursor, &key)))\n"
     "        ...",
     "uint64_t *$_next(struct $ *map, uint64_t *cursor, uint64_t *key)",
     "    return $_table_next(&map->table, cursor, key);\n"},

    {TEXTS, true, "The value of the `length` bytes at `key`, or NULL when they are absent.",
     "uint64_t *$_find(struct $ *map, const void *key, size_t length)",
     WANTED "    return $_table_find(&map->table, (uintptr_t)&wanted);\n"},
    {COPIED_TEXTS, true,
     "The key's value. A new key is copied, and its value is 0. NULL when out of memory.",
     "uint64_t *$_upsert(struct $ *map, const void *key, size_t length)",
     WANTED "    uint64_t *value = $_table_upsert(&map->table, (uintptr_t)&wanted);\n"
            "    if (value == NULL || *$_key_of(value) != (uintptr_t)&wanted)\n"
            "        return value;\n"
            "    struct $_text *copy = $_copy(key, length);\n"
            "    if (copy == NULL) {\n"
            "        $_table_erase(&map->table, (uintptr_t)&wanted);\n"
            "        return NULL;\n"
            "    }\n"
            "    *$_key_of(value) = (uintptr_t)copy;\n"
            "    return value;\n"},
    {BORROWED_TEXTS, true,
     "The key's value, which is 0 if the key is new. NULL when out of memory. The map keeps a new "
     "key's address, so the struct and its bytes must stay as they are until the key is erased.\n\n"
     "    struct $_text { uint8_t *data; uint64_t length; };",
     "uint64_t *$_upsert(struct $ *map, const struct $_text *key)",
     "    return $_table_upsert(&map->table, (uintptr_t)key);\n"},
    {BORROWED_TEXTS, true, "False if the key was absent.",
     "bool $_erase(struct $ *map, const void *key, size_t length)",
     WANTED "    return $_table_erase(&map->table, (uintptr_t)&wanted);\n"},
    {COPIED_TEXTS, true, "False if the key was absent.",
     "bool $_erase(struct $ *map, const void *key, size_t length)",
     "    uint64_t *value = $_find(map, key, length);\n"
     "    if (value == NULL)\n"
     "        return false;\n"
     "    uint64_t copy = *$_key_of(value);\n"
     "    $_table_erase(&map->table, copy);\n"
     "    free((void *)copy);\n"
     "    return true;\n"},
    {TEXTS, true,
     "The next entry's value and key, or NULL at the end. Add and erase nothing meanwhile. A zero "
     "byte follows a key that the map has copied.\n\n"
     "    uint64_t cursor = 0, *value;\n"
     "    const char *key;\n"
     "    size_t length;\n"
     "    while ((value = $_next(map, &cursor, &key, &length)))\n"
     "        ...",
     "uint64_t *$_next(struct $ *map, uint64_t *cursor, const char **key, size_t *length)",
     "    uint64_t text = 0;\n"
     "    uint64_t *value = $_table_next(&map->table, cursor, &text);\n"
     "    if (value != NULL) {\n"
     "        *key = (const char *)((struct $_text *)text)->data;\n"
     "        *length = ((struct $_text *)text)->length;\n"
     "    }\n"
     "    return value;\n"},

    {ALL, false, "The number of entries.", "size_t $_size(const struct $ *map)",
     "    return map->table.size;\n"},
    {ALL, false, "Makes room for so many entries in all. False, and no change, when out of memory.",
     "bool $_reserve(struct $ *map, size_t entries)",
     "    return $_table_reserve(&map->table, entries);\n"},

    {ALL, false, "For a map in memory of your own, in place of $_new. False when out of memory.",
     "bool $_init(struct $ *map)",
     "    memset(map, 0, sizeof *map);\n"
     "    return $_table_init(&map->table, @RESERVE@);\n"},
    {INTEGERS | BORROWED_TEXTS, false, "Undoes $_init.", "void $_destroy(struct $ *map)",
     "    $_table_destroy(&map->table);\n"},
    {COPIED_TEXTS, false, "Undoes $_init.", "void $_destroy(struct $ *map)",
     "    uint64_t cursor = 0, copy = 0;\n"
     "    while ($_table_next(&map->table, &cursor, &copy) != NULL)\n"
     "        free((void *)copy);\n"
     "    $_table_destroy(&map->table);\n"},
};

static void replace_number(GString *text, const char *mark, uint64_t number)
{
    g_autofree char *digits = g_strdup_printf("%" PRIu64, number);
    g_string_replace(text, mark, digits, 0);
}

static char *expand(const struct export *export, const char *template)
{
    GString *text = g_string_new(template);
    g_string_replace(text, "$", export->prefix, 0);
    replace_number(text, "@RESERVE@", export->variant.reserve);
    replace_number(text, "@DISTANCE@",
                   export->variant.table->probing->group == GROUP_OF_LANES ? 4 : 1);
    return g_string_free(text, false);
}

static void print_text(GString *out, const struct export *export, const char *template)
{
    g_autofree char *text = expand(export, template);
    g_string_append(out, text);
}

static void print_signature(GString *out, const struct export *export,
                            const struct function *function, const char *end)
{
    g_autofree char *signature = expand(export, function->signature);
    const bool forced = function->is_operation && export->variant.ops_call == CALL_INLINE;
    c_line(out, 0, "%s %s%s", forced ? "LAB_INLINE" : "static inline", signature, end);
}

static enum key_form keys_of(const struct export *export)
{
    if (export->variant.key_type != KEY_TEXT)
        return INTEGERS;
    return export->borrows_keys ? BORROWED_TEXTS : COPIED_TEXTS;
}

void interface_declare(GString *out, const struct export *export)
{
    print_text(out, export, "\nstruct $;\n");
    if (keys_of(export) == BORROWED_TEXTS)
        print_text(out, export, "struct $_text;\n");
    for (size_t i = 0; i < G_N_ELEMENTS(FUNCTIONS); i++) {
        if (!(FUNCTIONS[i].keys & keys_of(export)))
            continue;
        g_autofree char *purpose = expand(export, FUNCTIONS[i].purpose);
        g_string_append_c(out, '\n');
        c_comment(out, 0, purpose);
        print_signature(out, export, &FUNCTIONS[i], ";");
    }
}

void interface_define(GString *out, const struct export *export)
{
    print_text(out, export, "\nstruct $ {\n    struct $_table table;\n};\n");
    if (keys_of(export) == COPIED_TEXTS)
        print_text(out, export, COPY_SUPPORT);
    for (size_t i = 0; i < G_N_ELEMENTS(FUNCTIONS); i++) {
        if (!(FUNCTIONS[i].keys & keys_of(export)))
            continue;
        g_string_append_c(out, '\n');
        print_signature(out, export, &FUNCTIONS[i], "");
        g_string_append(out, "{\n");
        print_text(out, export, FUNCTIONS[i].body);
        g_string_append(out, "}\n");
    }
}
