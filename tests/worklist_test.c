/* Replaying a program that keeps taking the first entry of a map. */
#include "workloads/traces/worklist.h"

#include "tests/support/process.h"
#include "tests/support/traces.h"
#include "workloads/include/lab_trace.h"

enum { ENTRIES = 300 };

/* What the program does for each entry, after it has filled the map. */
enum step {
    LOOK = 'l',
    STEP_ONCE = 's',
    ERASE = 'e',
    FIND = 'f',
    ADD_AND_DROP = 'a',
    USE_ANOTHER_MAP = 'o'
};

static const struct worklist {
    const char *steps;
    uint32_t takes;
    bool follows_order;
} PROGRAMS[] = {
    {"le", ENTRIES},        /* erase(begin()) */
    {"lloe", ENTRIES},      /* reads the entry, and notes it elsewhere before erasing it */
    {"lef", ENTRIES, true}, /* what is still in the map depends on the table */
    {"lea", ENTRIES, true}, /* likewise */
    {"se", ENTRIES},        /* as with GLib's iterator */
    {"lfe", 0, true},       /* nothing shows that it erased what it looked at */
    {"e", 0},               /* erases keys that it knows */
    {"lf", 0},              /* no front is emptied */
};

static void write_key(struct lab_trace *trace, uint64_t map, enum lab_trace_operation operation,
                      uint64_t number, bool is_text)
{
    g_autofree char *text = g_strdup_printf("a text of some length, %lu", number);
    if (is_text)
        lab_trace_key(trace, map, operation, text, strlen(text));
    else
        lab_trace_key(trace, map, operation, &number, sizeof number);
}

static void write_step(struct lab_trace *trace, enum step step, uint64_t entry, bool is_text)
{
    switch (step) {
    case LOOK:
    case STEP_ONCE:
        lab_trace_iterate(trace, 0, step == STEP_ONCE);
        break;
    case ERASE:
        write_key(trace, 0, LAB_TRACE_ERASE, entry, is_text);
        break;
    case FIND:
        write_key(trace, 0, LAB_TRACE_FIND, entry + 1, is_text);
        break;
    case ADD_AND_DROP:
        write_key(trace, 0, LAB_TRACE_INSERT, ENTRIES, is_text);
        write_key(trace, 0, LAB_TRACE_ERASE, ENTRIES, is_text);
        break;
    case USE_ANOTHER_MAP:
        write_key(trace, 1, LAB_TRACE_UPDATE, entry, is_text);
    }
}

static char *trace_of(const struct worklist *program, bool is_text)
{
    char *path = test_file("worklist.trace", "");
    struct lab_trace trace;
    ck_assert(lab_trace_open_sites(&trace, path));
    lab_trace_site(&trace, 1, "work", "", is_text ? "text" : "integer", 8);
    lab_trace_create(&trace, 0, 1);
    lab_trace_create(&trace, 1, 1);
    for (uint64_t i = 0; i < ENTRIES; i++)
        write_key(&trace, 0, LAB_TRACE_INSERT, i, is_text);
    for (uint64_t i = 0; i < ENTRIES; i++) {
        if (i == ENTRIES / 3)
            lab_trace_start_timing(&trace);
        for (const char *step = program->steps; *step; step++)
            write_step(&trace, (enum step)step[0], i, is_text);
    }
    ck_assert(lab_trace_close(&trace));
    return path;
}

static uint32_t count_takes(const struct trace *trace)
{
    uint32_t takes = 0;
    for (guint i = 0; i < trace->events->len; i++)
        takes += g_array_index(trace->events, struct trace_event, i).kind == EVENT_TAKE;
    return takes;
}

START_TEST(a_worklist_is_recognised)
{
    g_autofree char *path = trace_of(&PROGRAMS[_i], false);
    g_autoptr(Trace) trace = trace_read(path, &(struct trace_part){0}, NULL);
    ck_assert_int_eq(trace_adapt_worklists(trace), PROGRAMS[_i].follows_order);
    ck_assert_uint_eq(count_takes(trace), PROGRAMS[_i].takes);
}

static const struct {
    size_t program;
    bool is_text;
    const char *tables, *first;
} REPLAYS[] = {
    {1, false, "--table=all"},
    {1, true, "--table=swiss,chained,glib"},
    {0, false, "--table=linear,swiss", "--first=450"}, /* ends with the map half empty */
    {2, false, "--table=linear,swiss"},
    {4, false, "--table=linear,glib"},
};

/* A replay that disagrees with the model fails. */
START_TEST(tables_take_their_own_first_entries)
{
    g_autofree char *path = trace_of(&PROGRAMS[REPLAYS[_i].program], REPLAYS[_i].is_text);
    g_auto(Process) lab = run_lab("replay", path, "--rounds=1", "--spec=jit", "--hash=xxh3",
                                  REPLAYS[_i].tables, REPLAYS[_i].first);
    ck_assert_msg(lab.exit_code == 0, "%s%s", lab.out, lab.err);
}

/* Erasing the recorded keys would cost probes, and would leave the front of the table full. */
START_TEST(a_take_looks_up_no_key)
{
    g_autofree char *path = trace_of(&PROGRAMS[1], false);
    json_auto_t *run = lab_json("replay", path, "--rounds=1", "--spec=jit", "--table=swiss");
    const double timed_entries = ENTRIES * 2.0 / 3; /* each has an update of the other map */
    ck_assert_double_eq(number_at(run, "results.0.counters.operations"), timed_entries);
}

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, a_worklist_is_recognised, 0, G_N_ELEMENTS(PROGRAMS));
    tcase_add_loop_test(tests, tables_take_their_own_first_entries, 0, G_N_ELEMENTS(REPLAYS));
    tcase_add_test(tests, a_take_looks_up_no_key);
}
