/* lab inspect, and the listings that reports carry. */
#include "jit/hashes/hash.h"
#include "jit/ir/c/c.h"
#include "jit/tables/table.h"
#include "life/engines/engine.h"
#include "reports/writing/terminal.h"
#include "tests/support/builds.h"
#include "tests/support/compilers.h"
#include "tests/support/process.h"
#include "workloads/workload.h"

static struct job *small_job(const struct workload *workload)
{
    g_autoptr(Pattern) pattern = pattern_builtin("acorn");
    g_autoptr(Keys) keys = keys_new(KEYS_COUNTS, KEY_INTEGER, pattern, 100, 1, NULL);
    const struct inputs inputs = {
        .seed = 1, .pattern = pattern, .generations = 300, .keys = keys, .operations = 5000};
    return job_new(workload, &inputs, NULL);
}

static uint64_t digest_of(const struct job *job, const struct library *library)
{
    struct attempt attempt = {.job = job, .library = library};
    ck_assert(attempt_start(&attempt, NULL) && job->workload->run(&attempt, NULL));
    attempt_conclude(&attempt);
    attempt_stop(&attempt);
    return attempt.digest;
}

/* Covers each table and each engine. The next test has the compilers read every pair. */
START_TEST(the_c_of_every_table_and_engine_gives_the_digest_of_the_jit)
{
    struct variant variant = test_variant();
    variant_specialise(&variant, _i % 2);
    use_table(&variant, tables[_i % count_of(tables)]);
    variant.settings = SETTINGS(.engine = engines[_i % count_of(engines)]);
    g_auto(Process) shown =
        run_lab("inspect", "--show=c", "--table", variant.table->name, "--engine",
                settings_of(&variant).engine->name, "--spec", _i % 2 ? "jit" : "generic");
    ck_assert_int_eq(shown.exit_code, 0);
    g_autoptr(Job) job = small_job(&life_workload);
    const struct library jit = test_library(&variant, job_program(job), BUILD_TIMED);
    for (int i = 0; i < COMPILERS; i++) {
        const struct library c = test_load_c(compilers[i], "-std=c99 -Og", shown.out);
        ck_assert_uint_eq(digest_of(job, &c), digest_of(job, &jit));
    }
}

static void add_module(GString *source, const struct variant *variant, const struct job *job)
{
    g_autoptr(Generator) generator =
        build_generate(&(struct build){.variant = variant, .program = job_program(job)});
    const struct c_options options = {.prefix = ir_format(generator->ir, "m%zu", source->len)};
    const struct c_text code = c_print(generator->ir, &options);
    g_string_append_printf(source, "%s%s", code.preamble, code.definitions);
}

START_TEST(no_pair_of_table_and_engine_and_no_axis_draws_a_warning)
{
    const struct workload *const kernels[] = {&hash_workload, &latency_workload, &table_workload,
                                              &pipeline_workload};
    g_autoptr(GString) source = g_string_new(NULL);
    g_autoptr(Job) life = small_job(&life_workload);
    for (int i = 0; i < MAX(count_of(tables) * count_of(engines), covering_variants()); i++) {
        struct variant variant = covering_variant(i % covering_variants());
        use_table(&variant, tables[i % count_of(tables)]);
        variant.settings = SETTINGS(.engine = engines[i / count_of(tables) % count_of(engines)],
                                    .stages = i / 4 % 2 ? STAGES_STAGED : STAGES_FUSED);
        g_autoptr(Job) kernel = small_job(kernels[i % 4]);
        add_module(source, &variant, life);
        add_module(source, &variant, kernel);
    }
    g_autofree char *path = test_file("all.c", source->str);
    g_free(test_compile(compilers[_i], "-std=c99 -Wshadow -fsyntax-only", path));
}

static bool has_line(const char *text, const char *pattern)
{
    return g_regex_match_simple(pattern, text, G_REGEX_MULTILINE, 0);
}

#define assert_line(text, pattern) \
    ck_assert_msg(has_line(text, pattern), "no line is like '%s' in: %.3000s", pattern, text)

