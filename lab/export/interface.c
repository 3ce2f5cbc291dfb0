/*
 * In the texts below, '$' stands for the prefix, and a word between two '@' for what the key and
 * value types make of it. The generated table takes a text key as the address of a struct text and
 * owns nothing, so making and freeing copies is the work of this layer.
 */
#include "lab/export/export.h"

#include <inttypes.h>

#include "jit/ir/c/c.h"

enum key_form {
    PLAIN = 1,
    DOUBLES = 2,
    COPIED = 4,
    BORROWED = 8,
    FIXED = PLAIN | DOUBLES,
    TEXTS = COPIED | BORROWED,
    ALL = FIXED | TEXTS,
};

/* A mark may use those below it. */
static const struct mark {
    enum key_form keys;
    const char *name, *text;
} MARKS[] = {
    {ALL & ~BORROWED, "@NEW_KEY@", "@KEY@"},
    {ALL & ~BORROWED, "@PASS_NEW_KEY@", "@PASS_KEY@"},
    {BORROWED, "@NEW_KEY@", "const struct $_text *key"},
    {BORROWED, "@PASS_NEW_KEY@", "key"},
    {FIXED, "@KEY@", "@K@ key"},
    {FIXED, "@PASS_KEY@", "key"},
    {FIXED, "@KEY_OUT@", "@K@ *key"},
    {TEXTS, "@KEY@", "const void *key, size_t length"},
    {TEXTS, "@PASS_KEY@", "key, length"},
    {TEXTS, "@KEY_OUT@", "const char **key, size_t *length"},

    /* From the caller's key to the table's. */
    {PLAIN, "@CONVERT@", ""},
    {PLAIN, "@CONVERTED@", "key"},
    {DOUBLES, "@CONVERT@", "    uint64_t bits;\n    memcpy(&bits, &key, sizeof bits);\n"},
    {DOUBLES, "@CONVERTED@", "bits"},
    {TEXTS, "@CONVERT@", "    struct $_text wanted = {(uint8_t *)key, length};\n"},
    {TEXTS, "@CONVERTED@", "(uintptr_t)&wanted"},

    /* And back. */
    {PLAIN, "@RECEIVE@", ""},
    {PLAIN, "@RECEIVED@", "key"},
    {PLAIN, "@GIVE@", ""},
    {ALL & ~PLAIN, "@RECEIVE@", "    uint64_t word = 0;\n"},
    {ALL & ~PLAIN, "@RECEIVED@", "&word"},
    {DOUBLES, "@GIVE@", "    if (value != NULL)\n        memcpy(key, &word, sizeof word);\n"},
    {TEXTS, "@GIVE@",
     "    if (value != NULL) {\n"
     "        *key = (const char *)((struct $_text *)word)->data;\n"
     "        *length = ((struct $_text *)word)->length;\n"
     "    }\n"},

    {ALL & ~COPIED, "@FREE_COPIES@", ""},
    {ALL & ~COPIED, "@NOTE_COPY@", ""},
    {ALL & ~COPIED, "@FREE_COPY@", ""},
    {ALL & ~COPIED, "@COPY_FIELD@", ""},
    {COPIED, "@FREE_COPIES@", "    $_free_copies(map);\n"},
    {COPIED, "@NOTE_COPY@", "    iterator->copy = (void *)word;\n"},
    {COPIED, "@FREE_COPY@", "    free(iterator->copy);\n"},
    {COPIED, "@COPY_FIELD@", "    void *copy;\n"},
};

static const char VALUE_TYPE[] =
    "\ntypedef @T@ $_value_type;\n"
    "typedef char $_value_type_must_have_the_size_given_by_value_size_@SIZE@\n"
    "    [sizeof($_value_type) == @SIZE@ ? 1 : -1];\n"
    "typedef char $_value_type_must_need_an_alignment_of_at_most_@ALIGNMENT@\n"
    "    [__alignof__($_value_type) <= @ALIGNMENT@ ? 1 : -1];\n";

static const char COPY_SUPPORT[] =
    "\n/* One allocation holds the struct and its bytes. */\n"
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
    "}\n\n"
    "static inline void $_free_copies(struct $ *map)\n"
    "{\n"
    "    uint64_t cursor = 0, copy = 0;\n"
    "    while ($_table_next(&map->table, &cursor, &copy) != NULL)\n"
    "        free((void *)copy);\n"
    "}\n";

