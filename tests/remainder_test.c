/* Every --rem method against C's own %, signed and unsigned. */
#include <inttypes.h>

#include "jit/hashes/hash.h"
#include "jit/hashes/remainder.h"
#include "jit/support/random.h"
#include "tests/support/builds.h"

#define POWER(n) (UINT64_C(1) << (n))

enum { RANDOM_MODULI = 24 };

static const uint64_t EDGE_MODULI[] = {
    1,
    2,
    3,
    7,
    14,
    1024,
    641,
    DEFAULT_MODULUS,
    POWER(31) - 1,
    POWER(31),
    POWER(31) + 1,
    POWER(32) - 1,
    POWER(32),
    POWER(32) + 1,
    POWER(62),
    POWER(62) + 1,
    INT64_MAX,
    POWER(63),
    POWER(63) + 1,
    UINT64_MAX - 58,
    UINT64_MAX,
};
enum { MODULI = G_N_ELEMENTS(EDGE_MODULI) + RANDOM_MODULI };

static const uint64_t EDGE_KEYS[] = {
    0,
    1,
    UINT64_MAX,
    POWER(63),
    INT64_MAX,
    POWER(63) + 1,
    POWER(32),
    UINT32_MAX,
    /* Where the published variants go wrong: without the lowest product, and past their range. */
    3246105105149198335,
    0x8786d51232abb96c,
};

struct method {
    enum rem rem;
    bool is_signed;
    uint64_t moduli[MODULI];
};

static bool serves(const struct method *method, uint64_t modulus)
{
    return (!method->is_signed || modulus <= INT64_MAX) &&
           remainder_check(method->rem, modulus, method->is_signed, NULL);
}

static void emit(struct generator *generator, const void *context)
{
    const struct method *method = context;
    ir_module *ir = generator->ir;
    const ir_type *type = method->is_signed ? IR_I64 : IR_U64;
    for (size_t i = 0; i < MODULI; i++)
        if (serves(method, method->moduli[i]))
            IR_BODY (ir_function_new(ir, IR_EXPORTED, type, ir_format(ir, "remainder%zu", i)))
                ir_return(
                    ir, remainder_emit(method->rem, ir_param(ir, "key", type), method->moduli[i]));
}

static void check_key(const struct method *method, any_function *function, uint64_t modulus,
                      uint64_t key)
{
    const bool right = method->is_signed ? ((int64_t(*)(int64_t))function)((int64_t)key) ==
                                               (int64_t)key % (int64_t)modulus
                                         : ((uint64_t(*)(uint64_t))function)(key) == key % modulus;
    if (!right)
        ck_abort_msg("%s, signed %d: %" PRIu64 " %% %" PRIu64, rem_choices[method->rem].name,
                     method->is_signed, key, modulus);
}

static void check_around(const struct method *method, any_function *function, uint64_t modulus,
                         uint64_t key)
{
    const uint64_t centres[] = {key, key - key % modulus, -(key - key % modulus)};
    for (size_t i = 0; i < G_N_ELEMENTS(centres); i++)
        for (uint64_t step = 0; step < 3; step++)
            check_key(method, function, modulus, centres[i] + step - 1);
}

START_TEST(equals_the_operator)
{
    g_autoptr(GRand) random = seeded_random(1, "moduli");
    struct method method = {.rem = (enum rem)(_i / 2), .is_signed = _i % 2};
    for (size_t i = 0; i < MODULI; i++)
        method.moduli[i] = i < G_N_ELEMENTS(EDGE_MODULI)
                               ? EDGE_MODULI[i]
                               : (random_word(random) >> random_below(random, 60)) + 1;
    const struct variant variant = test_variant();
    const struct library library =
        test_library(&variant, (struct program){emit, &method}, BUILD_TIMED);

    const bool may_refuse = method.rem == REM_LIMBS_SHORT || method.rem == REM_KARATSUBA;
    for (size_t i = 0; i < MODULI; i++) {
        const uint64_t modulus = method.moduli[i];
        ck_assert(may_refuse || remainder_check(method.rem, modulus, method.is_signed, NULL));
        if (!serves(&method, modulus))
            continue;
        g_autofree char *name = g_strdup_printf("remainder%zu", i);
        any_function *function = library_function(&library, name);
        for (size_t j = 0; j < G_N_ELEMENTS(EDGE_KEYS); j++)
            check_around(&method, function, modulus, EDGE_KEYS[j]);
        for (uint32_t j = 0; j < 4000; j++)
            check_around(&method, function, modulus, random_word(random) >> (j % 2 ? j % 64 : 0));
    }
}

START_TEST(the_short_methods_serve_the_published_case_and_explain_a_refusal)
{
    g_autoptr(GError) error = NULL;
    ck_assert(remainder_check(REM_LIMBS_SHORT, DEFAULT_MODULUS, true, NULL));
    ck_assert(remainder_check(REM_KARATSUBA, DEFAULT_MODULUS, true, NULL));
    ck_assert(!remainder_check(REM_KARATSUBA, 7, false, &error));
    assert_contains(error->message, "carries");
}

START_TEST(finds_the_smallest_exact_reciprocal)
{
    const struct reciprocal reciprocal = remainder_reciprocal(DEFAULT_MODULUS, false);
    ck_assert_uint_eq(reciprocal.multiplier, 0x9127c08cb1892c2b);
    ck_assert_uint_eq(reciprocal.shift, 93);
    ck_assert(remainder_reciprocal(7, false).is_wide);
}

START_TEST(mod_signed_widens_with_its_modulus_and_then_refuses)
{
    struct variant variant = test_variant();
    variant.hash = hash_named("mod-signed");
    variant.modulus = POWER(31);
    ck_assert_uint_eq(hash_expected(&variant, &(uint64_t){UINT64_MAX}), UINT32_MAX);
    variant.modulus++;
    ck_assert_uint_eq(hash_expected(&variant, &(uint64_t){UINT64_MAX}), UINT64_MAX);
    variant.modulus = POWER(63);
    ck_assert(!variant_check(&variant, NULL));
}

void add_tests(TCase *tests)
{
    add_sampled_loop_test(tests, equals_the_operator, 2 * (REM_KARATSUBA + 1), 3);
    tcase_add_test(tests, the_short_methods_serve_the_published_case_and_explain_a_refusal);
    tcase_add_test(tests, finds_the_smallest_exact_reciprocal);
    tcase_add_test(tests, mod_signed_widens_with_its_modulus_and_then_refuses);
}
