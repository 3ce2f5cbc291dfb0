/* The traces and patterns that earlier releases wrote give what they gave in those releases. */
#include "life/patterns/pattern.h"
#include "tests/support/support.h"
#include "workloads/traces/trace.h"

#define DATA LAB_SOURCE_DIR "/tests/data/"

/* The figures are those that release 0.2.0 printed, where --map chose what has a name here. */
static const struct {
    const char *file;
    struct site_choice site;
    const char *subject;
    uint64_t untimed, timed, value_size, digest;
} REPLAYS[] = {
    {"release-0.1.0/life.trace", {0}, "maps 1,0", 119, 974, 8, 0x6ff92ad8d65a69f8},
    {"release-0.1.0/life.trace", {.name = "map 1"}, "map 1", 112, 896, 8, 0x2bb65451a824db01},
    {"release-0.2.0/life.trace", {0}, "maps 1,0", 119, 839, 8, 0x5c5f1368f0c4b618},
    {"release-0.2.0/life.trace", {.name = "map 0"}, "map 0", 7, 63, 8, 0x7b687fc89a1a3ec4},
    {"release-0.2.0/life.trace", {1}, "map 1", 112, 776, 8, 0x80d7db4fd1cf2d78},
    /* Every call of lab_trace.h, with records of version 1 among those of version 2. */
    {"release-0.2.0/by-hand.trace", {0}, "site 1 (ids)", 6, 19, 4, 0x2a7dcb98a004822c},
    {"release-0.2.0/by-hand.trace", {2}, "site 2 (names)", 3, 9, 0, 0x5031768697bf8d94},
    /* `lab record` on a program that copies a map and forks, and on programs/tables.c. */
    {"release-0.2.0/containers.trace",
     {0},
     "site 1 (std::unordered_map<std::string, int>)",
     0,
     201,
     4,
     0x103},
    {"release-0.2.0/containers.trace",
     {2},
     "site 2 (std::unordered_set<long int>)",
     0,
     102,
     0,
     0xcb},
    {"release-0.2.0/glib.trace", {0}, "site 1 (GHashTable from app+0x1265)", 0, 700, 8, 0x1d6b4},
    {"release-0.2.0/glib.trace", {2}, "site 2 (GHashTable from app+0x1330)", 0, 200, 8, 0},
    {"release-0.2.0/glib.trace",
     {3},
     "site 3 (GHashTable from app+0x1382)",
     0,
     1,
     8,
     0x3d85901da65dd0d5},
};

START_TEST(a_stored_trace_replays_as_it_did)
{
    g_autofree char *path = g_strconcat(DATA, REPLAYS[_i].file, NULL);
    g_autoptr(GError) error = NULL;
    g_autoptr(Trace) trace = trace_read(path, &(struct trace_part){{REPLAYS[_i].site}}, &error);
    assert_no_error(error);
    ck_assert_str_eq(trace->subject, REPLAYS[_i].subject);
    ck_assert_uint_eq(trace->untimed, REPLAYS[_i].untimed);
    ck_assert_uint_eq(trace->timed, REPLAYS[_i].timed);
    ck_assert_uint_eq(trace->site ? site_played_value_size(trace->site) : DEFAULT_VALUE_SIZE,
                      REPLAYS[_i].value_size);
    ck_assert_uint_eq(trace_digest(trace, REPLAYS[_i].value_size), REPLAYS[_i].digest);
}

START_TEST(a_stored_site_keeps_its_description)
{
    g_autoptr(GPtrArray) sites = trace_sites(DATA "release-0.2.0/containers.trace", true, NULL);
    ck_assert_uint_eq(sites->len, 2);
    const struct trace_site *words = sites->pdata[0];
    ck_assert_str_eq(words->library, "std");
    ck_assert(words->key_type == KEY_TEXT && words->usage.owns_texts);
    ck_assert(words->maps == 4 && words->peak_entries == 30);
    ck_assert_double_eq(words->share, 0); /* it was sampled, and never met */
}

/* Each holds generation 5 of the acorn. */
static const char *const PATTERNS[] = {"release-0.1.0/saved.rle", "release-0.1.0/saved.cells",
                                       "release-0.2.0/saved.rle", "release-0.2.0/saved.cells"};

START_TEST(a_stored_pattern_keeps_its_cells_and_position)
{
    const char expected[] = "#CXRLE Pos=1,-1\nx = 6, y = 4\n2b3o$b2o2bo$o3b2o$2ob2o!";
    g_autofree char *path = g_strconcat(DATA, PATTERNS[_i], NULL);
    g_autoptr(Pattern) stored = pattern_read(path, &DEFAULT_READING, NULL),
                       right =
                           pattern_parse("", expected, strlen(expected), &DEFAULT_READING, NULL);
    ck_assert_uint_eq(stored->cells->len, 13);
    ck_assert_uint_eq(cells_digest(stored->cells), cells_digest(right->cells));
}

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, a_stored_trace_replays_as_it_did, 0, G_N_ELEMENTS(REPLAYS));
    tcase_add_test(tests, a_stored_site_keeps_its_description);
    tcase_add_loop_test(tests, a_stored_pattern_keeps_its_cells_and_position, 0,
                        G_N_ELEMENTS(PATTERNS));
}