static const struct function {
    enum key_form keys;
    bool is_operation; /* always inlined, as it was when it was timed */
    const char *purpose, *signature, *body;
} FUNCTIONS[] = {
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

    {ALL, true, "The key's value, or NULL when it is absent.", "@V@ *$_find(struct $ *map, @KEY@)",
     "@CONVERT@    return (@V@ *)$_table_find(&map->table, @CONVERTED@);\n"},
    {FIXED, true, "The key's value, which is all zeros if the key is new. NULL when out of memory.",
     "@V@ *$_upsert(struct $ *map, @KEY@)",
     "@CONVERT@    return (@V@ *)$_table_upsert(&map->table, @CONVERTED@);\n"},
    {COPIED, true,
     "The key's value. A new key is copied, and its value is all zeros. NULL when out of memory.",
     "@V@ *$_upsert(struct $ *map, @KEY@)",
     "@CONVERT@    void *value = $_table_upsert(&map->table, @CONVERTED@);\n"
     "    if (value == NULL || *$_table_stored_key(&map->table, value) != @CONVERTED@)\n"
     "        return (@V@ *)value;\n"
     "    struct $_text *copy = $_copy(key, length);\n"
     "    if (copy == NULL) {\n"
     "        $_table_erase(&map->table, @CONVERTED@);\n"
     "        return NULL;\n"
     "    }\n"
     "    *$_table_stored_key(&map->table, value) = (uintptr_t)copy;\n"
     "    return (@V@ *)value;\n"},
    {BORROWED, true,
     "The key's value, which is all zeros if the key is new. NULL when out of memory. The map "
     "keeps a new key's address, so the struct and its bytes must stay as they are until the key "
     "is erased.\n\n"
     "    struct $_text { uint8_t *data; uint64_t length; };",
     "@V@ *$_upsert(struct $ *map, @NEW_KEY@)",
     "    return (@V@ *)$_table_upsert(&map->table, (uintptr_t)key);\n"},
    {ALL & ~COPIED, true, "False if the key was absent.", "bool $_erase(struct $ *map, @KEY@)",
     "@CONVERT@    return $_table_erase(&map->table, @CONVERTED@);\n"},
    {COPIED, true, "False if the key was absent.", "bool $_erase(struct $ *map, @KEY@)",
     "    void *value = (void *)$_find(map, key, length);\n"
     "    if (value == NULL)\n"
     "        return false;\n"
     "    uint64_t copy = *$_table_stored_key(&map->table, value);\n"
     "    $_table_erase(&map->table, copy);\n"
     "    free((void *)copy);\n"
     "    return true;\n"},
    {ALL, true, "Whether the key is present.", "bool $_contains(struct $ *map, @KEY@)",
     "    return $_find(map, @PASS_KEY@) != NULL;\n"},
    {ALL, true, "1 if the key is new, 0 if it was present, -1 when out of memory.",
     "int $_insert(struct $ *map, @NEW_KEY@)",
     "    size_t before = $_size(map);\n"
     "    return $_upsert(map, @PASS_NEW_KEY@) != NULL ? $_size(map) != before : -1;\n"},

    {ALL, true, "An iterator before the first entry.", "struct $_iterator $_begin(struct $ *map)",
     "    struct $_iterator iterator;\n"
     "    memset(&iterator, 0, sizeof iterator);\n"
     "    $_table_begin(&map->table, &iterator.at);\n"
     "    return iterator;\n"},
    {ALL, true,
     "The next entry's value and key, or NULL at the end. Meanwhile add nothing, and erase only "
     "with $_erase_at.",
     "@V@ *$_advance(struct $ *map, struct $_iterator *iterator, @KEY_OUT@)",
     "@RECEIVE@    void *value = $_table_advance(&map->table, &iterator->at, @RECEIVED@);\n"
     "@NOTE_COPY@@GIVE@    return (@V@ *)value;\n"},
    {ALL, true, "Erases the entry that $_advance has just given.",
     "void $_erase_at(struct $ *map, struct $_iterator *iterator)",
     "    $_table_erase_at(&map->table, &iterator->at);\n@FREE_COPY@"},
    {ALL, true,
     "Like $_advance, but slower, with a cursor that starts at 0. Add and erase nothing meanwhile.",
     "@V@ *$_next(struct $ *map, uint64_t *cursor, @KEY_OUT@)",
     "@RECEIVE@    void *value = $_table_next(&map->table, cursor, @RECEIVED@);\n"
     "@GIVE@    return (@V@ *)value;\n"},

    {ALL, false, "The number of entries.", "size_t $_size(const struct $ *map)",
     "    return map->table.size;\n"},
    {ALL, false, "Makes room for so many entries in all. False, and no change, when out of memory.",
     "bool $_reserve(struct $ *map, size_t entries)",
     "    return $_table_reserve(&map->table, entries);\n"},
    {ALL, false, "Erases every entry, and keeps the room.", "void $_clear(struct $ *map)",
     "@FREE_COPIES@    $_table_clear(&map->table);\n"},

    {ALL, false, "For a map in memory of your own, in place of $_new. False when out of memory.",
     "bool $_init(struct $ *map)",
     "    memset(map, 0, sizeof *map);\n"
     "    return $_table_init(&map->table, @RESERVE@);\n"},
    {ALL, false, "Undoes $_init.", "void $_destroy(struct $ *map)",
     "@FREE_COPIES@    $_table_destroy(&map->table);\n"},
};

