/* Which sites of a trace are played, and what many sites or maps cost to read. */
#include <math.h>

#include "tests/support/shell.h"
#include "tests/support/traces.h"
#include "workloads/include/lab_trace.h"
#include "workloads/traces/trace.h"

/* Site N has two maps with the same keys, 10 - N operations on each, and N tenths of the time. */
static char *trace_of_four_sites(void)
{
    char *path = test_file("sites.trace", "");
    struct lab_trace trace;
    ck_assert(lab_trace_open_sites(&trace, path));
    lab_trace_site(&trace, 1, "first", "std", "integer", 4);
    lab_trace_site(&trace, 2, "second", "std", "integer", 4);
    lab_trace_site(&trace, 3, "wide", "glib", "integer", 16);
    lab_trace_site(&trace, 4, "words", "std", "text", 4);
    for (uint64_t map = 2; map < 10; map++) {
        lab_trace_create(&trace, map, map / 2);
        for (uint64_t key = 0; key < 10 - map / 2; key++)
            lab_trace_key(&trace, map, LAB_TRACE_UPDATE, &key, sizeof key);
    }
    for (uint64_t site = 0; site <= 4; site++)
        lab_trace_event_(&trace, LAB_TRACE_TIME, site, site ? 100 * site : 1000);
    ck_assert(lab_trace_close(&trace));
    return path;
}

START_TEST(sites_played_together_keep_their_maps_apart_and_add_their_shares)
{
    g_autofree char *path = trace_of_four_sites();
    g_autoptr(Trace) trace =
        trace_read(path, &(struct trace_part){{{.name = "second"}, {1}, {2}}}, NULL);
    ck_assert_str_eq(trace->subject, "sites 1,2");
    ck_assert_str_eq(trace->site->library, "std");
    ck_assert_double_eq_tol(trace->site->share, 0.3, 1e-9);
    ck_assert_uint_eq(trace->site->operations, 34);
    ck_assert_uint_eq(trace->maps, 4);
    uint32_t on_map[4] = {0};
    for (guint i = 0; i < trace->timed; i++)
        on_map[g_array_index(trace->operations.maps, uint32_t, i)]++;
    ck_assert_mem_eq(on_map, ((const uint32_t[]){9, 9, 8, 8}), sizeof on_map);
}

START_TEST(unlike_sites_play_on_the_largest_values_and_have_no_share)
{
    g_autofree char *path = trace_of_four_sites();
    g_autoptr(Trace) trace = trace_read(path, &(struct trace_part){{{1}, {3}}}, NULL);
    ck_assert(isnan(trace->site->share));
    ck_assert_str_eq(trace->site->library, "");
    json_auto_t *run = lab_json("replay", path, "--site=1,wide", "--once", "--spec=jit");
    ck_assert_str_eq(text_at(run, "results.0.status"), "ok");
    ck_assert_str_eq(text_at(run, "results.0.axes.value-size"), "16");
}

static const struct {
    const char *flag;
    int exit_code;
    const char *message;
} MISTAKES[] = {
    {"--site=all", 1, "integer keys in first and text keys in words"},
    {"--site=1,5", 1, "no site 5; choose from 1 to 4"},
    {"--site=1,third", 1, "no site named 'third'"},
    {"--site=0", 2, "'0' is not a whole number from 1"},
    {"--site=1,", 2, "'' is not a whole number from 1"},
};

START_TEST(a_bad_choice_is_named)
{
    g_autofree char *path = trace_of_four_sites();
    g_auto(Process) lab = run_lab("replay", path, MISTAKES[_i].flag);
    assert_contains(lab.err, MISTAKES[_i].message);
    ck_assert_int_eq(lab.exit_code, MISTAKES[_i].exit_code);
}

START_TEST(numbered_maps_can_be_chosen_from_a_pipe)
{
    g_autofree char *path = _i ? test_random_trace(false, 8, 80) : g_strdup(VERSION_1);
    g_autofree char *script =
        g_strdup_printf("lab replay <(cat '%s') --site='map 0,map 7' --once --spec=jit", path);
    assert_shell(script, 0, _i ? "on maps 0,7 of" : "on maps 7,0 of");
}

