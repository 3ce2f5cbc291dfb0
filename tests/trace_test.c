/* Writing a trace, and reading it back. */
#include <sys/stat.h>
#include <sys/wait.h>
#include <zlib.h>

#include "tests/support/process.h"
#include "tests/support/traces.h"
#include "workloads/include/lab_trace.h"
#include "workloads/traces/trace.h"

#define HEADER_2 "\211lab-trace\r\n\2\0\0\0"
#define SITE "s\0\0\0\0\0\1n\0\3u32"
#define NUMBERED_SITE "s\0\0\0\0\10\1m\0\3u32"
#define FIND_1 "f\0\1\0\0\0\0\0\0\0"

static const struct trace_part WHOLE;

static GBytes *contents_of(const char *path)
{
    char *data;
    size_t size;
    ck_assert(g_file_get_contents(path, &data, &size, NULL));
    return g_bytes_new_take(data, size);
}

/* These two look for what data/recorder.c records. */
static void assert_integer_maps(const char *path)
{
    const struct trace_part part = {{{.name = "map 0"}, {.name = "map 7"}}};
    g_autoptr(Trace) trace = trace_read(path, &part, NULL);
    const uint64_t keys[] = {0, UINT64_MAX, 0x0102030405060708, 0};
    const uint8_t kinds[] = {OPERATION_INSERT, OPERATION_UPDATE, OPERATION_FIND, OPERATION_ERASE};
    const uint32_t maps[] = {0, 1, 0, 0};
    ck_assert(trace->key_type == KEY_INTEGER && trace->maps == 2 && trace->events->len == 0);
    ck_assert(trace->untimed == 1 && trace->timed == 3);
    ck_assert_str_eq(trace->subject, "maps 7,0");
    ck_assert_mem_eq(trace->operations.maps->data, maps, sizeof maps);
    ck_assert_mem_eq(trace->operations.keys->data, keys, sizeof keys);
    ck_assert_mem_eq(trace->operations.kinds->data, kinds, sizeof kinds);
    g_autoptr(Keys) distinct = trace_keys(trace, 1);
    ck_assert_uint_eq(distinct->array->len, 3);
}

static void assert_text_map(const char *path)
{
    g_autoptr(Trace) trace = trace_read(path, &(struct trace_part){{{.name = "map 255"}}}, NULL);
    const uint64_t *words = key_at(trace->operations.keys, 0), lengths[] = {5, 0, 300, 4};
    ck_assert(trace->key_type == KEY_TEXT && trace->untimed == 1 && trace->timed == 3);
    for (size_t i = 0; i < G_N_ELEMENTS(lengths); i++)
        ck_assert_uint_eq(text_of_word(words[i])->length, lengths[i]);
    ck_assert_mem_eq(text_of_word(words[0])->data, "acorn", 5);
    ck_assert_mem_eq(text_of_word(words[3])->data, "a\0\r\n", 4);
}

START_TEST(version_1_gives_its_maps)
{
    assert_integer_maps(VERSION_1);
    assert_text_map(VERSION_1);
}

static const char *const COMPILERS[][4] = {
    {"gcc", "-xc", "-std=c99", "-Wmissing-prototypes"},
    {"clang", "-xc", "-std=c99", "-Wmissing-prototypes"},
    {"g++", "-xc++", "-std=c++11", "-Wold-style-cast"},
    {"clang++", "-xc++", "-std=c++17", "-Wold-style-cast"},
};

