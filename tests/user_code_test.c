/* A user's hash and table: inlined on equal terms, checked first, and unable to harm the rest. */
#include "jit/foreign/user/user.h"
#include "jit/machine_code/disassembly.h"
#include "lab/axes/axes.h"
#include "lab/measure/check_user_code.h"
#include "tests/support/builds.h"
#include "tests/support/process.h"

#define EXAMPLES LAB_SOURCE_DIR "/docs/examples/"
#define HEADERS "#include <stdint.h>\n#include <stdlib.h>\n"
#define QUICK "--spec=jit", "--once", "--ops=1000", "--gens=20"

static struct variant variant_with(const struct key_type *type, const char *hash, const char *table)
{
    g_autoptr(GError) error = NULL;
    struct variant variant = test_variant();
    variant.key_type = type;
    struct axis_value of_hash, of_table;
    ck_assert(axis_parse(AXIS(hash), hash, &of_hash, &error) &&
              axis_parse(AXIS(table), table, &of_table, &error));
    axis_set(AXIS(hash), &variant, of_hash);
    axis_set(AXIS(table), &variant, of_table);
    return variant;
}

#ifndef LAB_SANITIZE /* whose checks are calls */
static struct disassembly *code_of(const struct variant *variant, const struct workload *workload,
                                   uint32_t alignment)
{
    struct build build = {
        .variant = variant, .program = {workload->emit, NULL}, .alignment = alignment};
    compile_builds((struct build *[]){&build}, 1, test_folder(), NULL, NULL);
    ck_assert_msg(!build.problem, "%.2000s", build.problem);
    struct disassembly *code = disassemble(&build, NULL);
    build_clear(&build);
    return code;
}

static uint32_t calls_in(const struct disassembly *code)
{
    return code->counts[INSTRUCTION_DIRECT_CALL] + code->counts[INSTRUCTION_INDIRECT_CALL];
}

START_TEST(murmur3_from_a_file_compiles_like_the_built_in_one)
{
    struct variant own = variant_with(KEY_INTEGER, EXAMPLES "hash.c:finalise", "linear");
    struct variant built_in = variant_with(KEY_INTEGER, "murmur3", "linear");
    own.hash_call = built_in.hash_call = (enum call)_i;
    g_autoptr(Disassembly) ours = code_of(&built_in, &hash_workload, 1);
    g_autoptr(Disassembly) theirs = code_of(&own, &hash_workload, 1);
    ck_assert_mem_eq(theirs->counts, ours->counts, sizeof ours->counts);
    ck_assert_int_eq(calls_in(theirs) == 0, own.hash_call == CALL_INLINE);
    ck_assert_uint_eq(g_array_index(theirs->instructions, struct instruction, 0).address % 64,
                      ALIGNMENT_STEP);
}

START_TEST(a_table_is_inlined_with_the_hash_and_equality_as_the_axes_say)
{
    struct variant variant =
        variant_with(KEY_INTEGER, EXAMPLES "hash.c:finalise", EXAMPLES "khash.c");
    variant.eq_call = _i ? CALL_POINTER : CALL_INLINE;
    g_autoptr(Disassembly) code = code_of(&variant, &table_workload, 0);
    ck_assert_uint_eq(code->counts[INSTRUCTION_DIRECT_CALL], 0);
    ck_assert_int_eq(calls_in(code) > 0, _i);
}
#endif

/* NULL if the variant passes. */
static char *fault_of(struct variant variant, bool *hides_memory)
{
    g_autoptr(GError) error = NULL;
    g_auto(UserCheck) check = {0};
    check_user_code(&check, &variant, &(struct job){0}, test_folder(), &error);
    if (hides_memory)
        *hides_memory = check.hides_memory;
    return error ? g_strdup(error->message) : NULL;
}

static const struct {
    const struct key_type *type;
    const char *source, *cause;
} BAD_HASHES[] = {
    {KEY_INTEGER, "uint64_t f(uint64_t k) { return k +; }", "bad.c:3:36: error: expected"},
    {KEY_INTEGER, "uint64_t g(void); uint64_t f(uint64_t k) { return g(); }",
     "undefined symbol: g"},
    {KEY_INTEGER, "uint64_t f(uint64_t k) { if (!~k) abort(); return k; }", "it crashed"},
    {KEY_INTEGER, "void _exit(int); uint64_t f(uint64_t k) { _exit(0); }", "it called exit"},
    {KEY_INTEGER, "int pause(void); uint64_t f(uint64_t k) { return pause(); }", "it hangs"},
    {KEY_INTEGER, "uint64_t f(uint64_t k) { static int n; return k + n++; }", "different hashes"},
#ifdef LAB_SANITIZE
    {KEY_TEXT, "uint64_t f(const char *s, size_t n) { return s[n]; }", "heap-buffer-overflow"},
#else
    {KEY_TEXT, "uint64_t f(const char *s, size_t n) { return s[n]; }", "different hashes"},
#endif
};

