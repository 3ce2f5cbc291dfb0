/* Replaying a trace, whole or by site. */
#include "jit/tables/table.h"
#include "tests/support/process.h"
#include "tests/support/traces.h"
#include "workloads/include/lab_trace.h"
#include "workloads/traces/trace.h"

static const struct trace_part WHOLE;

/* A site of 300 maps that come and go, and a quieter one of text. */
static char *trace_with_sites(void)
{
    enum { MAPS = 300, STEPS = 6000 };
    char *path = test_file("sites.trace", "");
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    struct lab_trace trace;
    ck_assert(lab_trace_open_sites(&trace, path));
    lab_trace_site(&trace, 5, "names", "", "text", 0);
    lab_trace_site(&trace, 9, "cells", "", "u8+u32", 4);
    lab_trace_create(&trace, UINT64_MAX, 5);
    for (uint64_t map = 0; map < MAPS; map++)
        lab_trace_create(&trace, map, 9);
    for (uint32_t i = 0; i < STEPS; i++) {
        const uint64_t map = (uint64_t)g_rand_int_range(random, 0, i % 2 ? 3 : MAPS);
        const uint32_t key[] = {
            g_rand_int(random) & 0xffffff01,
            (uint32_t)g_rand_int_range(random, 0, 9)}; /* with junk in its padding */
        lab_trace_key(&trace, map, (enum lab_trace_operation) "fiuue"[i % 5], key, sizeof key);
        if (i == STEPS / 4)
            lab_trace_start_timing(&trace);
        if (i % 7 == 0)
            lab_trace_iterate(&trace, map, i % 20);
        if (i % 53 == 0)
            lab_trace_reserve(&trace, map, 50);
        if (i % 211 == 0)
            lab_trace_clear(&trace, map);
        if (i % 500 == 0) {
            lab_trace_destroy(&trace, map);
            lab_trace_create(&trace, map, 9);
            lab_trace_key(&trace, UINT64_MAX, LAB_TRACE_INSERT, "a rather long name", 14 + i % 3);
        }
    }
    ck_assert(lab_trace_close(&trace));
    return path;
}

START_TEST(sites_are_listed_the_busiest_first)
{
    g_autofree char *path = trace_with_sites();
    json_auto_t *listed = lab_json("replay", path, "--sites");
    json_auto_t *expected =
        json_loads("[{\"name\": \"cells\", \"library\": \"\", \"key_type\": \"u8+u32\", "
                   "\"value_size\": 4, \"maps\": 312, \"operations\": 6000, \"peak_entries\": 17},"
                   " {\"name\": \"names\", \"library\": \"\", \"key_type\": \"text\", "
                   "\"value_size\": 0, \"maps\": 1, \"operations\": 12, \"peak_entries\": 3}]",
                   0, NULL);
    ck_assert_msg(json_equal(json_at(listed, "sites"), expected), "%s", json_dumps(listed, 0));
    g_autoptr(Trace) second = trace_read(path, &(struct trace_part){{{.rank = 2}}}, NULL);
    ck_assert(second->key_type == KEY_TEXT && second->untimed + second->timed == 12);
}

START_TEST(a_site_is_replayed_on_its_own_types)
{
    g_autofree char *path = trace_with_sites();
    json_auto_t *run = lab_json("replay", path, "--rounds=1", "--spec=jit", "--table=swiss");
    ck_assert_str_eq(text_at(run, "results.0.status"), "ok");
    ck_assert_str_eq(text_at(run, "results.0.axes.key-type"), "u8+u32");
    ck_assert_str_eq(text_at(run, "results.0.axes.value-size"), "4");
}

START_TEST(a_peer_copies_the_texts_that_the_program_owned)
{
    enum { KEYS = 200, LONG = 5000 };
    g_autofree char *path = test_file("owned.trace", ""), *text = g_strnfill(LONG + KEYS, 'x');
    struct lab_trace trace;
    ck_assert(lab_trace_open_sites(&trace, path));
    test_trace_site(&trace, "text", LAB_TRACE_OWNS_TEXTS_ | LAB_TRACE_ASSERTS_);
    lab_trace_create(&trace, 0, 1);
    for (size_t i = 0; i < KEYS; i++) { /* lengths on both sides of what fits in the slot */
        lab_trace_key(&trace, 0, LAB_TRACE_UPDATE, text, i % 40);
        lab_trace_key(&trace, 0, LAB_TRACE_INSERT, text, LONG + i);
        lab_trace_key(&trace, 0, i % 3 ? LAB_TRACE_FIND : LAB_TRACE_ERASE, text, i * 7 % 40);
    }
    ck_assert(lab_trace_close(&trace));
    json_auto_t *run = lab_json("replay", path, "--rounds=1", "--spec=jit", "--table=boost");
    ck_assert_str_eq(text_at(run, "results.0.status"), "ok");
    ck_assert_double_gt(number_at(run, "results.0.counters.table_bytes"), KEYS * LONG);
}

