/* The functions that users call, as thin C around the generated table. */
#include "lab/export/placeholders.h"

#include "jit/ir/c/c.h"

static const char VALUE_TYPE[] =
    "\ntypedef @T@ $_value_type;\n"
    "typedef char $_value_type_must_have_the_size_given_by_value_size_@SIZE@\n"
    "    [sizeof($_value_type) == @SIZE@ ? 1 : -1];\n"
    "typedef char $_value_type_must_need_an_alignment_of_at_most_@ALIGNMENT@\n"
    "    [__alignof__($_value_type) <= @ALIGNMENT@ ? 1 : -1];\n"
    "void $_add_needs_a_value_type_that_is_an_integer(void);\n";

static const struct function {
    enum kind kinds;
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
    {ALL, true,
     "The key's value, which is all zeros if the key is new. NULL when out of memory.@KEEPING@",
     "@V@ *$_upsert(struct $ *map, @KEY@)",
     "@CONVERT@    return (@V@ *)$_table_upsert(&map->table, @CONVERTED@);\n"},
    {ALL, true, "False if the key was absent.", "bool $_erase(struct $ *map, @KEY@)",
     "@CONVERT@    return $_table_erase(&map->table, @CONVERTED@);\n"},
    {ALL, true, "Whether the key is present.", "bool $_contains(struct $ *map, @KEY@)",
     "    return $_find(map, @PASS_KEY@) != NULL;\n"},
    {ALL, true, "1 if the key is new, 0 if it was present, -1 when out of memory.",
     "int $_insert(struct $ *map, @KEY@)",
     "    size_t before = $_size(map);\n"
     "    return $_upsert(map, @PASS_KEY@) != NULL ? $_size(map) != before : -1;\n"},

    {ALL | IF_NUMBERS, true, "Stores the value. False when out of memory.",
     "bool $_put(struct $ *map, @KEY@, @V@ value)",
     "    @N@ number;\n"
     "    memcpy(&number, &value, sizeof number);\n"
     "@CONVERT@    return $_table_put(&map->table, @CONVERTED@, number);\n"},
    {ALL | IF_NUMBERS, true,
     "Adds to the key's value, which starts at 0 and wraps around, and gives the sum in `total` "
     "unless that is NULL. False when out of memory.",
     "bool $_add(struct $ *map, @KEY@, @V@ amount, @V@ *total)",
     "@INTEGER_CHECK@    @N@ number, sum = 0;\n"
     "    memcpy(&number, &amount, sizeof number);\n"
     "@CONVERT@    bool added = $_table_add(&map->table, @CONVERTED@, number, &sum);\n"
     "    if (added && total != NULL)\n"
     "        memcpy(total, &sum, sizeof sum);\n"
     "    return added;\n"},
    {ALL, false, "What $_find gives for each key, with prefetching.@ARRAYS@",
     "void $_find_many(struct $ *map, @KEYS@, size_t count, @V@ **results)",
     "@FENCE@    $_table_find_many(&map->table, @CONVERTED_KEYS@, count, (@N@ "
     "**)results);\n@FENCE@"},
    {ALL | IF_NUMBERS, false,
     "$_add for each key in turn, with prefetching. `results` takes the totals, or is NULL. False, "
     "with nothing added, when out of memory.@ARRAYS@",
     "bool $_add_many(struct $ *map, @KEYS@, size_t count, @V@ amount, @V@ *results)",
     "@INTEGER_CHECK@    @N@ number;\n"
     "    memcpy(&number, &amount, sizeof number);\n"
     "@FENCE@    bool added = $_table_add_many(&map->table, @CONVERTED_KEYS@, count, number,\n"
     "            (@N@ *)results);\n"
     "@FENCE@    return added;\n"},

    {ALL, true, "An iterator before the first entry.", "struct $_iterator $_begin(struct $ *map)",
     "    struct $_iterator iterator;\n"
     "    $_table_begin(&map->table, &iterator.at);\n"
     "    return iterator;\n"},
    {ALL, true,
     "The next entry's value and key, or NULL at the end. Meanwhile add nothing, and erase only "
     "with $_erase_at.",
     "@V@ *$_advance(struct $ *map, struct $_iterator *iterator, @KEY_OUT@)",
     "@RECEIVE@    void *value = $_table_advance(&map->table, &iterator->at, @RECEIVED@);\n"
     "@GIVE@    return (@V@ *)value;\n"},
    {ALL, true, "Erases the entry that $_advance has just given.",
     "void $_erase_at(struct $ *map, struct $_iterator *iterator)",
     "    $_table_erase_at(&map->table, &iterator->at);\n"},

    {ALL, false, "The number of entries.", "size_t $_size(const struct $ *map)",
     "    return map->table.size;\n"},
    {ALL, false, "Makes room for so many entries in all. False, and no change, when out of memory.",
     "bool $_reserve(struct $ *map, size_t entries)",
     "    return $_table_reserve(&map->table, entries);\n"},
    {ALL, false, "Erases every entry, and keeps the room.", "void $_clear(struct $ *map)",
     "    $_table_clear(&map->table);\n"},

    {ALL, false, "For a map in memory of your own, in place of $_new. False when out of memory.",
     "bool $_init(struct $ *map)",
     "    memset(map, 0, sizeof *map);\n"
     "    return $_table_init(&map->table, @RESERVE@);\n"},
    {ALL, false, "Undoes $_init.", "void $_destroy(struct $ *map)",
     "    $_table_destroy(&map->table);\n"},
};

static void print_signature(GString *out, const struct export *export,
                            const struct function *function, const char *end)
{
    g_autofree char *signature = placeholders_expand(export, function->signature);
    const bool forced = function->is_operation && export->variant.ops_call == CALL_INLINE;
    c_line(out, 0, "%s %s%s", forced ? "LAB_INLINE" : "static inline", signature, end);
}

void interface_declare(GString *out, const struct export *export)
{
    if (export->value_type)
        placeholders_print(out, export, VALUE_TYPE);
    placeholders_print(out, export, "\nstruct $;\nstruct $_iterator;\n");
    if (key_type_is_compound(export->variant.key_type))
        placeholders_print(
            out, export,
            "struct $_key; /* its members are f0, f1 and so on; padding plays no part */\n");
    for (size_t i = 0; i < G_N_ELEMENTS(FUNCTIONS); i++) {
        if (!export_is_of(FUNCTIONS[i].kinds, export))
            continue;
        g_autofree char *purpose = placeholders_expand(export, FUNCTIONS[i].purpose);
        g_string_append_c(out, '\n');
        c_comment(out, 0, purpose);
        print_signature(out, export, &FUNCTIONS[i], ";");
    }
}

void interface_define(GString *out, const struct export *export)
{
    placeholders_print(out, export,
                       "\nstruct $ {\n    struct $_table table;\n};\n"
                       "\nstruct $_iterator {\n    struct $_table_iterator at;\n};\n");

    for (size_t i = 0; i < G_N_ELEMENTS(FUNCTIONS); i++) {
        if (!export_is_of(FUNCTIONS[i].kinds, export))
            continue;
        g_string_append_c(out, '\n');
        print_signature(out, export, &FUNCTIONS[i], "");
        g_string_append(out, "{\n");
        placeholders_print(out, export, FUNCTIONS[i].body);
        g_string_append(out, "}\n");
    }
}
