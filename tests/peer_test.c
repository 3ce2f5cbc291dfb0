/* Other people's tables: right, measured, aligned, and named with their package when missing. */
#include <unistd.h>

#include "jit/counters.h"
#include "jit/hashes/hash.h"
#include "jit/memory_account.h"
#include "lab/flags/catalogue.h"
#include "lab/libraries/library.h"
#include "life/engines/engine.h"
#include "life/reference.h"
#include "life/world.h"
#include "reports/findings/measuring.h"
#include "tests/support/findings.h"
#include "tests/support/life.h"
#include "tests/support/model.h"
#include "tests/support/process.h"
#include "workloads/workload.h"

enum { KEYS = 700 };
static const char *const KEY_TYPES[] = {"text",    "u64+u8+u16", "u32", "integer",
                                        "bytes21", "u16",        "f64"};
static const uint64_t VALUE_SIZES[] = {8, 0, 3, 1, 56, 4};

static int count_peers(void)
{
    int count = 0;
    while (peer_numbered((size_t)count))
        count++;
    return count;
}

static bool is_thorough(void)
{
    return g_getenv("LAB_TEST_THOROUGH") != NULL;
}

/* C++ is slow to compile, so a module holds several maps. */
struct sizes {
    int first, count;
};

static uint64_t size_at(const struct sizes *sizes, int index)
{
    return VALUE_SIZES[(sizes->first + index) % G_N_ELEMENTS(VALUE_SIZES)];
}

static void emit_maps(struct generator *generator, const void *context)
{
    const struct sizes *sizes = context;
    for (int i = 0; i < sizes->count; i++)
        model_emit(map_define(generator, ir_format(generator->ir, "map%d", i), size_at(sizes, i)));
}

static void check_map(struct model_map map, const struct variant *variant)
{
    const uint64_t *account = map.account;
    uint64_t unread[ACCOUNT_ENTRIES] = {0};
    const bool survives_refusal = !g_str_equal(variant->table->name, "abseil");
    if (!survives_refusal)
        map.account = unread;
    g_autoptr(GError) error = NULL;
    g_autoptr(ModelKeys) keys = model_keys_new(variant->key_type, KEYS);
    if (!model_check(&map, keys, map.value_size, NULL, &error))
        ck_abort_msg("%s from %s to %d bytes: %s", variant->table->name, variant->key_type->name,
                     (int)map.value_size, error->message);
    ck_assert_uint_gt(account[ACCOUNT_PEAK], KEYS * variant->key_type->size);
    ck_assert_uint_eq(account[ACCOUNT_HELD], 0);
}

#ifndef LAB_SANITIZE /* whose malloc keeps no figures */
#include <malloc.h>

static double heap_in_use(void)
{
    const struct mallinfo2 heap = mallinfo2();
    return (double)(heap.uordblks + heap.hblkhd);
}

static void check_memory(const struct model_map *map)
{
    g_autoptr(ModelKeys) keys = model_keys_new(map->key_type, 20000);
    const double before = heap_in_use();
    void *table = map->create();
    for (guint i = 0; i < keys->stored->len; i++)
        map->upsert(table, keys->stored->data + (size_t)i * map->key_type->size);
    ck_assert_double_eq_tol((double)map->account[ACCOUNT_HELD] / (heap_in_use() - before), 1, 0.1);
    map->destroy(table);
}
#else
#include <sanitizer/lsan_interface.h>

#define check_memory(map)
#endif

/* Abseil's is left empty by this, where the model would demand that nothing change. */
static void check_limit(const struct model_map *map, const struct library *library)
{
    g_autoptr(ModelKeys) keys = model_keys_new(map->key_type, 5000);
    map->account[ACCOUNT_LIMIT] = 10000;
    void *table = map->create();
    guint stored = 0;
    while (map->upsert(table, keys->stored->data + (size_t)stored * map->key_type->size))
        ck_assert_uint_lt(++stored, keys->stored->len);
    g_autoptr(GError) error = NULL;
    library_out_of_memory(library, &error);
    assert_contains(error->message, "--max-memory");
    map->destroy(table);
}