/* 2^93 / 946840871 is 0x9127C08CB1892C2A and a fraction. */
START_TEST(two_variants_stand_side_by_side_with_their_arithmetic_marked)
{
    g_auto(Process) shown = run_lab("inspect", "--show=asm", "--rem=div,reciprocal", "--gens=10");
    assert_line(shown.out, "^div, .* \\| reciprocal, ");
    assert_line(shown.out, "^; divisions +[1-9].* \\| ; divisions +0$");
    assert_line(shown.out, "^    div \\w+ +; <- division ");
    assert_line(shown.out, " ; multiplier +0x9127C08CB1892C2B$");
    assert_line(shown.out, " ; shift +93$");
    assert_line(shown.out, " mov \\w+, 0x9127C08CB1892C2B +; <- the multiplier$");
    assert_line(shown.out, " mulx? .*; <- wide multiplication$");
    assert_line(shown.out, " shr \\w+, 0x1D +; <- the shift, less 64$");
}

/* 2^67 / 7 needs 65 bits. */
START_TEST(a_reciprocal_that_gcc_chose_is_read_from_the_code)
{
    g_auto(Process) shown =
        run_lab("inspect", "--show=asm", "--rem=const", "--modulus=7", "--gens=10");
    assert_line(shown.out, "^; multiplier +2\\^64 \\+ 0x2492492492492493$");
    assert_line(shown.out, "^; shift +67$");
}

START_TEST(calls_are_marked_and_named)
{
    g_auto(Process) shown = run_lab("inspect", "--show=asm", "--on=table", "--key-type=text",
                                    "--hash-call=pointer", "--eq-call=direct", "--gens=10");
    assert_line(shown.out, "call keys_equal +; <- direct call$");
    assert_line(shown.out, "call \\w+ +; <- indirect call$");
    assert_line(shown.out, "call XXH3_64bits +; <- direct call$");
    assert_line(shown.out, "call map_grow_and_add +; <- cold call, not counted$");
    assert_line(shown.out, "^hash_key:$");
    ck_assert(!has_line(shown.out, "^map_grow_and_add:$"));
}

START_TEST(columns_keep_shared_lines_level_and_fold_long_ones)
{
    g_autoptr(GString) out = g_string_new(NULL);
    side_by_side(
        (struct terminal){out, false}, (struct listing){"é\033", "same\ngone\nkept\nmov a\n"},
        (struct listing){"b", "same\nkept\nnew\nmov 0123456789012345678901234567890123456\n"}, 43);
    ck_assert_str_eq(out->str, "é?    | b\n"
                               "\n"
                               "same    same\n"
                               "gone  <\n"
                               "kept    kept\n"
                               "      > new\n"
                               "mov a | mov 0123456789012345678901234567890\n"
                               "      | 123456\n");
}

START_TEST(results_carry_the_timed_path_of_the_first_few_variants)
{
    json_t *run = lab_json("micro", "--once", "--rem=div,reciprocal,const,limbs,libdivide",
                           "--gens=10", "--ops=100");
    assert_contains(text_at(run, "results.0.listing.asm"), "<- division");
    assert_contains(text_at(run, "results.0.listing.c"), "key % divisor");
    assert_contains(text_at(run, "results.3.listing.asm"), "the multiplier's high half");
    ck_assert_ptr_null(json_at(run, "results.4.listing.c"));
    json_decref(run);
}

void add_tests(TCase *tests)
{
    add_sampled_loop_test(tests, the_c_of_every_table_and_engine_gives_the_digest_of_the_jit,
                          MAX(count_of(tables), count_of(engines)), 3);
    tcase_add_loop_test(tests, no_pair_of_table_and_engine_and_no_axis_draws_a_warning, 0,
                        COMPILERS);
    tcase_add_test(tests, two_variants_stand_side_by_side_with_their_arithmetic_marked);
    tcase_add_test(tests, a_reciprocal_that_gcc_chose_is_read_from_the_code);
    tcase_add_test(tests, calls_are_marked_and_named);
    tcase_add_test(tests, columns_keep_shared_lines_level_and_fold_long_ones);
    tcase_add_test(tests, results_carry_the_timed_path_of_the_first_few_variants);
}