START_TEST(the_recorder_compiles_cleanly_and_writes_version_2)
{
    const char *const *compiler = COMPILERS[_i];
    const char *include = "-I" LAB_SOURCE_DIR;
    const char *source = LAB_SOURCE_DIR "/tests/data/recorder.c";
    g_autofree char *program = test_file("recorder", ""), *path = test_file("new.trace", "");
    g_auto(Process) built = run_program(
        (const char *const[]){compiler[0], compiler[1], compiler[2], compiler[3], "-O2", "-Wall",
                              "-Wextra", "-Wpedantic", "-Wconversion", "-Wshadow", "-Werror",
                              include, source, "-o", program, NULL},
        NULL);
    ck_assert_msg(built.exit_code == 0, "%s", built.err);
    g_auto(Process) ran = run_program((const char *const[]){program, path, NULL}, NULL);
    ck_assert_int_eq(ran.exit_code, 0);
    g_autoptr(GBytes) written = contents_of(path);
    ck_assert_mem_eq(g_bytes_get_data(written, NULL), HEADER_2, sizeof HEADER_2 - 1);
    assert_integer_maps(path);
    assert_text_map(path);
}

static mode_t mode_of(const char *path)
{
    struct stat status;
    ck_assert_int_eq(stat(path, &status), 0);
    return status.st_mode & ACCESSPERMS;
}

START_TEST(the_recorder_keeps_its_file_private_and_spares_any_other)
{
    g_autofree char *notes = test_file("notes", "my notes"),
                    *path = g_strconcat(notes, ".trace", NULL);
    struct lab_trace trace;
    umask(0);
    ck_assert(lab_trace_open(&trace, path) && lab_trace_close(&trace));
    ck_assert_uint_eq(mode_of(path), 0600);
    ck_assert_int_eq(chmod(path, 0644), 0);
    ck_assert(lab_trace_open(&trace, path) && lab_trace_close(&trace));
    ck_assert_uint_eq(mode_of(path), 0600);

    ck_assert(!lab_trace_open(&trace, notes) && errno == EEXIST);
    g_autoptr(GBytes) kept = contents_of(notes);
    ck_assert_str_eq(g_bytes_get_data(kept, NULL), "my notes");
}

enum { THREADS = 4, NUMBERED_MAPS = 256 };

static void *update_every_map(void *trace)
{
    for (uint32_t map = 0; map < NUMBERED_MAPS; map++)
        lab_trace_integer(trace, (uint8_t)map, LAB_TRACE_UPDATE, 1);
    return NULL;
}

START_TEST(threads_share_maps_that_were_never_introduced)
{
    g_autofree char *path = test_file("threads.trace", "");
    struct lab_trace trace;
    GThread *threads[THREADS];
    ck_assert(lab_trace_open(&trace, path));
    for (size_t i = 0; i < THREADS; i++)
        threads[i] = g_thread_new(NULL, update_every_map, &trace);
    for (size_t i = 0; i < THREADS; i++)
        g_thread_join(threads[i]);
    lab_trace_describe_(&trace, 0, false, 0); /* as a thread does that loses a race */
    ck_assert(lab_trace_close(&trace));
    g_autoptr(Trace) read = trace_read(path, &WHOLE, NULL);
    ck_assert(read->maps == NUMBERED_MAPS && read->timed == (uint64_t)THREADS * NUMBERED_MAPS);
    g_autoptr(GPtrArray) sites = trace_sites(path, false, NULL);
    for (guint i = 0; i < sites->len; i++)
        ck_assert_uint_eq(((const struct trace_site *)sites->pdata[i])->maps, 1);
}

START_TEST(the_recorder_owns_up_to_a_loss)
{
    struct lab_trace trace;
    ck_assert(lab_trace_open(&trace, NULL) && lab_trace_close(&trace));
    ck_assert(lab_trace_open(&trace, "/dev/full") && !lab_trace_close(&trace));

    g_autofree char *path = test_file("lossy.trace", ""), *key = g_malloc0(LAB_TRACE_MAX_TEXT + 1);
    ck_assert(lab_trace_open(&trace, path));
    lab_trace_text(&trace, 0, LAB_TRACE_FIND, key, LAB_TRACE_MAX_TEXT);
    lab_trace_text(&trace, 0, LAB_TRACE_FIND, key, LAB_TRACE_MAX_TEXT + 1);
    ck_assert(!lab_trace_close(&trace));
    g_autoptr(GError) error = NULL;
    ck_assert(!trace_read(path, &WHOLE, &error));
    assert_contains(error->message, "after 1 operation: it has no end mark");
}