START_TEST(a_peer_agrees_with_the_model_and_its_memory_is_measured)
{
    const int peer = _i % count_peers(), turn = _i / count_peers();
    struct variant variant = test_variant();
    variant.table = peer_table(peer_numbered((size_t)peer));
    variant.key_type = key_type_named(KEY_TYPES[(peer + turn) % G_N_ELEMENTS(KEY_TYPES)], NULL);
    variant.hash = &xxh3_hash; /* which takes every type of key */
    variant.ops_call = (enum call)((peer + turn) % 3);
    variant.isa = _i % 4 == 3 ? ISA_BASELINE : variant.isa;
    const struct sizes sizes = {peer + 2 * turn, is_thorough() ? G_N_ELEMENTS(VALUE_SIZES) : 1};
    const struct library library =
        test_library(&variant, (struct program){emit_maps, &sizes}, BUILD_TIMED);
    struct model_map map;
    for (int i = 0; i < sizes.count; i++) {
        g_autofree char *name = g_strdup_printf("map%d", i);
        map = model_bind(&library, name, &variant);
        map.value_size = size_at(&sizes, i);
        map.name = "map";
        check_map(map, &variant);
        check_memory(&map);
    }
#ifdef LAB_SANITIZE
    if (variant.table == table_named("abseil"))
        __lsan_disable(); /* its adapter abandons the table after a failed allocation */
#endif
    check_limit(&map, &library);
}

static void emit_world(struct generator *generator, const void *rule)
{
    world_emit(generator, settings_of(generator->variant).engine, *(const struct rule *)rule);
}

START_TEST(life_on_a_peer_agrees_with_the_reference)
{
    const int peer = _i % count_peers(), turn = _i / count_peers();
    struct variant variant = test_variant();
    variant.table = peer_table(peer_numbered((size_t)peer));
    variant.settings = SETTINGS(.engine = engines[(peer + turn + 2) % count_of(engines)]);
    if (settings_of(&variant).engine->takes_pairs)
        variant.key_type =
            key_type_named((const char *[]){"u32+u32", "integer", "u64+u64"}[_i % 3], NULL);
    struct rule rule;
    ck_assert(rule_parse("B3/S23", &rule, NULL));
    const struct library library =
        test_library(&variant, (struct program){emit_world, &rule}, BUILD_TIMED);
    g_autoptr(GArray) start = cells_new();
    for (int32_t i = 0; i < 1600; i += 1 + i * i % 5)
        cells_add(start, cell_at(i / 40 - 20, i % 40 - 13));
    cells_normalise(start);
    struct world *world = world_new(&library, start, NULL);
    ck_assert(world_advance(world, 40, NULL));
    g_autoptr(GArray) cells = world_cells(world), expected = reference_run(start, rule, 40, NULL);
    ck_assert_uint_gt(expected->len, 0);
    ck_assert_uint_eq(cells_digest(cells), cells_digest(expected));
    world_free(world);
    ck_assert_uint_eq(library.account[ACCOUNT_HELD], 0);
}

static void emit_kernel(struct generator *generator, const void *context G_GNUC_UNUSED)
{
    table_workload.emit(generator, NULL);
}

START_TEST(a_peer_can_take_labs_hash)
{
    struct variant variant = test_variant();
    variant.table = peer_table_with_labs_hash(peer_numbered((size_t)_i));
    variant.hash = &murmur3_hash;
    variant.hash_call = CALL_POINTER;
    const struct sizes sizes = {0, 1};
    const struct library library =
        test_library(&variant, (struct program){emit_maps, &sizes}, BUILD_COUNTING);
    check_map(model_bind(&library, "map0", &variant), &variant);
    ck_assert_uint_gt(library.counters[COUNTER_POINTER_CALLS], KEYS);
}

START_TEST(a_peer_is_built_at_every_alignment)
{
    struct variant variant = test_variant();
    variant.table = table_named("khash");
    struct build builds[ALIGNMENTS], *list[ALIGNMENTS];
    for (uint32_t i = 0; i < ALIGNMENTS; i++) {
        builds[i] = (struct build){&variant, {emit_kernel, NULL}, BUILD_TIMED, i};
        list[i] = &builds[i];
    }
    compile_builds(list, ALIGNMENTS, test_folder(), NULL, NULL);
    for (uint32_t i = 0; i < ALIGNMENTS; i++) {
        struct library library;
        ck_assert(!builds[i].problem && library_open(&library, builds[i].path, 0, NULL));
        ck_assert_uint_eq((uintptr_t)library.run % 64, i * ALIGNMENT_STEP);
        build_clear(&builds[i]);
    }
}