START_TEST(a_bad_hash_fails_with_its_cause)
{
    g_autofree char *source = g_strconcat(HEADERS, BAD_HASHES[_i].source, NULL);
    g_autofree char *path = test_file("bad.c", source);
    g_autofree char *name = g_strconcat(path, ":f", NULL);
    g_autofree char *fault = fault_of(variant_with(BAD_HASHES[_i].type, name, "linear"), NULL);
    ck_assert_ptr_nonnull(fault);
    assert_contains(fault, BAD_HASHES[_i].cause);
}

static char *altered_table(const char *from, const char *to)
{
    g_autofree char *example = NULL;
    ck_assert(g_file_get_contents(EXAMPLES "table.c", &example, NULL, NULL));
    g_autoptr(GString) source = g_string_new(example);
    ck_assert_uint_gt(g_string_replace(source, from, to, 0), 0);
    return test_file("table.c", source->str);
}

static const struct {
    const struct key_type *type;
    const char *from, *to, *cause;
} BAD_TABLES[] = {
    {KEY_INTEGER, "return slot->is_used ?", "return slot->key && slot->is_used ?",
     "lab_table_find of the key 0 missed"},
    {KEY_INTEGER, "table->size--;", "", "lab_table_size gave"},
    {KEY_INTEGER, "*cursor <= table->mask", "*cursor <= table->mask / 2", "lab_table_next gave"},
    {KEY_INTEGER, ".key = key,", ".key = key, .value = slot->value,", "a value other than 0"},
    {KEY_TEXT, "!lab_equal(table->slots[at].key, key)", "table->slots[at].key != key", "missed"},
};

START_TEST(a_bad_table_fails_against_the_model)
{
    g_autofree char *path = altered_table(BAD_TABLES[_i].from, BAD_TABLES[_i].to);
    g_autofree char *fault = fault_of(variant_with(BAD_TABLES[_i].type, "crc32c", path), NULL);
    ck_assert_ptr_nonnull(fault);
    assert_contains(fault, BAD_TABLES[_i].cause);
}

START_TEST(one_file_may_hold_both_a_hash_and_a_table)
{
    g_autofree char *path = altered_table(
        "struct slot {", "static uint64_t triple(uint64_t k) { return 3 * k; }\nstruct slot {");
    g_autofree char *hash = g_strconcat(path, ":triple", NULL);
    g_autofree char *fault = fault_of(variant_with(KEY_INTEGER, hash, path), NULL);
    ck_assert_msg(!fault, "%s", fault);
}

START_TEST(only_measured_figures_are_reported)
{
    g_autofree char *path = altered_table(
        "struct slot {", "#include <stdlib.h>\n#define lab_calloc calloc\n#define lab_free free\n"
                         "struct slot {");
    g_autofree char *flag = g_strconcat("--table=", path, NULL);
    json_t *hidden = lab_json("micro", "--kernel=table", flag, QUICK);
    ck_assert_str_eq(text_at(hidden, "results.0.status"), "ok");
    ck_assert_ptr_null(json_at(hidden, "results.0.counters.table_bytes"));
    json_decref(hidden);

    json_t *counted =
        lab_json("quality", "--hash=fib", ("--table=" EXAMPLES "table.c"), "--gens=20");
    ck_assert_double_gt(number_at(counted, "results.0.counters.table_bytes"), 0);
    ck_assert_ptr_null(json_at(counted, "results.0.counters.probes"));
    ck_assert_ptr_null(json_at(counted, "results.0.counters.hash_calls"));
    ck_assert_ptr_null(json_at(counted, "results.0.axes.load"));
    json_decref(counted);
}

START_TEST(a_table_gives_the_results_of_a_built_in_one)
{
    json_t *run = _i ? lab_json("life", ("--table=linear," EXAMPLES "table.cc"), "--engine=bulk",
                                "--spec=jit", "--once", "--gens=100")
                     : lab_json("micro", "--kernel=table", "--key-type=text", "--eq-call=pointer",
                                ("--table=linear," EXAMPLES "khash.c"), QUICK);
    ck_assert_str_eq(text_at(run, "results.1.status"), "ok");
    ck_assert_str_eq(text_at(run, "results.1.digest"), text_at(run, "results.0.digest"));
    json_decref(run);
}

/* So large a table is filled once, and one aligned copy frees what another has allocated. */
START_TEST(a_large_table_may_free_memory_between_its_copies)
{
    g_autofree char *path =
        altered_table("table->size--;",
                      "table->size--; const size_t bytes = (mask + 1) * sizeof *slots;"
                      "if (table->size > 200000 && key % 64 == 0) {"
                      "    void *aside = __builtin_memcpy(__builtin_malloc(bytes), slots, bytes);"
                      "    lab_free(slots);"
                      "    lab_free(lab_calloc(1, 1));"
                      "    table->slots = __builtin_memcpy(lab_calloc(1, bytes), aside, bytes);"
                      "    __builtin_free(aside);"
                      "}");
    g_autofree char *flag = g_strconcat("--table=", path, NULL);
    json_t *run = lab_json("micro", "--kernel=table", flag, "--spec=jit", "--keys=random",
                           "--size=262144", "--mix=0:0:1:1", "--ops=400", "--rounds=1");
    ck_assert_str_eq(text_at(run, "results.0.status"), "ok");
    json_decref(run);
}