static uint64_t model_digest(const struct trace *trace)
{
    g_autoptr(Job) job = job_new(&replay_workload, &(struct inputs){.trace = trace}, NULL);
    uint64_t digest;
    const struct variant variant = variant_default();
    ck_assert(replay_workload.expect(job, &variant, &digest, NULL));
    return digest;
}

START_TEST(the_digest_sees_what_the_maps_end_with)
{
    static const char traces[][28] = {HEADER "u\0\1\0\0\0\0\0\0\0.", HEADER "u\0\2\0\0\0\0\0\0\0."};
    g_autoptr(Trace) one = trace_parse("one", traces[0], 27, &WHOLE, NULL);
    g_autoptr(Trace) two = trace_parse("two", traces[1], 27, &WHOLE, NULL);
    ck_assert_uint_ne(model_digest(one), model_digest(two));
}

/* Integer keys in 70 maps, then text keys in one. */
START_TEST(every_table_replays_as_the_model_does)
{
    g_autofree char *path = test_random_trace(_i, _i ? 1 : 70, 4000);
    g_autoptr(Trace) trace = trace_read(path, &WHOLE, NULL);
    g_autofree char *digest = g_strdup_printf("%016lx", model_digest(trace));
    json_auto_t *run = lab_json("replay", path, "--once", "--spec=jit", "--table=all");
    json_t *results = json_at(run, "results");
    ck_assert_uint_eq(json_array_size(results), count_of(tables));
    for (size_t i = 0; i < json_array_size(results); i++)
        ck_assert_str_eq(text_at(json_array_get(results, i), "digest"), digest);
}

START_TEST(compare_hashes_the_traces_own_keys_unless_told_otherwise)
{
    const char *trace = "--trace=" VERSION_1;
    g_auto(Process) own =
        run_lab("compare", trace, "--site=map 255", "--once", "--spec=jit", "--ops=8");
    assert_contains(own.out, "hashes of the 4 distinct keys");
    assert_contains(own.out, "replay: 3 operations on map 255");
    g_auto(Process) other = run_lab("compare", trace, "--site=map 7", "--on=hash",
                                    "--keys=sequential", "--once", "--spec=jit", "--ops=8");
    assert_contains(other.out, "hashes of sequential keys");
}

START_TEST(all_workloads_need_no_trace)
{
    g_auto(Process) all =
        run_lab("compare", "--on=all", "--once", "--spec=jit", "--gens=5", "--ops=64");
    ck_assert_int_eq(all.exit_code, 0);
    assert_contains(all.out, "life: ");
    ck_assert(!strstr(all.out, "replay"));
}

static const struct {
    const char *words[4];
    int exit_code;
    const char *message;
} MISTAKES[] = {
    {{"replay"}, 2, "needs a trace"},
    {{"compare", "--on=hash,replay"}, 2, "needs a trace"},
    {{"compare", "--first=5"}, 2, "give --trace too"},
    {{"replay", VERSION_1, VERSION_1}, 2, "more than one trace"},
    {{"replay", VERSION_1, "--site=map 7", "--key-type=text"}, 2, "has integer keys"},
    {{"replay", VERSION_1, "--site=map 7,map 8"}, 1, "no site named 'map 8'"},
    {{"replay", VERSION_1}, 1, "choose sites of one type with --site"},
    {{"replay", VERSION_1, "--site=4"}, 1, "choose from 1 to 3"},
    {{"replay", "absent.trace"}, 1, "No such file"},
    {{"replay", LAB_SOURCE_DIR}, 1, "Is a directory"},
    {{"life", "--record=/dev/full", "--once", "--gens=9"}, 1, "No space left"},
    {{"life", "--record=/dev/full", "--engine=tiles"}, 2, "counts engine"},
};

START_TEST(a_mistake_is_named)
{
    const char *const *words = MISTAKES[_i].words;
    g_auto(Process) lab = run_lab(words[0], words[1], words[2], words[3]);
    assert_contains(lab.err, MISTAKES[_i].message);
    ck_assert_int_eq(lab.exit_code, MISTAKES[_i].exit_code);
}

void add_tests(TCase *tests)
{
    tcase_add_test(tests, sites_are_listed_the_busiest_first);
    tcase_add_test(tests, a_site_is_replayed_on_its_own_types);
    tcase_add_test(tests, a_peer_copies_the_texts_that_the_program_owned);
    tcase_add_test(tests, the_digest_sees_what_the_maps_end_with);
    tcase_add_loop_test(tests, every_table_replays_as_the_model_does, 0, 2);
    tcase_add_test(tests, compare_hashes_the_traces_own_keys_unless_told_otherwise);
    tcase_add_test(tests, all_workloads_need_no_trace);
    tcase_add_loop_test(tests, a_mistake_is_named, 0, G_N_ELEMENTS(MISTAKES));
}