START_TEST(a_peer_runs_once_and_says_that_its_hash_is_its_own)
{
    json_t *run = lab_json("micro", "--kernel=table", "--table=khash", "--index=low,fib",
                           ("--hash=" LAB_SOURCE_DIR "/docs/examples/hash.c:finalise,mod"),
                           "--rem=div,const", "--eq-call=all", "--ops=1000", "--rounds=1");
    ck_assert_uint_eq(json_array_size(json_at(run, "results")), 1);
    ck_assert_str_eq(text_at(run, "results.0.variant"), "khash");
    required_record_at(run, "results.0.note_records", &table_is_peer);
    ck_assert_ptr_null(json_at(run, "results.0.axes.hash"));
    ck_assert_ptr_null(json_at(run, "results.0.counters.probes"));
    ck_assert_double_gt(number_at(run, "results.0.counters.table_bytes"), 0);
    json_decref(run);
}

/* A machine with no C++ compiler, where pkg-config knows of no library. */
static struct process run_on_bare_machine(const char *tables)
{
    g_autofree char *folder = test_new_folder();
    for (const char *const *tool = (const char *[]){"as", "ld", "gcc", "pkg-config", NULL}; *tool;
         tool++) {
        g_autofree char *real = g_find_program_in_path(*tool);
        g_autofree char *link = g_build_filename(folder, *tool, NULL);
        ck_assert_int_eq(symlink(real, link), 0);
    }
    g_auto(GStrv) environment = g_environ_setenv(g_get_environ(), "PATH", folder, true);
    environment = g_environ_setenv(environment, "PKG_CONFIG_LIBDIR", folder, true);
    return run_program((const char *const[]){LAB_BINARY, "micro", "--kernel=table", tables,
                                             "--spec=jit", "--ops=1000", "--once", "--format=json",
                                             NULL},
                       environment);
}

START_TEST(what_is_missing_is_named_with_its_package)
{
    g_auto(Process) boost = run_on_bare_machine("--table=linear,boost");
    ck_assert_int_eq(boost.exit_code, 2);
    assert_contains(boost.err, "install g++");
    g_auto(Process) all = run_on_bare_machine("--table=peers");
    ck_assert_int_eq(all.exit_code, 0);
    assert_contains(all.out, "Left out: glib is not on this machine; install libglib2.0-dev");
    assert_contains(all.out, "Left out: std needs the C++ compiler");
    json_t *run = json_loads(all.out, 0, NULL);
    ck_assert_uint_eq(json_array_size(json_at(run, "results")), 2);
    ck_assert_str_eq(text_at(run, "results.0.digest"), text_at(run, "results.1.digest"));
    json_decref(run);
}

void add_tests(TCase *tests)
{
    const int peers = count_peers();
    for (int i = 0; i < peers * (int)G_N_ELEMENTS(KEY_TYPES); i++) {
        const bool is_c = !peer_numbered((size_t)(i % peers))->container;
        if (is_thorough() || i < peers || (is_c && i / peers == 3))
            tcase_add_loop_test(tests, a_peer_agrees_with_the_model_and_its_memory_is_measured, i,
                                i + 1);
    }
    for (int i = 0; i < peers * count_of(engines); i++)
        if (is_thorough() || i < 2 || (i < peers && !peer_numbered((size_t)i)->container))
            tcase_add_loop_test(tests, life_on_a_peer_agrees_with_the_reference, i, i + 1);
    for (int i = 0; i < peers; i++)
        if (is_thorough() || i == 1 || !peer_numbered((size_t)i)->container)
            tcase_add_loop_test(tests, a_peer_can_take_labs_hash, i, i + 1);
    tcase_add_test(tests, a_peer_is_built_at_every_alignment);
    tcase_add_test(tests, a_peer_runs_once_and_says_that_its_hash_is_its_own);
    tcase_add_test(tests, what_is_missing_is_named_with_its_package);
}
