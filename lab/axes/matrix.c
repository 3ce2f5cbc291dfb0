#include "lab/axes/matrix.h"

#include "jit/hashes/hash.h"
#include "jit/support/intern.h"
#include "lab/error.h"
#include "lab/libraries/library.h"
#include "life/engines/engine.h"
#include "reports/findings/measuring.h"
#include "reports/results.h"

void matrix_add(struct matrix *matrix, const struct axis *axis, struct axis_value value)
{
    GArray **values = &matrix->lists[axis - axes].values;
    if (!*values)
        *values = g_array_new(false, false, sizeof value);
    g_array_append_vals(*values, &value, 1);
}

/* One for each library. */
static char **usual_peers(void)
{
    g_autoptr(GStrvBuilder) names = g_strv_builder_new();
    for (const struct table_library *const *library = table_libraries; *library; library++)
        if ((*library)->peers->name)
            g_strv_builder_add(names, (*library)->peers->name);
    return g_strv_builder_end(names);
}

/* The values that `all` or `peers` stands for; NULL for any other word. */
static char **group_named(const struct axis *axis, const char *word)
{
    if (axis == AXIS(table) && g_str_equal(word, "peers"))
        return usual_peers();
    if (!g_str_equal(word, "all") || !(axis->all || axis->flag.choices))
        return NULL;
    return axis->all ? parse_list(axis->all) : catalogue_all(axis->flag.choices);
}

bool matrix_parse(struct matrix *matrix, const struct axis *axis, const char *text, GError **error)
{
    g_auto(GStrv) words = parse_list(text);
    matrix->lists[axis - axes].is_all = g_str_equal(text, "all");
    for (char **word = words; *word; word++) {
        g_auto(GStrv) group = group_named(axis, *word);
        for (char **item = group ? group : (char *[]){*word, NULL}; *item; item++) {
            struct axis_value value;
            if (!axis_parse(axis, *item, &value, error))
                return false;
            value.is_optional = group != NULL;
            matrix_add(matrix, axis, value);
        }
    }
    return true;
}

void matrix_add_like(struct matrix *matrix, const struct axis *axis, struct variant like)
{
    matrix_add(matrix, axis, axis_get(axis, &like));
}

void matrix_add_all(struct matrix *matrix, const struct axis *axis)
{
    matrix_parse(matrix, axis, "all", NULL);
}

void matrix_clear(struct matrix *matrix)
{
    for (size_t i = 0; i < axis_count; i++)
        g_clear_pointer(&matrix->lists[i].values, g_array_unref);
}

guint matrix_count(const struct matrix *matrix, const struct axis *axis)
{
    const GArray *values = matrix->lists[axis - axes].values;
    return values ? values->len : 0;
}

bool matrix_varies(const struct matrix *matrix, const struct axis *axis)
{
    for (guint i = 1; i < matrix_count(matrix, axis); i++)
        if (matrix_value(matrix, axis, i).as.number != matrix_value(matrix, axis, 0).as.number)
            return true;
    return false;
}

struct axis_value matrix_value(const struct matrix *matrix, const struct axis *axis, guint index)
{
    return g_array_index(matrix->lists[axis - axes].values, struct axis_value, index);
}

struct product {
    const struct matrix *matrix;
    double size;
    bool has_all;
    GHashTable *uses; /* how often each name has been given */
    GHashTable
        *reasons; /* by a value that was named: why no variant has it, or NULL once one has */
};

/* One combination of values. */
struct combination {
    struct variant variant;
    const struct axis_value *named[MAX_AXES]; /* NULL for a default and under `all` */
    const struct axis *repeats; /* it differs from an earlier one only on this, to no effect */
};

/* Under mod, --rem would change the hash's division as well as a prime capacity's. */
static const struct hash *default_hash(const struct matrix *matrix)
{
    for (guint i = 0; i < matrix_count(matrix, AXIS(capacity)); i++)
        if (matrix_value(matrix, AXIS(capacity), i).as.number == CAPACITY_PRIME)
            return &murmur3_hash;
    return hashes[0];
}

/* Most foreign tables can only be lent their texts, so beside them no table pays for copies. */
static enum text_keys default_text_keys(const struct matrix *matrix)
{
    for (guint i = 0; !matrix->site_owns_texts && i < matrix_count(matrix, AXIS(table)); i++) {
        const struct table *table = matrix_value(matrix, AXIS(table), i).as.row;
        if (table->has_own_slots)
            return TEXT_VIEW;
    }
    return TEXT_COPY;
}

static struct combination combination_at(const struct product *product, uint64_t position)
{
    struct combination combination = {.variant = variant_default()};
    combination.variant.hash = default_hash(product->matrix);
    combination.variant.text_keys = default_text_keys(product->matrix);
    uint64_t stride = (uint64_t)product->size;
    guint indexes[MAX_AXES];
    for (size_t i = 0; i < axis_count; i++) {
        const struct axis_list *list = &product->matrix->lists[i];
        if (!list->values)
            continue;
        stride /= list->values->len;
        indexes[i] = (guint)(position / stride % list->values->len);
        const struct axis_value *value =
            &g_array_index(list->values, struct axis_value, indexes[i]);
        combination.named[i] = value->is_optional ? NULL : value;
        axis_set(&axes[i], &combination.variant, *value);
    }
    g_autoptr(GString) name = g_string_new(NULL);
    for (size_t i = 0; i < axis_count; i++) {
        const struct axis_list *list = &product->matrix->lists[i];
        const enum reach reach = axis_reach(&axes[i], &combination.variant);
        if (!list->values)
            continue;
        if (indexes[i] > 0 && (reach == REACH_ABSENT || (reach == REACH_NOTHING && list->is_all)))
            combination.repeats = &axes[i];
        if (reach != REACH_ABSENT && (list->values->len > 1 || product->size == 1))
            axis_append_name(&axes[i], matrix_value(product->matrix, &axes[i], indexes[i]).text,
                             name);
    }
    combination.variant.name = name->len ? intern_name(name->str) : combination.variant.table->name;
    return combination;
}

