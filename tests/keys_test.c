/* Text keys, and keys that are made up. */
#include "jit/hashes/hash.h"
#include "jit/keys/key.h"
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

static char *string_of(uint64_t word)
{
    return g_strndup((const char *)text_of_word(word)->data, text_of_word(word)->length);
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

static char *numbers_file(uint32_t first, uint32_t count)
{
    g_autoptr(GString) text = g_string_new(NULL);
    for (uint32_t i = 0; i < count; i++)
        g_string_append_printf(text, "%u\n", first + i);
    return test_file("ids", text->str);
}

/* Under xor a run of ids is one cluster, which only the ids just past it never meet. */
START_TEST(invented_misses_do_not_flatter_a_weak_hash)
{
    g_autofree char *ids = numbers_file(1, 2000), *next = numbers_file(1990, 100);
    json_auto_t *run = lab_json("micro", "--kernel=table", "--spec=jit", "--keys", ids,
                                "--hash=xor", "--index=low", "--mix=miss=1", "--ops=2000",
                                "--rounds=1", _i ? "--misses" : "--seed", _i ? next : "1");
    const double probes = number_at(run, "results.0.counters.probes_per_operation");
    ck_assert(_i ? probes == 1 : probes > 100);
    assert_contains(text_at(run, "experiments.0.trials.0.title"),
                    _i ? "the 89 absent keys of" : "half far");
}

START_TEST(real_misses_are_never_inserted)
{
    g_autoptr(Keys) keys = parsed("1\n2\n3\n", _i ? KEY_TEXT : KEY_INTEGER),
                    misses = parsed("3\n4\n5\n", keys->type);
    const struct inputs inputs = {
        .keys = keys, .misses = misses, .size = 50, .operations = 900, .mix = {0, 1, 1, 0}};
    g_autoptr(Job) job = job_new(&table_workload, &inputs, NULL);
    const struct table_job *table = (const struct table_job *)job;
    g_autoptr(KeySet) absent = key_set_of(keys->type, g_array_remove_index(misses->array, 0));
    for (guint i = 0; i < table->fill.keys->len; i++)
        ck_assert(!key_set_has(absent, key_at(table->fill.keys, i)));
    for (guint i = 0; i < table->timed.keys->len; i++)
        ck_assert(key_set_has(absent, key_at(table->timed.keys, i)) ==
                  (table->timed.kinds->data[i] == OPERATION_FIND));
}

START_TEST(bytes_are_shared_among_the_most_entries_that_there_were)
{
    json_auto_t *run = lab_json("micro", "--kernel=table", "--spec=jit", "--size=2000", "--once",
                                _i ? "--mix=erase=1" : "--mix=insert=1");
    const double bytes = number_at(run, "results.0.counters.table_bytes") / (_i ? 2000 : 4000);
    const double each = number_at(run, "results.0.counters.bytes_per_entry");
    ck_assert(each <= bytes &&
              each >= bytes / 1.5); /* the peak includes the table before it grew */
}

static void emit_hash(struct generator *generator, const void *context G_GNUC_UNUSED)
{
    ir_module *ir = generator->ir;
    IR_BODY (ir_function_new(ir, IR_EXPORTED, IR_U64, RUN_SYMBOL))
        ir_return(ir, generator_hash(generator, key_param(generator, "key")));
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

/* Too long for a slot, so both kinds of copy lie in the pool. */
START_TEST(memory_includes_the_texts_that_a_table_copies)
{
    enum { KEYS = 500, LENGTH = 100 };
    g_autoptr(GString) lines = g_string_new(NULL);
    for (int i = 0; i < KEYS; i++)
        g_string_append_printf(lines, "k%0*d\n", LENGTH - 1, i);
    g_autofree char *path = test_file("long.txt", lines->str);
    g_autofree char *flag = g_strconcat("--keys=", path, NULL);
    json_auto_t *run = lab_json("micro", "--kernel=table", "--key-type=text", flag, "--spec=jit",
                                "--table=swiss", "--text-keys=all", "--ops=1000", "--once");
    ck_assert_str_eq(text_at(run, "results.2.variant"), "text-keys=view");
    const double viewed = number_at(run, "results.2.counters.table_bytes");
    ck_assert_double_ge(number_at(run, "results.0.counters.table_bytes"), viewed + KEYS * LENGTH);
    ck_assert_double_ge(number_at(run, "results.1.counters.table_bytes"), viewed + KEYS * LENGTH);
}

START_TEST(a_peer_in_cxx_copies_texts_when_the_other_tables_do)
{
    json_auto_t *run =
        lab_json("micro", "--kernel=pipeline", "--key-type=text", "--spec=jit", "--table=std",
                 "--text-keys=copy,view", "--stages=staged", "--once");
    ck_assert_double_gt(number_at(run, "results.0.counters.table_bytes"),
                        number_at(run, "results.1.counters.table_bytes"));
}

START_TEST(tables_view_their_texts_beside_one_that_cannot_copy_them)
{
    json_auto_t *run = lab_json(
        "micro", "--kernel=table", "--key-type=text", "--spec=jit", "--ops=100", "--once",
        _i ? "--table=swiss," LAB_SOURCE_DIR "/docs/examples/table.c" : "--table=swiss,linear");
    ck_assert_str_eq(text_at(run, "results.0.variant"), "swiss");
    ck_assert_str_eq(text_at(run, "results.0.axes.text-keys"), _i ? "view" : "copy");
}

START_TEST(text_runs_in_the_table_kernel_and_not_in_life)
{
    g_autofree char *path = test_file("words", "fig\npear\nfig\nplum\n");
    g_autofree char *flag = g_strconcat("--keys=", path, NULL);
    g_auto(Process) lab = run_lab("micro", "--kernel=table", "--key-type=text", flag, "--hash=all",
                                  "--spec=generic", "--ops=2000", "--rounds=1");
    ck_assert_int_eq(lab.exit_code, 0);
    assert_contains(lab.out, "the hashes that take only integers");
    g_auto(GStrv) words = g_regex_split_simple("\\s+", lab.out, 0, 0);
    g_autofree char *unwrapped = g_strjoinv(" ", words);
    assert_contains(unwrapped, "4 text keys read, 3 distinct");

    g_auto(Process) life = run_lab("life", "--key-type=text");
    ck_assert_int_eq(life.exit_code, 2);
    assert_contains(life.err, "Life's keys are cells");
}

void add_tests(TCase *tests)
{
    tcase_add_test(tests, made_up_keys_are_distinct_and_as_long_as_the_real_ones);
    tcase_add_test(tests, a_job_outlives_its_keys_and_never_looks_up_a_stored_pointer);
    tcase_add_loop_test(tests, a_text_hash_agrees_with_its_oracle_at_every_length, 0,
                        2 * count_of(hashes));
    tcase_add_loop_test(tests, invented_misses_do_not_flatter_a_weak_hash, 0, 2);
    tcase_add_loop_test(tests, real_misses_are_never_inserted, 0, 2);
    tcase_add_loop_test(tests, bytes_are_shared_among_the_most_entries_that_there_were, 0, 2);
    tcase_add_test(tests, crc32c_gives_its_check_value);
    tcase_add_test(tests, memory_includes_the_texts_that_a_table_copies);
    tcase_add_test(tests, a_peer_in_cxx_copies_texts_when_the_other_tables_do);
    tcase_add_loop_test(tests, tables_view_their_texts_beside_one_that_cannot_copy_them, 0, 2);
    tcase_add_test(tests, text_runs_in_the_table_kernel_and_not_in_life);
}
