#include "tests/support/builds.h"

#include "jit/hashes/hash.h"
#include "jit/tables/table.h"
#include "life/engines/engine.h"

struct variant test_variant(void)
{
    struct variant variant = variant_default();
    return variant;
}

static int choices_in(const struct choice *choices)
{
    int count = 0;
    while (choices[count].name)
        count++;
    return count;
}

int covering_variants(void)
{
    return count_of(hashes) + choices_in(rem_choices);
}

struct variant covering_variant(int number)
{
    static const double loads[] = {0, 0.25, 0.98, 0.875};
    const int rem = number - count_of(hashes);
    struct variant variant = test_variant();
    variant.hash = rem < 0 ? hashes[number] : hash_named("mod-signed");
    variant.rem = rem < 0 ? REM_RECIPROCAL : (enum rem)rem;
    variant.index = (enum index)(number % choices_in(index_choices));
    variant.hash_call = (enum call)(number % 3);
    variant.eq_call = number % 2 ? CALL_INLINE : (enum call)(number / 2 % 3);
    variant.ops_call = (enum call)(number / 3 % 3);
    variant.load = loads[number % 4];
    variant.growth = (enum growth)(number / 2 % 2);
    variant.pages = (enum pages)(number / 5 % 2);
    if (number % 4 == 1 && variant.rem <= REM_LIBDIVIDE)
        variant.capacity = CAPACITY_PRIME;
    variant.reserve = number % 7 == 3 ? 3000 : 0;
    if ((number + number / 3) % 3 == 2) /* in step with none of the calls */
        variant.isa = ISA_BASELINE;
    return variant;
}

void use_table(struct variant *variant, const struct table *table)
{
    variant->table = table;
    if (table == &chained_table)
        variant->growth = GROWTH_COPY;
}

enum { TRAITS = 7, MANY_VALUED_TRAITS = 2 };

/* Counts the variant's pairs of traits that are not in `met`, and adds them if it is to be kept. */
static int new_pairs(const struct variant *variant, GHashTable *met, bool keep)
{
    const char *const calls[] = {"inlined", "called", "called"};
    const char *const traits[TRAITS] = {variant->table->name,
                                        settings_of(variant).engine->name,
                                        isa_choices[variant->isa].name,
                                        calls[variant->hash_call],
                                        calls[variant->eq_call],
                                        calls[variant->ops_call],
                                        variant->key_type == KEY_INTEGER ? "words" : "others"};
    int count = 0;
    for (int second = MANY_VALUED_TRAITS; second < TRAITS; second++) {
        for (int first = 0; first < second; first++) {
            g_autofree char *pair =
                g_strdup_printf("%d %s %d %s", first, traits[first], second, traits[second]);
            count += !g_hash_table_contains(met, pair);
            if (keep)
                g_hash_table_add(met, g_steal_pointer(&pair));
        }
    }
    return count;
}

void add_pairwise_loop_test(TCase *tests, const TTest *test, int cases,
                            struct variant (*variant_of)(int), bool all)
{
    if (all) {
        tcase_add_loop_test(tests, test, 0, cases);
        return;
    }
    g_autoptr(GHashTable) met = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (;;) {
        int best = 0, most = 0;
        for (int i = 0; i < cases; i++) {
            const struct variant variant = variant_of(i);
            const int count = new_pairs(&variant, met, false);
            best = count > most ? i : best;
            most = MAX(most, count);
        }
        if (most == 0)
            return;
        const struct variant chosen = variant_of(best);
        new_pairs(&chosen, met, true);
        tcase_add_loop_test(tests, test, best, best + 1);
    }
}

struct build test_build(const struct variant *variant, struct program program, enum build_kind kind)
{
    g_autoptr(GError) error = NULL;
    variant_check(variant, &error);
    assert_no_error(error);
    struct build build = {.variant = variant, .program = program, .kind = kind};
    compile_builds((struct build *[]){&build}, 1, test_folder(), NULL, NULL);
    ck_assert_msg(!build.problem, "%.2000s", build.problem);
    return build;
}

struct library test_library(const struct variant *variant, struct program program,
                            enum build_kind kind)
{
    g_autoptr(GError) error = NULL;
    struct build build = test_build(variant, program, kind);
    struct library library;
    library_open(&library, build.path, 0, &error);
    assert_no_error(error);
    build_clear(&build);
    return library;
}
