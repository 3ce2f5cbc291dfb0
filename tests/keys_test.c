/* Key files as people save them, and text keys. */
#include <zlib.h>

#include "jit/hashes/hash.h"
#include "tests/support/builds.h"
#include "tests/support/process.h"
#include "workloads/keys/file.h"
#include "workloads/table_kernel.h"

static struct keys *parsed(const char *contents, const struct key_type *type)
{
    g_autoptr(GError) error = NULL;
    struct keys *keys =
        key_file_parse("ids", contents, strlen(contents), (struct key_format){type}, 1, &error);
    assert_no_error(error);
    return keys;
}

static void assert_clean_integers(const struct keys *keys)
{
    const uint64_t clean[] = {10, 0, UINT64_MAX, UINT64_C(1) << 63};
    ck_assert_uint_eq(keys->array->len, G_N_ELEMENTS(clean));
    ck_assert_mem_eq(keys->array->data, clean, sizeof clean);
}

static const char *const INTEGER_FILES[] = {
    "10\n0\n18446744073709551615\n9223372036854775808\n",
    "10\r\n0\r\n-1\r\n-9223372036854775808",
    "\uFEFF0xA\r0X0\r0xffffFFFFffffFFFF\r-0x8000000000000000\r",
    "\n  010\t\n\n-0\u00A0\n\u22121\n+00000000009223372036854775808\n\n",
    "\"user id\"\n\"10\"\n'0'\n=\"-1\"\n\u201C9223372036854775808\u201D\n",
    "# exported today\nsep=,\nid,\n10,\n0;\n10.0\n-1\n0x8000000000000000\n18446744073709551615\n",
};

START_TEST(saved_integers_give_the_keys_of_a_clean_file)
{
    g_autoptr(Keys) keys = parsed(INTEGER_FILES[_i], KEY_INTEGER);
    assert_clean_integers(keys);
}

START_TEST(a_file_may_be_gzipped_utf16)
{
    gsize length;
    g_autofree char *wide = g_convert(INTEGER_FILES[1], -1, "UTF-16", "UTF-8", NULL, &length, NULL);
    g_autofree char *path = test_file("ids.gz", "");
    gzFile file = gzopen(path, "wb");
    gzwrite(file, wide, (unsigned)length);
    gzclose(file);
    g_autoptr(Keys) keys = key_file_read(path, (struct key_format){KEY_INTEGER}, 1, NULL);
    assert_clean_integers(keys);

    g_autoptr(GError) error = NULL;
    ck_assert_int_eq(truncate(path, 30), 0);
    ck_assert_ptr_null(key_file_read(path, (struct key_format){KEY_INTEGER}, 1, &error));
    assert_contains(error->message, "cut short");
}

static const char *const BAD_FILES[][2] = {
    {"1\r\n\r\n1,234\r\n", "ids:3: '1,234' could be several columns"},
    {"id,name\n1,ann\n", "ids:2: '1,ann' could be several columns"},
    {"9007199254740993.0\n", "ids:1:"},
    {"w\nx\ny\nz\n1\n", "ids:4: 'z' is not"},
    {"1.5\n", "ids:1: '1.5' could be"},
    {"1.23457E+18\n", "ids:1: '1.23457E+18' has been rounded"},
    {"beef\n10\n", "ids:1: 'beef' looks hexadecimal"},
    {"12x\n10\n", "ids:1: '12x' is not a decimal"},
    {"1\n18446744073709551616\n", "ids:2: '18446744073709551616' does not fit"},
    {"-9223372036854775809\n", "does not fit"},
    {"0x\n", "ids:1: '0x' is not"},
    {"apple\npear\n", "--key-type=text"},
    {"apple\n", "--key-type=text"},
    {"\n \n", "ids holds no keys"},
};

START_TEST(an_ambiguous_line_is_named_with_its_cause)
{
    g_autoptr(GError) error = NULL;
    const char *contents = BAD_FILES[_i][0];
    ck_assert_ptr_null(key_file_parse("ids", contents, strlen(contents),
                                      (struct key_format){KEY_INTEGER}, 1, &error));
    assert_contains(error->message, BAD_FILES[_i][1]);
}

START_TEST(a_line_has_a_limit)
{
    g_autoptr(GError) error = NULL;
    g_autofree char *line = g_strnfill(MAX_KEY_LINE_BYTES + 1, 'x');
    g_autoptr(Keys) longest = parsed(line + 1, KEY_TEXT);
    ck_assert_uint_eq(text_of_word(g_array_index(longest->array, uint64_t, 0))->length,
                      MAX_KEY_LINE_BYTES);
    ck_assert_ptr_null(
        key_file_parse("ids", line, strlen(line), (struct key_format){KEY_TEXT}, 1, &error));
    assert_contains(error->message, "ids:1: the line is longer");
}

static char *string_of(uint64_t word)
{
    return g_strndup((const char *)text_of_word(word)->data, text_of_word(word)->length);
}

START_TEST(text_keeps_all_but_the_spaces_and_quotes_around_it)
{
    const char *const clean[] = {"a b", "007", " x", "", "say \"hi\"", "\"a\" or \"b\"", "#\xE9"};
    g_autoptr(Keys) keys = parsed("\uFEFF a b \r\n\r\n007\n\" x\"\n\"\"\n\"say \"\"hi\"\"\"\n"
                                  "\"a\" or \"b\"\n\"a b\"\n#\xE9",
                                  KEY_TEXT);
    assert_contains(keys->description, "8 text keys read, 7 distinct");
    for (size_t i = 0; i < G_N_ELEMENTS(clean); i++) {
        g_autofree char *key = string_of(g_array_index(keys->array, uint64_t, i));
        ck_assert_str_eq(key, clean[i]);
    }
}