enum { CHILD_EXITS, CHILD_RECORDS_ON, CHILD_OPENS_ITS_OWN, CHILD_WAYS };

START_TEST(a_fork_repeats_no_operation)
{
    g_autofree char *path = test_file("parent.trace", ""), *own = test_file("child.trace", "");
    struct lab_trace trace;
    ck_assert(lab_trace_open(&trace, path));
    for (uint64_t key = 0; key < 800; key++)
        lab_trace_integer(&trace, 0, LAB_TRACE_UPDATE, key);
    if (fork() == 0) {
        if (_i == CHILD_OPENS_ITS_OWN)
            lab_trace_open(&trace, own);
        lab_trace_integer(&trace, 0, LAB_TRACE_FIND, 1);
        const bool lost = _i != CHILD_EXITS && !lab_trace_close(&trace);
        fflush(NULL); /* as exit does */
        _exit(lost);
    }
    int status;
    wait(&status);
    ck_assert_int_eq(WEXITSTATUS(status), _i == CHILD_RECORDS_ON);
    ck_assert(lab_trace_close(&trace));
    g_autoptr(Trace) parent = trace_read(path, &WHOLE, NULL), child = trace_read(own, &WHOLE, NULL);
    ck_assert_uint_eq(parent->timed, 800);
    ck_assert_uint_eq(child ? child->timed : 0, _i == CHILD_OPENS_ITS_OWN);
}

START_TEST(a_trace_cut_anywhere_says_where_and_how_to_use_the_rest)
{
    const char whole[] = HEADER FIND_1 FIND_1 FIND_1 ".";
    for (size_t size = 16; size < sizeof whole - 1; size++) {
        const size_t complete = (size - 16) / 10;
        g_autoptr(GError) error = NULL;
        g_autofree char *where =
            g_strdup_printf("at byte %zu, after %zu operation", 16 + 10 * complete, complete);
        ck_assert(!trace_parse("cut", whole, size, &WHOLE, &error));
        assert_contains(error->message, "cut is truncated");
        assert_contains(error->message, where);
        if (complete == 0)
            continue;
        g_autofree char *flag = g_strdup_printf("--first=%zu", complete);
        assert_contains(error->message, flag);
        g_autoptr(Trace) rest =
            trace_parse("cut", whole, size, &(struct trace_part){.first = complete}, NULL);
        ck_assert_uint_eq(rest->timed, complete);
    }
}

#define BAD(bytes, message)               \
    {                                     \
        bytes, sizeof(bytes) - 1, message \
    }
static const struct {
    const char *bytes;
    size_t size;
    const char *message;
} BAD_FILES[] = {
    BAD("", "truncated at byte 0"),
    BAD("\211lab", "truncated"),
    BAD("1\n2\n", "is not a trace"),
    BAD("\211lab-trace\n\1\0\0\0.", "copied as text"),
    BAD("\211lab-trace\r\n\3\0\0\0.", "version 3"),
    BAD(HEADER_2 "c\1\0.", "site that was not described"),
    BAD(HEADER_2 SITE "\xc4\1k.", "was not created"),
    BAD(HEADER_2 SITE "c\1\0\xc4\1kd\1\0\x84k.", "names no map"),
    BAD(HEADER_2 SITE "c\1\0\xd4\1large.", "longer than its site's key type"),
    BAD(HEADER_2 SITE "c\1\0\xc4\1k", "after 1 operation: it has no end mark"),
    BAD(HEADER_2 SITE "c\1\0.", "no operations at site 1"),
    BAD(HEADER_2 NUMBERED_SITE "c\1\0x\1\0.", "no record of a numbered map"),
    BAD(HEADER_2 NUMBERED_SITE SITE ".", "both numbered maps and other sites"),
    BAD(HEADER_2 ".", "has no operations"),
    BAD(HEADER ".", "has no operations"),
    BAD(HEADER FIND_1 ">.", "nothing to time"),
    BAD(HEADER FIND_1 "\0\0\0", "damaged at byte 26"),
    BAD(HEADER FIND_1 "." FIND_1, "more follows its end mark"),
    BAD(HEADER "F\0\xff\xff\xff\xff", "longer than 1048576"),
    BAD(HEADER FIND_1 "F\3\1\0\0\0a.", "text keys in map 3"),
};

