#include "lab/options/matrix.h"

#include "jit/hashes/hash.h"
#include "jit/tables/table.h"
#include "lab/error.h"
#include "life/engines/engine.h"
#include "reports/results.h"

struct matrix {
    char **values[AXIS_COUNT]; /* NULL where the default stands */
    bool is_all[AXIS_COUNT];
    bool any_all;
    uint64_t size;
};

static void matrix_clear(struct matrix *matrix)
{
    for (size_t i = 0; i < AXIS_COUNT; i++)
        g_strfreev(matrix->values[i]);
}
typedef struct matrix Matrix;
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Matrix, matrix_clear)

static guint choices_on(const struct matrix *matrix, enum axis axis)
{
    return matrix->values[axis] ? g_strv_length(matrix->values[axis]) : 1;
}

static bool read_axes(struct matrix *matrix, const struct arguments *arguments,
                      const char *default_spec, GError **error)
{
    for (enum axis axis = AXIS_SPEC + 1; axis < AXIS_COUNT; axis++)
        if (arguments_has(arguments, axis_name(axis)))
            default_spec = "jit";
    matrix->size = 1;
    for (enum axis axis = 0; axis < AXIS_COUNT; axis++) {
        const char *text =
            arguments_text(arguments, axis_name(axis), axis == AXIS_SPEC ? default_spec : NULL);
        if (!text)
            continue;
        matrix->values[axis] = g_str_equal(text, "all") ? axis_all(axis) : NULL;
        matrix->is_all[axis] = matrix->values[axis] != NULL;
        matrix->any_all |= matrix->is_all[axis];
        if (!matrix->values[axis])
            matrix->values[axis] = arguments_list(arguments, axis_name(axis), text);
        if (axis == AXIS_KEY_TYPE && choices_on(matrix, axis) > 1)
            return usage_fail(error,
                              "--key-type: '%s' is more than one type, and all variants "
                              "run on the same keys; give integer or text",
                              text);
        matrix->size *= choices_on(matrix, axis);
        if (matrix->size > MAX_VARIANTS)
            return usage_fail(error,
                              "these flags make more than %d variants, the limit for one run; give "
                              "fewer values, or split them over several runs",
                              MAX_VARIANTS);
    }
    return true;
}

static void name_axis(GString *name, enum axis axis, const char *value)
{
    if (name->len > 0)
        g_string_append_c(name, ' ');
    if (!axis_names_itself(axis))
        g_string_append_printf(name, "%s=", axis_name(axis));
    g_string_append(name, value);
}

/* `is_repeat` is set if the variant differs from an earlier one only where no axis reaches it. */
static bool variant_at(const struct matrix *matrix, uint64_t position, struct variant *variant,
                       GString *name, bool *is_repeat, GError **error)
{
    *variant = variant_default();
    variant->engine = engines[0];
    uint64_t stride = matrix->size;
    for (enum axis axis = 0; axis < AXIS_COUNT; axis++) {
        if (!matrix->values[axis])
            continue;
        stride /= choices_on(matrix, axis);
        const uint64_t choice = position / stride % choices_on(matrix, axis);
        const char *value = matrix->values[axis][choice];
        if (!axis_set(axis, variant, value, error))
            return false;
        if (!axis_reaches(axis, variant))
            *is_repeat |= choice > 0;
        else if (choices_on(matrix, axis) > 1 || matrix->size == 1)
            name_axis(name, axis, value);
    }
    if (name->len == 0)
        g_string_append(name, variant->table->name);
    return true;
}

static bool is_wanted(const struct matrix *matrix, const struct variant *variant, GError **error)
{
    if (matrix->is_all[AXIS_REM] && variant->rem != REM_RECIPROCAL &&
        !hash_takes_remainder(variant->hash))
        return usage_fail(error, "%s takes no remainder, so one --rem stands for all",
                          variant->hash->name);
    if (matrix->is_all[AXIS_HASH] && !hash_takes(variant->hash, variant->key_type))
        return usage_fail(error, "the hashes that take only integers, since the keys are text");
    return variant_check(variant, error);
}

static char *unique_name(GHashTable *uses, const char *name)
{
    const guint use = GPOINTER_TO_UINT(g_hash_table_lookup(uses, name)) + 1;
    g_hash_table_replace(uses, g_strdup(name), GUINT_TO_POINTER(use));
    return use == 1 ? g_strdup(name) : g_strdup_printf("%s (%u)", name, use);
}

static void clear_variant(void *named)
{
    g_free(((struct named_variant *)named)->name);
}

/* Remembers for each value that was given by name why it was left out, or NULL once it is in. */
static void note_fate(GHashTable *reasons, const struct matrix *matrix, uint64_t position,
                      const GError *reason)
{
    for (enum axis axis = AXIS_COUNT; axis-- > 0; position /= choices_on(matrix, axis)) {
        char *value =
            matrix->values[axis] ? matrix->values[axis][position % choices_on(matrix, axis)] : NULL;
        if (value && !matrix->is_all[axis] && !(reason && g_hash_table_contains(reasons, value)))
            g_hash_table_insert(reasons, value, reason ? g_strdup(reason->message) : NULL);
    }
}

static int has_reason(void *value G_GNUC_UNUSED, void *reason, void *unused G_GNUC_UNUSED)
{
    return reason != NULL;
}

GArray *matrix_new(const struct arguments *arguments, const char *default_spec, GPtrArray *notes,
                   GError **error)
{
    g_auto(Matrix) matrix = {0};
    if (!read_axes(&matrix, arguments, default_spec, error))
        return NULL;
    g_autoptr(GArray) variants = g_array_new(false, false, sizeof(struct named_variant));
    g_array_set_clear_func(variants, clear_variant);
    g_autoptr(GHashTable) uses = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GHashTable) reasons = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    for (uint64_t position = 0; position < matrix.size; position++) {
        struct named_variant named;
        g_autoptr(GString) name = g_string_new(NULL);
        g_autoptr(GError) reason = NULL;
        bool is_repeat = false;
        if (!variant_at(&matrix, position, &named.variant, name, &is_repeat, error))
            return NULL;
        if (is_repeat) {
            sentences_add_once(
                notes,
                "Left out: repeats of your own table, which --index and --load do not reach.");
        } else if (is_wanted(&matrix, &named.variant, &reason)) {
            named.name = unique_name(uses, name->str);
            g_array_append_vals(variants, &named, 1);
        } else if (matrix.any_all && (variants->len > 0 || position + 1 < matrix.size)) {
            sentences_add_once(notes, "Left out: %s.", reason->message);
        } else {
            g_set_error_literal(error, LAB_ERROR, EXIT_USAGE, reason->message);
            return NULL;
        }
        note_fate(reasons, &matrix, position, reason);
    }
    const char *unserved = g_hash_table_find(reasons, has_reason, NULL);
    if (unserved)
        g_set_error_literal(error, LAB_ERROR, EXIT_USAGE, unserved);
    return unserved ? NULL : g_steal_pointer(&variants);
}
