/* Prime capacities: their arithmetic against C's, and what --rem may and may not change. */
#include <inttypes.h>

#include "jit/counters.h"
#include "jit/hashes/hash.h"
#include "jit/machine_code/disassembly.h"
#include "jit/support/random.h"
#include "jit/tables/capacity/capacity.h"
#include "jit/tables/table.h"
#include "tests/support/builds.h"
#include "workloads/operation_sequence.h"

static const enum rem SERVED[] = {REM_RECIPROCAL, REM_DIV, REM_LIBDIVIDE, REM_LIMBS};

static struct variant prime_variant(enum rem rem)
{
    struct variant variant = test_variant();
    variant.hash = &murmur3_hash;
    variant.capacity = CAPACITY_PRIME;
    variant.rem = rem;
    return variant;
}

/* Takes a size as the first parameter of the open function. */
static struct capacity capacity_param(const struct generator *generator, const ir_type *layout)
{
    ir_val *groups = ir_param(generator->ir, "groups", IR_U64);
    const struct capacity capacity = {generator, ir_local(generator->ir, "table", layout)};
    prime_capacity.emit_adopt(capacity, groups);
    return capacity;
}

static void emit_arithmetic(struct generator *generator, const void *context G_GNUC_UNUSED)
{
    ir_module *ir = generator->ir;
    ir_type *layout = ir_struct(ir, "table");
    prime_capacity.add_fields(generator, layout);
    IR_BODY (ir_function_new(ir, IR_EXPORTED, IR_U64, "home")) {
        const struct capacity capacity = capacity_param(generator, layout);
        ir_return(ir, prime_capacity.home(capacity, ir_param(ir, "hash", IR_U64)));
    }
    IR_BODY (ir_function_new(ir, IR_EXPORTED, IR_U64, "jump")) {
        const struct capacity capacity = capacity_param(generator, layout);
        ir_val *group = ir_param(ir, "group", IR_U64);
        prime_capacity.emit_jump(capacity, group, ir_param(ir, "step", IR_U64));
        ir_return(ir, group);
    }
    IR_BODY (ir_function_new(ir, IR_EXPORTED, IR_U64, "larger"))
        ir_return(ir, prime_capacity.larger(generator, ir_param(ir, "groups", IR_U64)));
}

struct arithmetic {
    uint64_t (*home)(uint64_t groups, uint64_t hash);
    uint64_t (*jump)(uint64_t groups, uint64_t group, uint64_t step);
    uint64_t (*larger)(uint64_t groups);
};

static struct arithmetic arithmetic_new(enum rem rem)
{
    const struct variant variant = prime_variant(rem);
    const struct library library =
        test_library(&variant, (struct program){emit_arithmetic, NULL}, BUILD_TIMED);
    struct arithmetic made;
    made.home = (__typeof__(made.home))library_function(&library, "home");
    made.jump = (__typeof__(made.jump))library_function(&library, "jump");
    made.larger = (__typeof__(made.larger))library_function(&library, "larger");
    return made;
}

START_TEST(every_rem_gives_the_remainder_by_every_capacity)
{
    const struct arithmetic code = arithmetic_new(SERVED[_i]);
    g_autoptr(GRand) random = seeded_random(1, "hashes");
    for (uint64_t prime = CAPACITY_LEAST_GROUPS; prime > 0; prime = code.larger(prime)) {
        const uint64_t edges[] = {0, prime, UINT64_C(1) << 32, UINT64_C(1) << 63,
                                  UINT64_MAX / prime * prime};
        for (size_t i = 0; i < 2000; i++) {
            const uint64_t any = random_word(random) >> i % 64;
            const uint64_t around[] = {edges[i % G_N_ELEMENTS(edges)], any, any / prime * prime};
            for (uint64_t j = 0; j < 9; j++) {
                const uint64_t hash = around[j / 3] + j % 3 - 1;
                if (code.home(prime, hash) != hash % prime)
                    ck_abort_msg("%" PRIu64 " %% %" PRIu64, hash, prime);
            }
        }
    }
}