START_TEST(a_bad_file_is_refused_with_its_cause)
{
    g_autoptr(GError) error = NULL;
    ck_assert(!trace_parse("bad", BAD_FILES[_i].bytes, BAD_FILES[_i].size, &WHOLE, &error));
    assert_contains(error->message, BAD_FILES[_i].message);
}

START_TEST(a_trace_of_numbered_maps_refuses_the_calls_for_sites)
{
    g_autofree char *path = test_file("mixed.trace", "");
    struct lab_trace trace;
    ck_assert(lab_trace_open(&trace, path));
    lab_trace_clear(&trace, 0);
    ck_assert(!lab_trace_close(&trace));
}

START_TEST(gzip_is_read_and_checked)
{
    g_autofree char *path = test_file("packed.trace.gz", "");
    gzFile file = gzopen(path, "wb");
    gzwrite(file, HEADER FIND_1 ".", 27);
    gzclose(file);
    g_autoptr(Trace) trace = trace_read(path, &WHOLE, NULL);
    ck_assert_uint_eq(trace->timed, 1);

    size_t size;
    g_autofree uint8_t *bytes = g_bytes_unref_to_data(contents_of(path), &size);
    bytes[size - 8] ^= 1; /* the CRC */
    g_autoptr(GError) error = NULL;
    ck_assert(!trace_parse("packed", bytes, size, &WHOLE, &error));
    assert_contains(error->message, "gzip data is corrupt");
}

START_TEST(life_records_one_operation_for_each_hash_call)
{
    g_autofree char *path = test_file("life.trace", ""),
                    *flag = g_strconcat("--record=", path, NULL);
    json_auto_t *run = lab_json("life", "--gens=100", "--spec=jit", "--rounds=1", flag);
    g_autoptr(Trace) trace = trace_read(path, &WHOLE, NULL);
    ck_assert_uint_eq(trace->untimed, 7 * (1 + 2 * 8)); /* seeding the acorn */
    ck_assert_double_eq((double)trace->timed, number_at(run, "results.0.counters.hash_calls"));

    double population = 0;
    for (guint i = 0; i < trace->operations.kinds->len; i++) {
        const uint8_t kind = trace->operations.kinds->data[i];
        if (g_array_index(trace->operations.maps, uint32_t, i) ==
            (g_str_equal(trace->subject, "maps 0,1") ? 0 : 1))
            population += (kind == OPERATION_INSERT) - (kind == OPERATION_ERASE);
    }
    ck_assert_double_eq(population, number_at(run, "results.0.population"));
}

void add_tests(TCase *tests)
{
    tcase_add_test(tests, version_1_gives_its_maps);
    tcase_add_loop_test(tests, the_recorder_compiles_cleanly_and_writes_version_2, 0,
                        G_N_ELEMENTS(COMPILERS));
    tcase_add_test(tests, the_recorder_keeps_its_file_private_and_spares_any_other);
    tcase_add_test(tests, threads_share_maps_that_were_never_introduced);
    tcase_add_test(tests, the_recorder_owns_up_to_a_loss);
    tcase_add_loop_test(tests, a_fork_repeats_no_operation, 0, CHILD_WAYS);
    tcase_add_test(tests, a_trace_cut_anywhere_says_where_and_how_to_use_the_rest);
    tcase_add_loop_test(tests, a_bad_file_is_refused_with_its_cause, 0, G_N_ELEMENTS(BAD_FILES));
    tcase_add_test(tests, a_trace_of_numbered_maps_refuses_the_calls_for_sites);
    tcase_add_test(tests, gzip_is_read_and_checked);
    tcase_add_test(tests, life_records_one_operation_for_each_hash_call);
}