static bool is_wanted(const struct matrix *matrix, const struct variant *variant, GError **error)
{
    if (matrix->lists[AXIS(hash) - axes].is_all && !hash_takes(variant->hash, variant->key_type))
        return usage_fail(error, "the hashes that take only integers, since the keys are text");
    const struct engine *engine = settings_of(variant).engine;
    return (engine == engines[0] || engine_check(engine, variant->key_type, error)) &&
           variant_check(variant, error);
}

static const char *unique_name(GHashTable *uses, const char *name)
{
    const guint use = GPOINTER_TO_UINT(g_hash_table_lookup(uses, name)) + 1;
    g_hash_table_insert(uses, (void *)name, GUINT_TO_POINTER(use));
    g_autofree char *numbered = g_strdup_printf("%s (%u)", name, use);
    return use == 1 ? name : intern_name(numbered);
}

static void note_if_left_out(const struct product *product, const struct combination *combination,
                             const GError *reason)
{
    for (size_t i = 0; i < axis_count; i++) {
        void *value = (void *)combination->named[i];
        if (value && !(reason && g_hash_table_contains(product->reasons, value)))
            g_hash_table_insert(product->reasons, value, reason ? g_strdup(reason->message) : NULL);
    }
}

static int has_reason(void *value G_GNUC_UNUSED, void *reason, void *unused G_GNUC_UNUSED)
{
    return reason != NULL;
}

static bool check_seed(const struct matrix *matrix, const GArray *variants, GError **error)
{
    bool is_taken = matrix_count(matrix, AXIS(hash_seed)) == 0;
    for (guint i = 0; i < variants->len; i++) {
        const struct variant *variant = variant_at(variants, i);
        is_taken |= axis_reach(AXIS(hash_seed), variant) != REACH_ABSENT ||
                    (variant->hash->file && !hash_spell_call(variant));
    }
    return is_taken || usage_fail(error, "--hash-seed: none of these hashes takes a seed; leave it "
                                         "out, or give a --hash=FILE:FUNCTION that does");
}

static bool expand(const struct product *product, GArray *variants, struct findings *notes,
                   GError **error)
{
    for (uint64_t position = 0; position < (uint64_t)product->size; position++) {
        struct combination combination = combination_at(product, position);
        g_autoptr(GError) reason = NULL;
        if (combination.repeats) {
            FINDING_ADD(notes, repeats_left_out, combination.repeats->flag.name);
        } else if (is_wanted(product->matrix, &combination.variant, &reason)) {
            combination.variant.name = unique_name(product->uses, combination.variant.name);
            g_array_append_vals(variants, &combination.variant, 1);
        } else if (product->has_all &&
                   (variants->len > 0 || position + 1 < (uint64_t)product->size)) {
            FINDING_ADD(notes, variants_left_out, .reason = reason->message);
        } else {
            return usage_fail(error, "%s", reason->message);
        }
        note_if_left_out(product, &combination, reason);
    }
    const char *unserved = g_hash_table_find(product->reasons, has_reason, NULL);
    return unserved ? usage_fail(error, "%s", unserved)
                    : check_seed(product->matrix, variants, error);
}

GArray *matrix_variants(const struct matrix *matrix, enum default_spec spec, guint most,
                        struct findings *notes, GError **error)
{
    struct matrix whole = *matrix;
    struct product product = {.matrix = &whole, .size = 1};
    for (const struct axis *axis = axes; axis < axes + axis_count; axis++)
        if (axis->follows_spec && matrix_count(matrix, axis) > 0)
            spec = SPEC_JIT_ALONE;
    g_auto(Matrix) presets = {0};
    const ptrdiff_t at = axis_spec() - axes;
    matrix_parse(&presets, axis_spec(), spec == SPEC_BOTH ? "generic,jit" : "jit", NULL);
    if (!whole.lists[at].values)
        whole.lists[at] = presets.lists[at];
    for (const struct axis *axis = axes; axis < axes + axis_count; axis++) {
        product.size *= MAX(matrix_count(&whole, axis), 1);
        for (guint i = 0; i < matrix_count(&whole, axis); i++)
            product.has_all |= matrix_value(&whole, axis, i).is_optional;
    }
    if (product.size > most) {
        g_set_error(error, LAB_ERROR, EXIT_USAGE,
                    "these flags make more than %u variants, the limit for one run; give fewer "
                    "values, or split them over several runs",
                    most);
        return NULL;
    }
    g_autoptr(GHashTable) uses = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) reasons = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    product.uses = uses;
    product.reasons = reasons;
    g_autoptr(Findings) unread = findings_new();
    g_autoptr(GArray) variants = g_array_new(false, false, sizeof(struct variant));
    return expand(&product, variants, notes ? notes : unread, error) ? g_steal_pointer(&variants)
                                                                     : NULL;
}

bool matrix_only_variant(const struct matrix *matrix, const char *excess, struct variant *variant,
                         GError **error)
{
    g_autoptr(GArray) variants = matrix_variants(matrix, SPEC_JIT_ALONE, MAX_VARIANTS, NULL, error);
    if (!variants)
        return false;
    *variant = *variant_at(variants, 0);
    return variants->len == 1 ||
           usage_fail(error, "these flags make %u variants, and %s", variants->len, excess);
}