/* Work that grew with the square of either would outlast the suite's time limit. */
enum { MANY_SITES = 300000, MANY_MAPS = 1000000 };

START_TEST(many_sites_with_times_are_listed)
{
    g_autofree char *path = test_file("many.trace", "");
    struct lab_trace trace;
    ck_assert(lab_trace_open_sites(&trace, path));
    for (uint64_t site = 1; site <= MANY_SITES; site++)
        lab_trace_site(&trace, site << 32, "site", "", "integer", 8);
    for (uint64_t site = 1; site <= MANY_SITES; site++) {
        lab_trace_event_(&trace, LAB_TRACE_TIME, 0, MANY_SITES);
        lab_trace_event_(&trace, LAB_TRACE_TIME, site << 32, site);
    }
    ck_assert(lab_trace_close(&trace));
    g_autoptr(GPtrArray) sites = trace_sites(path, true, NULL);
    ck_assert_uint_eq(sites->len, MANY_SITES);
    ck_assert_double_eq(((const struct trace_site *)sites->pdata[MANY_SITES / 4 - 1])->share, 0.25);
}

START_TEST(many_maps_that_differ_in_their_high_bits_are_listed)
{
    g_autofree char *path = test_file("many.trace", "");
    struct lab_trace trace;
    ck_assert(lab_trace_open_sites(&trace, path));
    lab_trace_site(&trace, 1, "site", "", "integer", 8);
    for (uint64_t map = 0; map < MANY_MAPS; map++)
        lab_trace_create(&trace, map << 32, 1);
    ck_assert(lab_trace_close(&trace));
    g_autoptr(GPtrArray) sites = trace_sites(path, true, NULL);
    ck_assert_uint_eq(((const struct trace_site *)sites->pdata[0])->maps, MANY_MAPS);
}

START_TEST(sites_of_one_type_divide_its_time)
{
    enum { TYPE = 7 };
    g_autofree char *path = test_file("one-type.trace", "");
    struct lab_trace trace;
    ck_assert(lab_trace_open_sites(&trace, path));
    for (uint64_t number = 1; number <= 2; number++) {
        uint8_t site[64];
        const uint64_t numbers[] = {number, 8, 4 * number, TYPE, 0};
        const uint8_t *end =
            lab_trace_encode_site_(site, numbers, (const char *[]){"s", "std", "integer"});
        ck_assert_uint_eq(fwrite(site, (size_t)(end - site), 1, trace.file), 1);
        lab_trace_create(&trace, number, number);
        for (uint64_t key = 0; key < 10 * number; key++)
            lab_trace_key(&trace, number, LAB_TRACE_UPDATE, &key, sizeof key);
    }
    lab_trace_event_(&trace, LAB_TRACE_TIME, 0, 1000);
    lab_trace_event_(&trace, LAB_TRACE_TIME, TYPE, 600);
    ck_assert(lab_trace_close(&trace));
    g_autoptr(GPtrArray) sites = trace_sites(path, false, NULL);
    ck_assert_uint_eq(sites->len, 2);
    ck_assert_double_eq_tol(((const struct trace_site *)sites->pdata[0])->share, 0.4, 1e-9);
    ck_assert_double_eq_tol(((const struct trace_site *)sites->pdata[1])->share, 0.2, 1e-9);
}

void add_tests(TCase *tests)
{
    tcase_add_test(tests, sites_played_together_keep_their_maps_apart_and_add_their_shares);
    tcase_add_test(tests, unlike_sites_play_on_the_largest_values_and_have_no_share);
    tcase_add_loop_test(tests, a_bad_choice_is_named, 0, G_N_ELEMENTS(MISTAKES));
    tcase_add_loop_test(tests, numbered_maps_can_be_chosen_from_a_pipe, 0, 2);
    tcase_add_test(tests, many_sites_with_times_are_listed);
    tcase_add_test(tests, many_maps_that_differ_in_their_high_bits_are_listed);
    tcase_add_test(tests, sites_of_one_type_divide_its_time);
}
