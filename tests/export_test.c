/* Exported headers, under the compilers that users have. */
#include "jit/hashes/hash.h"
#include "jit/tables/table.h"
#include "lab/export/export.h"
#include "tests/support/builds.h"
#include "tests/support/compilers.h"
#include "tests/support/process.h"

#define SANITIZERS "-fsanitize=address,undefined -fno-sanitize-recover=all"

static void expect_success(const char *program)
{
    g_auto(Process) process = run_program((const char *const[]){program, NULL}, NULL);
    ck_assert_msg(process.exit_code == 0, "%d: %.2000s", process.exit_code, process.err);
}

static struct export export_of(const char *prefix, int table, const struct key_type *key_type)
{
    static const char *const integer_hashes[] = {"mod", "crc32", "murmur3", "mod-signed", "crc32c"};
    struct export export = {.variant = test_variant(), .prefix = prefix};
    export.variant.table = tables[table];
    export.variant.key_type = key_type;
    export.variant.hash = hash_named(key_type == KEY_TEXT ? "crc32c" : integer_hashes[table % 5]);
    return export;
}

/* All in one file. The tables take turns at copied and at borrowed text keys. */
START_TEST(every_header_passes_the_model_as_c99_and_cpp17_under_sanitizers)
{
    static const char *const builds[][2] = {
        {"gcc", "-std=c99 -Wpedantic"},
        {"clang", "-std=c99 -Wpedantic"},
        {"g++", "-std=c++17 -xc++"},
        {"clang++", "-std=c++17 -xc++"},
    };
    g_autoptr(GArray) exports = g_array_new(false, false, sizeof(struct export));
    g_autoptr(GStringChunk) prefixes = g_string_chunk_new(64);
    for (int i = 0; i < 2 * count_of(tables); i++) {
        g_autofree char *prefix = g_strdup_printf("map%d", i);
        struct export export = export_of(g_string_chunk_insert(prefixes, prefix), i / 2,
                                         i % 2 ? KEY_TEXT : KEY_INTEGER);
        if (i % 2 && _i == 1)
            export.variant.hash = hash_named("xxh3");
        variant_specialise(&export.variant, i % 2 == 0 || _i != 2);
        export.borrows_keys = i % 2 && (i / 2 + 1) % 4 == _i;
        if (i % 2 == 0 || i / 2 % 4 == _i || export.borrows_keys)
            g_array_append_vals(exports, &export, 1);
    }
    g_autofree char *folder = test_new_folder();
    g_autofree char *source =
        export_write_check((struct export *)exports->data, exports->len, 1 + _i, folder, NULL);
    g_autofree char *flags = g_strconcat(builds[_i][1], " " SANITIZERS, NULL);
    g_autofree char *program = test_compile(builds[_i][0], flags, source);
    expect_success(program);
}

START_TEST(the_model_catches_a_broken_header)
{
    const struct export export = export_of("map", 0, KEY_INTEGER);
    g_autofree char *folder = test_new_folder();
    g_autofree char *source = export_write_check(&export, 1, 1, folder, NULL);
    g_autoptr(GString) header = export_header(&export);
    ck_assert_uint_eq(g_string_replace(header, "if (from_home >= ", "if (from_home > ", 0), 1);
    g_autofree char *path = g_build_filename(folder, "map.h", NULL);
    ck_assert(g_file_set_contents(path, header->str, -1, NULL));
    g_autofree char *program = test_compile("gcc", "-O0", source);
    g_auto(Process) process = run_program((const char *const[]){program, NULL}, NULL);
    ck_assert_int_eq(process.exit_code, 1);
    assert_contains(process.err, "the map broke the rule");
}

static const char FAILING_ALLOCATOR[] =
    "#include <assert.h>\n"
    "#include <stdlib.h>\n"
    "static int allowed;\n"
    "#define malloc(bytes) (allowed-- > 0 ? malloc(bytes) : NULL)\n"
    "#define calloc(count, bytes) (allowed-- > 0 ? calloc(count, bytes) : NULL)\n";

static const char FILL_UNTIL_REFUSED[] =
    "int main(void)\n"
    "{\n"
    "    for (int limit = 0; limit < 150; limit++) {\n"
    "        allowed = limit;\n"
    "        struct map *map = map_new();\n"
    "        assert((map != NULL) == (limit >= 1));\n"
    "        size_t keys = 0;\n"
    "        for (uint64_t *value; map && (value = map_upsert(map, &keys, sizeof keys));)\n"
    "            *value = keys++;\n"
    "        assert(!map || (!map_reserve(map, SIZE_MAX) && map_size(map) == keys));\n"
    "        assert(!map || !map_find(map, &keys, sizeof keys));\n"
    "        while (keys-- > 0)\n"
    "            assert(*map_find(map, &keys, sizeof keys) == keys);\n"
    "        map_free(map);\n"
    "    }\n"
    "}\n";