static enum key_form keys_of(const struct export *export)
{
    if (export->variant.key_type == KEY_TEXT)
        return export->borrows_keys ? BORROWED : COPIED;
    return export->variant.key_type->kind == KIND_F64 ? DOUBLES : PLAIN;
}

/* NULL if no integer has this size. */
static const char *integer_of(uint64_t size)
{
    static const char *const NAMES[] = {
        [1] = "uint8_t", "uint16_t", [4] = "uint32_t", [8] = "uint64_t"};
    return size < G_N_ELEMENTS(NAMES) ? NAMES[size] : NULL;
}

static void replace_number(GString *text, const char *mark, uint64_t number)
{
    g_autofree char *digits = g_strdup_printf("%" PRIu64, number);
    g_string_replace(text, mark, digits, 0);
}

static char *expand(const struct export *export, const char *template)
{
    const struct key_type *key = export->variant.key_type;
    const uint64_t size = export->variant.value_size;
    GString *text = g_string_new(template);
    for (const struct mark *mark = MARKS; mark < MARKS + G_N_ELEMENTS(MARKS); mark++)
        if (mark->keys & keys_of(export))
            g_string_replace(text, mark->name, mark->text, 0);
    const char *scalar = key->kind == KIND_F64 ? "double" : integer_of(key->size);
    const char *value = integer_of(size) ? integer_of(size) : "void";
    g_string_replace(text, "@K@", key_type_is_compound(key) ? "struct $_key" : scalar, 0);
    g_string_replace(text, "@V@", export->value_type ? "$_value_type" : value, 0);
    g_string_replace(text, "@T@", export->value_type ? export->value_type : "", 0);
    g_string_replace(text, "$", export->prefix, 0);
    replace_number(text, "@SIZE@", size);
    replace_number(text, "@ALIGNMENT@", MIN(size & -size, 8));
    replace_number(text, "@RESERVE@", export->variant.reserve);
    return g_string_free(text, false);
}

void interface_print(GString *out, const struct export *export, const char *text)
{
    g_autofree char *expanded = expand(export, text);
    g_string_append(out, expanded);
}

static void print_signature(GString *out, const struct export *export,
                            const struct function *function, const char *end)
{
    g_autofree char *signature = expand(export, function->signature);
    const bool forced = function->is_operation && export->variant.ops_call == CALL_INLINE;
    c_line(out, 0, "%s %s%s", forced ? "LAB_INLINE" : "static inline", signature, end);
}

void interface_declare(GString *out, const struct export *export)
{
    if (export->value_type)
        interface_print(out, export, VALUE_TYPE);
    interface_print(out, export, "\nstruct $;\nstruct $_iterator;\n");
    if (key_type_is_compound(export->variant.key_type))
        interface_print(
            out, export,
            "struct $_key; /* its members are f0, f1 and so on; padding plays no part */\n");
    if (keys_of(export) == BORROWED)
        interface_print(out, export, "struct $_text;\n");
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
    interface_print(out, export,
                    "\nstruct $ {\n    struct $_table table;\n};\n"
                    "\nstruct $_iterator {\n    struct $_table_iterator at;\n@COPY_FIELD@};\n");
    if (keys_of(export) == COPIED)
        interface_print(out, export, COPY_SUPPORT);
    for (size_t i = 0; i < G_N_ELEMENTS(FUNCTIONS); i++) {
        if (!(FUNCTIONS[i].keys & keys_of(export)))
            continue;
        g_string_append_c(out, '\n');
        print_signature(out, export, &FUNCTIONS[i], "");
        g_string_append(out, "{\n");
        interface_print(out, export, FUNCTIONS[i].body);
        g_string_append(out, "}\n");
    }
}