/* Through the exception that its allocator throws. */
START_TEST(a_cxx_table_is_held_to_the_memory_limit)
{
    g_auto(Process) lab = run_lab("micro", "--kernel=table", ("--table=" EXAMPLES "table.cc"),
                                  "--max-memory=10000", "--size=1000", QUICK);
    ck_assert_int_eq(lab.exit_code, 1);
    assert_contains(lab.err, "raise --max-memory");
}

/* Static, with a helper and a main, under one name in both files, and at an awkward path. */
START_TEST(two_files_compete_and_a_third_fails_alone)
{
    g_autofree char *old =
        test_file("-a b:c.c", HEADERS "uint64_t mix(uint64_t k) { return k; }\n"
                                      "static uint64_t f(uint64_t k) { return mix(k); }\n"
                                      "int main(void) { return (int)f(1); }");
    g_autofree char *new = test_file("h.c", HEADERS "uint64_t f(uint64_t k) { return 2 * k; }");
    g_autofree char *bad = test_file("h.c", HEADERS "uint64_t f(uint64_t k) { abort(); }");
    g_autofree char *flag = g_strdup_printf("--hash=%s:f,%s:f,%s:f", old, bad, new);
    g_auto(Process) lab =
        run_lab("micro", flag, "--spec=jit", "--once", "--ops=4", "--keys=single", "--format=json");
    ck_assert_int_eq(lab.exit_code, 1);
    json_t *run = json_loads(lab.out, 0, NULL);
    ck_assert_str_eq(text_at(run, "results.0.digest"), "0000084dfffffb64");
    ck_assert_str_eq(text_at(run, "results.1.status"), "failed");
    ck_assert_str_eq(text_at(run, "results.2.digest"), "0000109bfffff6c8");
    json_decref(run);
}

START_TEST(a_hash_that_changes_late_is_caught_by_its_digest)
{
    g_autofree char *path = test_file(
        "h.c", HEADERS "uint64_t f(uint64_t k) { static int n; return k + (n++ > 9999); }");
    g_autofree char *flag = g_strdup_printf("--hash=%s:f," EXAMPLES "hash.c:finalise", path);
    g_auto(Process) lab =
        run_lab("micro", flag, "--spec=jit", "--ops=4096", "--rounds=1", "--format=json");
    ck_assert_int_eq(lab.exit_code, 1);
    json_t *run = json_loads(lab.out, 0, NULL);
    assert_contains(text_at(run, "results.0.problem"), "different hashes");
    ck_assert_str_eq(text_at(run, "results.1.status"), "ok");
    json_decref(run);
}

START_TEST(a_name_that_is_no_usable_file_is_refused)
{
    static const char *const rows[][2] = {
        {"--hash=" EXAMPLES "hash.c", "FILE.c:FUNCTION"},
        {"--hash=" EXAMPLES "hash.c:f()", "FILE.c:FUNCTION"},
        {"--hash=absent.c:f", "'absent.c': No such file"},
        {"--table=" EXAMPLES, "not an ordinary file"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(rows); i++) {
        g_auto(Process) lab = run_lab("micro", rows[i][0]);
        ck_assert_int_ne(lab.exit_code, 0);
        assert_contains(lab.err, rows[i][1]);
    }
}

void add_tests(TCase *tests)
{
#ifndef LAB_SANITIZE
    tcase_add_loop_test(tests, murmur3_from_a_file_compiles_like_the_built_in_one, 0, 3);
    tcase_add_loop_test(tests, a_table_is_inlined_with_the_hash_and_equality_as_the_axes_say, 0, 2);
#endif
    tcase_add_loop_test(tests, a_bad_hash_fails_with_its_cause, 0, G_N_ELEMENTS(BAD_HASHES));
    tcase_add_loop_test(tests, a_bad_table_fails_against_the_model, 0, G_N_ELEMENTS(BAD_TABLES));
    tcase_add_test(tests, one_file_may_hold_both_a_hash_and_a_table);
    tcase_add_test(tests, only_measured_figures_are_reported);
    add_sampled_loop_test(tests, a_table_gives_the_results_of_a_built_in_one, 2, 2);
    tcase_add_test(tests, a_large_table_may_free_memory_between_its_copies);
    tcase_add_test(tests, a_cxx_table_is_held_to_the_memory_limit);
    tcase_add_test(tests, two_files_compete_and_a_third_fails_alone);
    tcase_add_test(tests, a_hash_that_changes_late_is_caught_by_its_digest);
    tcase_add_test(tests, a_name_that_is_no_usable_file_is_refused);
}
