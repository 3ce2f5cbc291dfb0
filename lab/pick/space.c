#include "lab/pick/space.h"

#include "lab/error.h"
#include "lab/options/matrix.h"
#include "reports/results.h"

enum { HASH, INDEX, TABLE, LOAD, SEARCHED, MAX_CANDIDATES = 20000 };
static const enum axis AXES[SEARCHED] = {AXIS_HASH, AXIS_INDEX, AXIS_TABLE, AXIS_LOAD};

/* These come first, so that a search that is cut short has tried them. */
static const char *const LIKELY[SEARCHED][5] = {
    [HASH] = {"xxh3", "fib", "crc32c", "murmur3"},
    [LOAD] = {"0.5", "0.75", "0.875"},
};

struct values {
    GPtrArray *lists[SEARCHED];
    GHashTable *refusals; /* by a value that the user named: why no variant with it is possible */
};

static void values_clear(struct values *values)
{
    for (size_t i = 0; i < SEARCHED; i++)
        g_clear_pointer(&values->lists[i], g_ptr_array_unref);
    g_clear_pointer(&values->refusals, g_hash_table_unref);
}
typedef struct values Values;
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Values, values_clear)

static bool add_once(GPtrArray *list, const char *value)
{
    if (g_ptr_array_find_with_equal_func(list, value, g_str_equal, NULL))
        return false;
    g_ptr_array_add(list, g_strdup(value));
    return true;
}

static void read_values(struct values *values, const struct arguments *arguments, size_t which)
{
    const char *flag = axis_name(AXES[which]);
    const bool is_all = g_str_equal(arguments_text(arguments, flag, "all"), "all");
    g_auto(GStrv) given = is_all ? axis_all(AXES[which]) : arguments_list(arguments, flag, NULL);
    GPtrArray *list = values->lists[which] = g_ptr_array_new_with_free_func(g_free);
    for (const char *const *likely = LIKELY[which]; *likely; likely++)
        if (g_strv_contains((const char *const *)given, *likely))
            add_once(list, *likely);
    for (char **value = given; *value; value++)
        if (!is_all || !g_str_equal(*value, "null"))
            add_once(list, *value);
    for (guint i = 0; !is_all && i < list->len; i++)
        g_hash_table_insert(values->refusals, list->pdata[i], NULL);
}

/* The variant that the axes which are not searched describe. */
static bool read_base(const struct arguments *arguments, struct variant *base, GError **error)
{
    g_autoptr(GHashTable) fixed = g_hash_table_new(g_str_hash, g_str_equal);
    for (enum axis axis = 0; axis < AXIS_COUNT; axis++) {
        const char *value = arguments_text(arguments, axis_name(axis), NULL);
        if (value)
            g_hash_table_insert(fixed, (char *)axis_name(axis), (char *)value);
    }
    for (size_t i = 0; i < SEARCHED; i++)
        g_hash_table_remove(fixed, axis_name(AXES[i]));
    g_autoptr(GPtrArray) notes = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GArray) variants =
        matrix_new(&(struct arguments){.values = fixed}, "jit", notes, error);
    if (!variants)
        return false;
    *base = g_array_index(variants, struct named_variant, 0).variant;
    return variants->len == 1 ||
           usage_fail(error, "pick searches --hash, --index, --table and --load; give each other "
                             "axis one value, or compare them with `lab compare`");
}

static char *name_of(const struct variant *variant, char *const *chosen)
{
    if (!axis_reaches(AXIS_INDEX, variant))
        return text_new("%s %s", chosen[HASH], chosen[TABLE]);
    return text_new("%s %s index=%s load=%s", chosen[HASH], chosen[TABLE], chosen[INDEX],
                    chosen[LOAD]);
}

static bool add_candidate(struct space *space, struct values *values, struct variant variant,
                          uint32_t position, GError **error)
{
    char *chosen[SEARCHED];
    const uint32_t pair = position / space->shapes, shape = position % space->shapes;
    const guint hashes = values->lists[HASH]->len, tables = values->lists[TABLE]->len;
    const uint32_t places[SEARCHED] = {pair % hashes, pair / hashes, shape % tables,
                                       shape / tables};
    for (size_t i = 0; i < SEARCHED; i++) {
        chosen[i] = values->lists[i]->pdata[places[i]];
        if (!axis_set(AXES[i], &variant, chosen[i], error))
            return false;
    }
    for (size_t i = 0; i < SEARCHED; i++)
        if (places[i] > 0 && !axis_reaches(AXES[i], &variant))
            return true; /* the same as an earlier one */
    g_autoptr(GError) reason = NULL;
    const bool is_possible = variant_check(&variant, &reason);
    for (size_t i = 0; i < SEARCHED; i++) {
        if (is_possible)
            g_hash_table_remove(values->refusals, chosen[i]);
        else if (g_hash_table_contains(values->refusals, chosen[i]))
            g_hash_table_insert(values->refusals, chosen[i], g_strdup(reason->message));
    }
    if (!is_possible)
        return true;
    struct candidate *candidate = g_new(struct candidate, 1);
    *candidate = (struct candidate){
        .name = name_of(&variant, chosen), .variant = variant, .pair = pair, .shape = shape};
    g_ptr_array_add(space->candidates, candidate);
    return true;
}

bool space_make(struct space *space, const struct arguments *arguments, GError **error)
{
    *space = (struct space){g_ptr_array_new_with_free_func((GDestroyNotify)candidate_free), 0, 0};
    struct variant base;
    if (!read_base(arguments, &base, error))
        return false;
    g_auto(Values) values = {.refusals = g_hash_table_new_full(NULL, NULL, NULL, g_free)};
    double size = 1;
    for (size_t i = 0; i < SEARCHED; i++) {
        read_values(&values, arguments, i);
        size *= values.lists[i]->len;
    }
    if (size > MAX_CANDIDATES)
        return usage_fail(error,
                          "these flags make more than %d variants, the limit for one search; give "
                          "fewer values",
                          MAX_CANDIDATES);
    space->pairs = values.lists[HASH]->len * values.lists[INDEX]->len;
    space->shapes = values.lists[TABLE]->len * values.lists[LOAD]->len;
    for (uint32_t position = 0; position < space->pairs * space->shapes; position++)
        if (!add_candidate(space, &values, base, position, error))
            return false;
    g_autoptr(GList) reasons = g_hash_table_get_values(values.refusals);
    for (const GList *reason = reasons; reason; reason = reason->next)
        if (reason->data)
            return usage_fail(error, "%s", (const char *)reason->data);
    return true;
}

void space_clear(struct space *space)
{
    g_clear_pointer(&space->candidates, g_ptr_array_unref);
}

void candidate_free(struct candidate *candidate)
{
    build_clear(&candidate->build);
    g_free(candidate->name);
    g_free(candidate->problem);
    g_free(candidate);
}

static bool belongs_in_export(enum axis axis, const struct arguments *arguments)
{
    for (size_t i = 0; i < SEARCHED; i++)
        if (axis == AXES[i])
            return true;
    return axis != AXIS_ENGINE && axis != AXIS_STAGES && arguments_has(arguments, axis_name(axis));
}

char *candidate_export_command(const struct candidate *candidate, const struct arguments *arguments)
{
    if (variant_has_user_code(&candidate->variant))
        return NULL;
    GString *command = g_string_new("lab export");
    for (enum axis axis = 0; axis < AXIS_COUNT; axis++) {
        g_autofree char *value = axis_get(axis, &candidate->variant);
        if (value && belongs_in_export(axis, arguments))
            g_string_append_printf(command, " --%s=%s", axis_name(axis), value);
    }
    return g_string_free(command, false);
}
