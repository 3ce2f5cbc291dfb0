/* GCC undoes a division or a call whenever it can, so each axis is checked in the timed code. */
#include "jit/hashes/hash.h"
#include "jit/machine_code/disassembly.h"
#include "jit/tables/table.h"
#include "life/world.h"
#include "tests/support/builds.h"
#include "workloads/operation_sequence.h"

static void emit_life(struct generator *generator, const void *context G_GNUC_UNUSED)
{
    world_emit(generator, settings_of(generator->variant).engine, CONWAY_RULE);
}

static struct disassembly *code_of(const struct variant *variant,
                                   void (*emit)(struct generator *, const void *))
{
    struct build build = test_build(variant, (struct program){emit, NULL}, BUILD_TIMED);
    struct disassembly *code = disassemble(&build, NULL);
    build_clear(&build);
    return code;
}

static bool is_added_by_sanitizer(const char *callee G_GNUC_UNUSED)
{
#ifdef LAB_SANITIZE
    return g_str_has_prefix(callee, "__asan") || g_str_equal(callee, "memset");
#else
    return false;
#endif
}

static uint32_t direct_calls(const struct disassembly *code, const char *callee)
{
    uint32_t calls = 0;
    for (guint i = 0; i < code->instructions->len; i++) {
        const struct instruction *each = &g_array_index(code->instructions, struct instruction, i);
        calls += each->kind == INSTRUCTION_DIRECT_CALL && each->refers_to &&
                 g_pattern_match_simple(callee, each->refers_to) &&
                 !is_added_by_sanitizer(each->refers_to);
    }
    return calls;
}

static bool reaches(const struct disassembly *code, const char *function)
{
    for (guint i = 0; i < code->instructions->len; i++)
        if (g_pattern_match_simple(
                function, g_array_index(code->instructions, struct instruction, i).function))
            return true;
    return false;
}

START_TEST(only_div_divides)
{
    struct variant variant = test_variant();
    variant.hash = hash_named(_i % 2 ? "mod" : "mod-signed");
    variant.rem = (enum rem)(_i / 2);
    variant.modulus = variant_check(&variant, NULL) ? DEFAULT_MODULUS : 1000003;
    while (!variant_check(&variant, NULL))
        variant.modulus += 2;
    g_autoptr(Disassembly) code = code_of(&variant, hash_workload.emit);
    ck_assert_int_eq(code->counts[INSTRUCTION_DIVISION] > 0, variant.rem == REM_DIV);
    ck_assert_int_eq(code->counts[INSTRUCTION_WIDE_MULTIPLICATION] > 0,
                     variant.rem != REM_DIV && variant.rem < REM_LIMBS);
}

START_TEST(div_divides_even_by_a_power_of_two_behind_a_call)
{
    struct variant variant = test_variant();
    variant.rem = REM_DIV;
    variant.modulus = 1024;
    variant.hash_call = (enum call)_i;
    g_autoptr(Disassembly) code = code_of(&variant, sequence_emit);
    ck_assert_uint_gt(code->counts[INSTRUCTION_DIVISION], 0);
}

START_TEST(each_call_axis_moves_its_own_function_alone)
{
    static const char *const functions[] = {"hash_key", "keys_equal", "*_find"};
    const size_t axis = (size_t)_i / 3 % 3;
    const enum call call = (enum call)(_i % 3);
    struct variant variant = test_variant();
    *(enum call *[]){&variant.hash_call, &variant.eq_call, &variant.ops_call}[axis] = call;
    g_autoptr(Disassembly) code = code_of(&variant, _i < 9 ? sequence_emit : emit_life);

    for (size_t i = 0; i < G_N_ELEMENTS(functions); i++) {
        ck_assert_int_eq(reaches(code, functions[i]), i == axis && call != CALL_INLINE);
        ck_assert_int_eq(direct_calls(code, functions[i]) > 0, i == axis && call == CALL_DIRECT);
    }
    ck_assert_int_eq(code->counts[INSTRUCTION_INDIRECT_CALL] > 0, call == CALL_POINTER);
    ck_assert_int_eq(direct_calls(code, "*") > 0, call == CALL_DIRECT);
    ck_assert_uint_eq(code->counts[INSTRUCTION_DIVISION], 0);
}

static void emit_equality(struct generator *generator, const void *context G_GNUC_UNUSED)
{
    ir_module *ir = generator->ir;
    IR_BODY (ir_function_new(ir, IR_EXPORTED, IR_BOOL, RUN_SYMBOL)) {
        ir_val *keys = ir_param(ir, "keys", ir_pointer(ir, generator->key));
        ir_return(ir, ir_call(generator->equal, ir_at(keys, 0), ir_at(keys, 1)));
    }
}