START_TEST(made_up_keys_are_distinct_and_as_long_as_the_real_ones)
{
    g_autoptr(Keys) keys = parsed("user-0001\nuser-0002\n", KEY_TEXT);
    g_autoptr(GArray) words = keys_extended(keys, 3000);
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; i < words->len; i++) {
        char *key = string_of(g_array_index(words, uint64_t, i));
        ck_assert_uint_eq(strlen(key), 9);
        g_hash_table_add(seen, key);
    }
    ck_assert_uint_eq(g_hash_table_size(seen), 3000);
}

START_TEST(a_job_outlives_its_keys_and_never_looks_up_a_stored_pointer)
{
    struct keys *keys = parsed("one\ntwo\nthree\n", KEY_TEXT);
    g_autoptr(Job) job =
        job_new(&table_workload, &(struct inputs){.keys = keys, .operations = 100}, NULL);
    keys_free(keys);
    const struct table_job *table = (const struct table_job *)job;
    for (guint i = 0; i < table->timed.keys->len; i++) {
        const uint64_t word = g_array_index(table->timed.keys, uint64_t, i);
        ck_assert_uint_ge(text_of_word(word)->length, 3);
        for (guint j = 0; j < table->fill.keys->len; j++)
            ck_assert_uint_ne(word, g_array_index(table->fill.keys, uint64_t, j));
    }
}

static void emit_hash(struct generator *generator, const void *context G_GNUC_UNUSED)
{
    ir_module *ir = generator->ir;
    IR_BODY (ir_function_new(ir, IR_EXPORTED, IR_U64, RUN_SYMBOL))
        ir_return(ir, generator_hash(generator, ir_param(ir, "key", IR_U64)));
}

START_TEST(a_text_hash_agrees_with_its_oracle_at_every_length)
{
    struct variant variant = test_variant();
    variant.key_type = KEY_TEXT;
    variant.hash = hashes[_i / 2];
    variant.isa = _i % 2 ? ISA_BASELINE : variant.isa;
    if (!hash_takes(variant.hash, KEY_TEXT)) {
        ck_assert(!variant_check(&variant, NULL));
        return;
    }
    uint64_t (*hash)(const struct text_key *) =
        (__typeof__(hash))test_library(&variant, (struct program){emit_hash, NULL}, BUILD_TIMED)
            .run;
    uint8_t bytes[300];
    for (size_t i = 0; i < sizeof bytes; i++)
        bytes[i] = (uint8_t)(i * 151);
    for (struct text_key text = {bytes + 1, 0}; text.length < sizeof bytes; text.length++)
        ck_assert_uint_eq(hash(&text), hash_expected(&variant, &(uint64_t){(uintptr_t)&text}));
}

START_TEST(crc32c_gives_its_check_value)
{
    ck_assert_uint_eq(hash_named("crc32c")->text_oracle((const uint8_t *)"123456789", 9),
                      0xE3069283);
}

START_TEST(text_runs_in_the_table_kernel_and_not_in_life)
{
    g_autofree char *path = test_file("words", "fig\npear\nfig\nplum\n");
    g_autofree char *flag = g_strconcat("--keys=", path, NULL);
    g_auto(Process) lab = run_lab("micro", "--kernel=table", "--key-type=text", flag, "--hash=all",
                                  "--spec=generic", "--ops=2000", "--rounds=1");
    ck_assert_int_eq(lab.exit_code, 0);
    assert_contains(lab.out, "Left out: the hashes that take only integers");
    g_auto(GStrv) words = g_regex_split_simple("\\s+", lab.out, 0, 0);
    g_autofree char *unwrapped = g_strjoinv(" ", words);
    assert_contains(unwrapped, "4 text keys read, 3 distinct");

    g_auto(Process) life = run_lab("life", "--key-type=text");
    ck_assert_int_eq(life.exit_code, 2);
    assert_contains(life.err, "Life's keys are cells");
}

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, saved_integers_give_the_keys_of_a_clean_file, 0,
                        G_N_ELEMENTS(INTEGER_FILES));
    tcase_add_test(tests, a_file_may_be_gzipped_utf16);
    tcase_add_loop_test(tests, an_ambiguous_line_is_named_with_its_cause, 0,
                        G_N_ELEMENTS(BAD_FILES));
    tcase_add_test(tests, a_line_has_a_limit);
    tcase_add_test(tests, text_keeps_all_but_the_spaces_and_quotes_around_it);
    tcase_add_test(tests, made_up_keys_are_distinct_and_as_long_as_the_real_ones);
    tcase_add_test(tests, a_job_outlives_its_keys_and_never_looks_up_a_stored_pointer);
    tcase_add_loop_test(tests, a_text_hash_agrees_with_its_oracle_at_every_length, 0,
                        2 * count_of(hashes));
    tcase_add_test(tests, crc32c_gives_its_check_value);
    tcase_add_test(tests, text_runs_in_the_table_kernel_and_not_in_life);
}