static bool is_prime(uint64_t number)
{
    uint64_t factor = 2;
    while (factor * factor <= number && number % factor != 0)
        factor++;
    return factor * factor > number;
}

static uint64_t groups_reached(const struct arithmetic *code, uint64_t groups)
{
    g_autofree bool *seen = g_new0(bool, groups);
    uint64_t reached = 0, group = groups - 1;
    for (uint64_t step = 0; step < groups; step++) {
        reached += !seen[group];
        seen[group] = true;
        group = code->jump(groups, group, step);
    }
    return reached;
}

START_TEST(capacities_are_primes_that_end_and_whose_every_group_is_probed)
{
    const struct arithmetic code = arithmetic_new(REM_DIV);
    uint64_t last = 0;
    for (uint64_t prime = CAPACITY_LEAST_GROUPS; prime > 0; prime = code.larger(prime)) {
        ck_assert(is_prime(prime) && (prime == 2 || prime % 4 == 3));
        ck_assert_uint_eq(prime_capacity.at_least(last + 1), prime);
        if (prime < 300000)
            ck_assert_uint_eq(groups_reached(&code, prime), prime);
        last = prime;
    }
    ck_assert_uint_gt(last, UINT64_C(1) << 36);
    ck_assert_uint_eq(prime_capacity.at_least(last + 1), 0);
}

START_TEST(the_other_methods_are_refused_with_a_remedy)
{
    const struct variant variant =
        prime_variant((enum rem[]){REM_CONST, REM_LIMBS_SHORT, REM_KARATSUBA}[_i]);
    g_autoptr(GError) error = NULL;
    ck_assert(!variant_check(&variant, &error));
    assert_contains(error->message, "; use --rem=");
}

/* Of a random mix of operations, on a table that grows meanwhile. */
static uint64_t probes_of(const struct variant *variant)
{
    const struct library library =
        test_library(variant, (struct program){sequence_emit, NULL}, BUILD_COUNTING);
    g_autoptr(GRand) random = seeded_random(1, "operations");
    struct sequence sequence = sequence_new(variant->key_type);
    for (uint32_t i = 0; i < 20000; i++)
        sequence_add(&sequence, (enum operation)(i % 4), &(uint64_t){random_below(random, 5000)});
    struct attempt attempt = {.library = &library};
    ck_assert(sequence_start(&attempt, NULL) && sequence_play(&attempt, &sequence, NULL));
    sequence_stop(&attempt);
    sequence_clear(&sequence);
    return library.counters[COUNTER_PROBES];
}

START_TEST(rem_changes_the_division_and_not_the_probes)
{
    const enum rem others[] = {REM_RECIPROCAL, REM_LIBDIVIDE, REM_LIMBS};
    uint64_t probes[2];
    for (size_t i = 0; i < 2; i++) {
        struct variant variant =
            prime_variant(i ? others[(size_t)_i % G_N_ELEMENTS(others)] : REM_DIV);
        variant.table = tables[_i];
        struct build build =
            test_build(&variant, (struct program){sequence_emit, NULL}, BUILD_TIMED);
        g_autoptr(Disassembly) code = disassemble(&build, NULL);
        build_clear(&build);
        ck_assert_int_eq(code->counts[INSTRUCTION_DIVISION] > 0, variant.rem == REM_DIV);
        probes[i] = probes_of(&variant);
    }
    ck_assert_uint_ge(probes[0], 20000);
    ck_assert_uint_eq(probes[0], probes[1]);
}

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, every_rem_gives_the_remainder_by_every_capacity, 0,
                        G_N_ELEMENTS(SERVED));
    tcase_add_test(tests, capacities_are_primes_that_end_and_whose_every_group_is_probed);
    tcase_add_loop_test(tests, the_other_methods_are_refused_with_a_remedy, 0, 3);
    add_sampled_loop_test(tests, rem_changes_the_division_and_not_the_probes, count_of(tables), 3);
}