static const struct {
    const char *type;
    uint32_t loads; /* of each key */
} EQUALITIES[] = {{"u32", 1}, {"u32+u32", 1}, {"u8+u16+u8+u64", 2}, {"bytes7", 2}, {"bytes21", 3}};

START_TEST(equality_is_memcmp_or_as_few_loads_as_can_be)
{
    struct variant variant = test_variant();
    variant.key_type = key_type_named(EQUALITIES[_i / 2].type, NULL);
    variant.eq = (enum equality)(_i % 2);
    g_autoptr(Disassembly) code = code_of(&variant, emit_equality);
    ck_assert_uint_eq(direct_calls(code, "*"), variant.eq == EQ_BYTES);
    ck_assert_uint_eq(direct_calls(code, "memcmp*"), variant.eq == EQ_BYTES);
#ifndef LAB_SANITIZE
    uint32_t loads = 0;
    for (guint i = 0; i < code->instructions->len; i++)
        loads +=
            strstr(g_array_index(code->instructions, struct instruction, i).text, "[rdi") != NULL;
    ck_assert(variant.eq == EQ_BYTES || loads == 2 * EQUALITIES[_i / 2].loads);
#endif
}

START_TEST(the_tables_obey_the_equality_axis)
{
    struct variant variant = test_variant();
    variant.table = &bucket_table; /* which has a comparison of its own */
    variant.key_type = key_type_named("u32+u32", NULL);
    variant.eq = (enum equality)_i;
    g_autoptr(Disassembly) code = code_of(&variant, emit_life);
    ck_assert_int_eq(direct_calls(code, "memcmp*") > 0, variant.eq == EQ_BYTES);
}

START_TEST(counts_hashes_as_often_under_a_constant_as_under_a_division)
{
    /* Two gets and a find to list changes; get, put, put; get, put, remove, remove. */
    enum { OPERATIONS = 10, BACKWARD_SHIFTS = 2 };
    struct variant variant = test_variant();
    variant.rem = (const enum rem[]){REM_DIV, REM_RECIPROCAL, REM_CONST}[_i];
    g_autoptr(Disassembly) code = code_of(&variant, emit_life);
    ck_assert_uint_eq(code->counts[INSTRUCTION_DIVISION] +
                          code->counts[INSTRUCTION_WIDE_MULTIPLICATION],
                      OPERATIONS + BACKWARD_SHIFTS);
}

static uint32_t multiplications_in_hash_kernel(const struct hash *hash, enum call call)
{
    struct variant variant = test_variant();
    variant.hash = hash;
    variant.hash_call = call;
    g_autoptr(Disassembly) code = code_of(&variant, hash_workload.emit);
    return code->counts[INSTRUCTION_MULTIPLICATION] + code->counts[INSTRUCTION_WIDE_MULTIPLICATION];
}

/* GCC would turn a sum of products with one factor into one product of a sum. */
START_TEST(the_hash_kernel_computes_every_inlined_hash_in_full)
{
    ck_assert_uint_eq(multiplications_in_hash_kernel(hashes[_i], CALL_INLINE),
                      HASHES_PER_ITERATION *
                          multiplications_in_hash_kernel(hashes[_i], CALL_DIRECT));
}

START_TEST(the_four_builds_start_at_the_four_offsets)
{
    const struct variant variant = test_variant();
    struct build builds[ALIGNMENTS], *all[ALIGNMENTS];
    for (uint32_t i = 0; i < ALIGNMENTS; i++) {
        builds[i] =
            (struct build){.variant = &variant, .program.emit = hash_workload.emit, .alignment = i};
        all[i] = &builds[i];
    }
    compile_builds(all, ALIGNMENTS, test_folder(), NULL, NULL);
    for (uint32_t i = 0; i < ALIGNMENTS; i++) {
        struct library library;
        ck_assert(library_open(&library, builds[i].path, 0, NULL));
        ck_assert_uint_eq((uintptr_t)library.run % 64, (uint64_t)i * ALIGNMENT_STEP);
        build_clear(&builds[i]);
    }
}

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, equality_is_memcmp_or_as_few_loads_as_can_be, 0,
                        2 * G_N_ELEMENTS(EQUALITIES));
    tcase_add_loop_test(tests, the_tables_obey_the_equality_axis, 0, 2);
    tcase_add_loop_test(tests, only_div_divides, 0, 2 * (REM_KARATSUBA + 1));
    tcase_add_loop_test(tests, div_divides_even_by_a_power_of_two_behind_a_call, 0, 3);
    add_sampled_loop_test(tests, each_call_axis_moves_its_own_function_alone, 18, 5);
    tcase_add_loop_test(tests, counts_hashes_as_often_under_a_constant_as_under_a_division, 0, 3);
    add_sampled_loop_test(tests, the_hash_kernel_computes_every_inlined_hash_in_full,
                          count_of(hashes), 3);
    tcase_add_test(tests, the_four_builds_start_at_the_four_offsets);
}
