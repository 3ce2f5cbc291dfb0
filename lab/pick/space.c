/* The variants that `lab pick` chooses among: each pair of hash and index, in each shape of table.
 */
#include "lab/pick/pick.h"

#include "jit/hashes/hash.h"
#include "lab/error.h"

enum { HASH, INDEX, TABLE, LOAD, MAX_CANDIDATES = 20000 };

/* Their hashes and loads come first, so that a search that is cut short has tried them. */
static const struct variant LIKELY[] = {{.hash = &xxh3_hash, .load = 0.5},
                                        {.hash = &fib_hash, .load = 0.75},
                                        {.hash = &crc32c_hash, .load = 0.875},
                                        {.hash = &murmur3_hash, .load = 0.875}};

const struct axis *searched_axis(size_t index)
{
    return (const struct axis *[SEARCHED_AXES]){AXIS(hash), AXIS(index), AXIS(table),
                                                AXIS(load)}[index];
}

/* The count of values, if it is not among them. */
static guint position_of(const struct matrix *matrix, const struct axis *axis,
                         struct axis_value value)
{
    guint position = 0;
    while (position < matrix_count(matrix, axis) &&
           matrix_value(matrix, axis, position).as.number != value.as.number)
        position++;
    return position;
}

static void add_once(struct matrix *matrix, const struct axis *axis, struct axis_value value)
{
    if (position_of(matrix, axis, value) == matrix_count(matrix, axis))
        matrix_add(matrix, axis, value);
}

static void list_values(struct matrix *searched, const struct matrix *given, size_t which)
{
    const struct axis *axis = searched_axis(which);
    g_auto(Matrix) all = {0};
    matrix_add_all(&all, axis);
    const struct matrix *from = matrix_count(given, axis) > 0 ? given : &all;
    const bool is_all = searched->lists[axis - axes].is_all = from->lists[axis - axes].is_all;
    for (size_t i = 0; (which == HASH || which == LOAD) && i < G_N_ELEMENTS(LIKELY); i++) {
        const guint position = position_of(from, axis, axis_get(axis, &LIKELY[i]));
        if (position < matrix_count(from, axis))
            add_once(searched, axis, matrix_value(from, axis, position));
    }
    for (guint i = 0; i < matrix_count(from, axis); i++)
        if (!is_all || matrix_value(from, axis, i).as.row != &null_hash)
            add_once(searched, axis, matrix_value(from, axis, i));
}

static struct candidate *candidate_new(const struct matrix *searched, const struct variant *variant)
{
    static const size_t NAMED[] = {HASH, TABLE, INDEX, LOAD};
    g_autoptr(GString) name = g_string_new(NULL);
    guint at[SEARCHED_AXES];
    for (size_t i = 0; i < SEARCHED_AXES; i++) {
        const struct axis *axis = searched_axis(NAMED[i]);
        at[NAMED[i]] = position_of(searched, axis, axis_get(axis, variant));
        if (axis_reach(axis, variant) != REACH_ABSENT)
            axis_append_name(axis, matrix_value(searched, axis, at[NAMED[i]]).text, name);
    }
    struct candidate *candidate = g_new(struct candidate, 1);
    *candidate = (struct candidate){
        .variant = *variant,
        .pair = at[INDEX] * matrix_count(searched, AXIS(hash)) + at[HASH],
        .shape = at[LOAD] * matrix_count(searched, AXIS(table)) + at[TABLE],
    };
    candidate->variant.name = g_intern_string(name->str);
    return candidate;
}

static int by_pair_and_shape(const void *left, const void *right)
{
    const struct candidate *a = *(struct candidate *const *)left,
                           *b = *(struct candidate *const *)right;
    return a->pair != b->pair ? (int)a->pair - (int)b->pair : (int)a->shape - (int)b->shape;
}

bool space_make(struct space *space, const struct matrix *given, GError **error)
{
    *space = (struct space){g_ptr_array_new_with_free_func((GDestroyNotify)candidate_free), 0, 0};
    g_auto(Matrix) searched = {0};
    for (size_t i = 0; i < SEARCHED_AXES; i++)
        list_values(&searched, given, i);
    space->pairs = matrix_count(&searched, AXIS(hash)) * matrix_count(&searched, AXIS(index));
    space->shapes = matrix_count(&searched, AXIS(table)) * matrix_count(&searched, AXIS(load));
    for (const struct axis *axis = axes; axis < axes + axis_count; axis++) {
        if (matrix_count(&searched, axis) > 0 || matrix_count(given, axis) == 0)
            continue;
        if (matrix_count(given, axis) > 1)
            return usage_fail(error,
                              "pick searches --hash, --index, --table and --load; give each other "
                              "axis one value, or compare them with `lab compare`");
        matrix_add(&searched, axis, matrix_value(given, axis, 0));
    }
    g_autoptr(GArray) variants =
        matrix_variants(&searched, SPEC_JIT_ALONE, MAX_CANDIDATES, NULL, error);
    for (guint i = 0; variants && i < variants->len; i++)
        g_ptr_array_add(space->candidates, candidate_new(&searched, variant_at(variants, i)));
    g_ptr_array_sort(space->candidates, by_pair_and_shape);
    return variants != NULL;
}

void space_clear(struct space *space)
{
    g_clear_pointer(&space->candidates, g_ptr_array_unref);
}

void candidate_free(struct candidate *candidate)
{
    build_clear(&candidate->build);
    g_free(candidate->problem);
    g_free(candidate);
}

static bool belongs_in_export(const struct axis *axis, const struct matrix *given)
{
    for (size_t i = 0; i < SEARCHED_AXES; i++)
        if (axis == searched_axis(i))
            return true;
    return axis_belongs_in(axis, &table_workload) && matrix_count(given, axis) > 0;
}

char *candidate_export_command(const struct candidate *candidate, const struct matrix *given)
{
    if (variant_has_user_code(&candidate->variant))
        return NULL;
    GString *command = g_string_new("lab export");
    for (const struct axis *axis = axes; axis < axes + axis_count; axis++) {
        const char *value = axis_text(axis, &candidate->variant);
        if (value && belongs_in_export(axis, given))
            g_string_append_printf(command, " --%s=%s", axis->flag.name, value);
    }
    return g_string_free(command, false);
}