START_TEST(running_out_of_memory_changes_nothing_and_leaks_nothing)
{
    g_auto(Process) header = run_lab("export", "--key-type=text", "--hash=crc32c");
    g_autofree char *text = g_strconcat(FAILING_ALLOCATOR, header.out, FILL_UNTIL_REFUSED, NULL);
    g_autofree char *source = test_file("refused.c", text);
    g_autofree char *program = test_compile("gcc", SANITIZERS, source);
    expect_success(program);
}

START_TEST(the_header_names_the_instruction_set_that_it_needs)
{
    g_auto(Process) plain = run_lab("export", "--isa=baseline", "--hash=crc32c");
    assert_contains(plain.out, "Instruction set: any 64-bit");
    g_auto(Process) swiss = run_lab("export", "--isa=baseline", "--table=swiss");
    assert_contains(swiss.out, "Instruction set: any x86-64 (SSE2)");
    g_auto(Process) crc = run_lab("export", "--hash=crc32c");
    ck_assert(test_variant().isa != ISA_AVX2 || strstr(crc.out, "x86-64 with SSE4.2"));
}

START_TEST(verify_checks_and_times_the_header_that_it_writes)
{
    g_auto(Process) plain = run_lab("export", "--isa=baseline", "--prefix=ids");
    g_auto(Process) verified = run_lab("export", "--isa=baseline", "--prefix=ids", "--verify",
                                       "--size=100", "--ops=1000", "--rounds=2");
    ck_assert_msg(verified.exit_code == 0, "%s", verified.err);
    ck_assert_str_eq(verified.out, plain.out);
    assert_contains(verified.err, "agrees with the model");
    assert_contains(verified.err, "of the JIT's time");
}

START_TEST(verify_times_a_header_that_borrows_its_keys)
{
    g_autofree char *words = test_file("words.txt", "one\ntwo\nthree\nfour\nfive\n");
    g_autofree char *keys = g_strconcat("--keys=", words, NULL);
    g_auto(Process) process =
        run_lab("export", "--isa=baseline", "--key-type=text", keys, "--hash=crc32c",
                "--borrow-keys", "--verify", "--ops=1000", "--rounds=2");
    ck_assert_msg(process.exit_code == 0, "%s", process.err);
    assert_contains(process.err, "of the JIT's time");
    assert_contains(process.out, "--borrow-keys");
    ck_assert_ptr_null(strstr(process.out, "map_copy"));
}

START_TEST(verify_writes_no_header_if_the_compiler_fails)
{
    static const char *const cases[][2] = {{"no-such-compiler", "name another in CC"},
                                           {"gcc -Dmap_find=1", "does not compile"}};
    g_auto(GStrv) environment = g_environ_setenv(g_get_environ(), "CC", cases[_i][0], true);
    g_auto(Process) process = run_program(
        (const char *const[]){LAB_BINARY, "export", "--verify", "--keys=single", "--ops=1", NULL},
        environment);
    ck_assert_int_eq(process.exit_code, 1);
    ck_assert_str_eq(process.out, "");
    assert_contains(process.err, cases[_i][1]);
}

static const char *const REFUSALS[][2] = {
    {"--prefix=my-map", "cannot begin a C name"},
    {"--prefix=", "cannot begin a C name"},
    {"--prefix=1st", "cannot begin a C name"},
    {"--prefix=map\n", "cannot begin a C name"},
    {"--prefix=class", "is taken in C or C++"},
    {"--borrow-keys", "add --key-type=text"},
    {"--hash=mod,xxh3", "these flags make 2"},
    {"--table=" LAB_SOURCE_DIR "/docs/examples/table.c", "is not built in"},
};

START_TEST(what_cannot_be_exported_is_refused_with_the_cause)
{
    g_auto(Process) process = run_lab("export", REFUSALS[_i][0]);
    ck_assert_int_eq(process.exit_code, 2);
    ck_assert_str_eq(process.out, "");
    assert_contains(process.err, REFUSALS[_i][1]);
}

void add_tests(TCase *tests)
{
    add_sampled_loop_test(tests, every_header_passes_the_model_as_c99_and_cpp17_under_sanitizers, 4,
                          4);
    tcase_add_test(tests, the_model_catches_a_broken_header);
    tcase_add_test(tests, running_out_of_memory_changes_nothing_and_leaks_nothing);
    tcase_add_test(tests, the_header_names_the_instruction_set_that_it_needs);
    tcase_add_test(tests, verify_checks_and_times_the_header_that_it_writes);
    tcase_add_test(tests, verify_times_a_header_that_borrows_its_keys);
    tcase_add_loop_test(tests, verify_writes_no_header_if_the_compiler_fails, 0, 2);
    tcase_add_loop_test(tests, what_cannot_be_exported_is_refused_with_the_cause, 0,
                        G_N_ELEMENTS(REFUSALS));
}
