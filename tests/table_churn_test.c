/* Churn, and filling a table in another's order, stay linear however the keys are added. */
#include "jit/counters.h"
#include "jit/hashes/hash.h"
#include "jit/keys/type.h"
#include "jit/memory_account.h"
#include "jit/tables/table.h"
#include "tests/support/model.h"

enum { SLOTS = 1024, MOST_KEYS = 256 * SLOTS, TURNS = 100000, LONGEST_TEXT = 32 };

/* Keys go by number, and each one's value is that number. */
struct counted_map {
    struct library library;
    struct model_map call;
    uint8_t (*texts)[LONGEST_TEXT]; /* NULL for integers */
};

/* As the model's functions take and give a key. */
struct key {
    uint64_t word;
    struct text_key text; /* which the word points to, if it is one */
};

/* Leaves out what is not called here. */
static void emit(struct generator *generator, const void *context G_GNUC_UNUSED)
{
    struct map_type type = *map_define(generator, "map", generator->variant->value_size);
    type.find = type.find_many = type.peek = type.decrement = NULL;
    type.scan_keys = type.scan_values = NULL;
    model_emit(&type);
}

/* Some texts fit a slot, and some do not. */
static void make_key(const struct counted_map *map, uint32_t number, struct key *key)
{
    *key = (struct key){number};
    if (!map->texts)
        return;
    memcpy(map->texts[number], &number, sizeof number);
    const size_t length = sizeof number + number % (LONGEST_TEXT - sizeof number);
    *key = (struct key){(uintptr_t)&key->text, {map->texts[number], length}};
}

static void add_new(const struct counted_map *map, void *table, uint32_t number)
{
    struct key key;
    make_key(map, number, &key);
    uint8_t *value = NULL;
    bool added;
    if (number % 4 == 0)
        added = map->call.add_many(table, &key, 1, number, NULL);
    else if (number % 4 == 1)
        added = map->call.add(table, &key, number, NULL);
    else if (number % 4 == 2)
        added = map->call.put(table, &key, number);
    else
        added = (value = map->call.upsert(table, &key)) != NULL;
    if (!added)
        ck_abort_msg("out of memory");
    if (value)
        memcpy(value, &number, sizeof number);
}

static void *filled(const struct counted_map *map, uint32_t size)
{
    void *table = map->call.create();
    for (uint32_t number = 0; number < size; number++)
        add_new(map, table, number);
    return table;
}

static uint64_t all_probes(const struct counted_map *map)
{
    return map->library.counters[COUNTER_PROBES] + map->library.counters[COUNTER_REBUILD_PROBES];
}

static void check_churn_stays_cheap(const struct counted_map *map, uint32_t size)
{
    void *table = filled(map, size);
    const uint64_t probes = all_probes(map), bytes = map->call.account[ACCOUNT_HELD];
    for (uint32_t number = 0; number < TURNS; number++) {
        add_new(map, table, number + size);
        struct key oldest;
        make_key(map, number, &oldest);
        map->call.erase(table, &oldest);
    }
    ck_assert_uint_eq(map->call.size(table), size);
    ck_assert_uint_ge(all_probes(map) - probes, TURNS);
    ck_assert_uint_le(all_probes(map) - probes, 2 * TURNS * 12);
    ck_assert_uint_le(map->call.account[ACCOUNT_HELD], 2 * bytes);
    map->call.destroy(table);
}

/* Gives the numbers in the order of a walk that only reads, or of one that erases each. */
static GArray *order_of(const struct counted_map *map, void *table, bool draining)
{
    GArray *order = g_array_new(false, false, sizeof(uint32_t));
    struct any_iterator iterator;
    struct key key;
    map->call.begin(table, &iterator);
    for (const void *value;
         (value = draining ? map->call.advance(table, &iterator, &key)
                           : map->call.advance_reading(table, &iterator, &key));) {
        g_array_append_vals(order, value, 1);
        if (draining)
            map->call.erase_at(table, &iterator);
    }
    return order;
}

/* Probes for each key, when a new table is filled in a full one's order. */
static double cost_of_copying(const struct counted_map *map, uint32_t size, bool draining)
{
    void *source = filled(map, size), *copy = map->call.create();
    g_autoptr(GArray) order = order_of(map, source, draining);
    const uint64_t before = all_probes(map);
    for (guint i = 0; i < order->len; i++)
        add_new(map, copy, g_array_index(order, uint32_t, i));
    ck_assert_uint_eq(order->len, size);
    ck_assert_uint_eq(map->call.size(copy), size);
    map->call.destroy(source);
    map->call.destroy(copy);
    return (double)(all_probes(map) - before) / size;
}

static void check_stays_linear(const struct variant *variant)
{
    g_autofree void *texts =
        variant->key_type == KEY_TEXT ? g_malloc0_n(MOST_KEYS, LONGEST_TEXT) : NULL;
    struct counted_map map = {test_library(variant, (struct program){emit, NULL}, BUILD_COUNTING),
                              .texts = texts};
    map.call = model_bind(&map.library, "map", variant);
    const uint32_t full = (uint32_t)(SLOTS * variant_load(variant));
    check_churn_stays_cheap(&map, full - 1);
    check_churn_stays_cheap(&map, full * 3 / 4);
    for (int draining = 0; draining < 2; draining++) {
        const double small = cost_of_copying(&map, 16 * full, draining),
                     large = cost_of_copying(&map, MOST_KEYS / SLOTS * full, draining);
        ck_assert_double_le(large, 1.5 * small);
        ck_assert_double_le(large, 40);
    }
}

/* Each table comes twice, and so meets both kinds of growth and both instruction sets. */
START_TEST(every_table_stays_linear)
{
    struct variant variant = test_variant();
    variant.hash = &murmur3_hash;
    variant.value_size = MAP_WORDS;
    variant.growth = (enum growth)(_i % 2);
    variant.isa = _i % 2 ? ISA_BASELINE : variant.isa;
    variant.index = _i % 2 ? INDEX_LOW : INDEX_FIB;
    use_table(&variant, tables[_i / 2]);
    check_stays_linear(&variant);
}

START_TEST(tuned_tables_stay_linear)
{
    struct variant variant = tuned_variant(_i);
    variant.pages = PAGES_HUGE;
    check_stays_linear(&variant);
}

START_TEST(inline_and_viewed_texts_stay_linear)
{
    struct variant variant = test_variant();
    variant.table = &swiss_table;
    variant.key_type = KEY_TEXT;
    variant.hash = hash_named("crc32c");
    variant.value_size = MAP_WORDS;
    variant.text_keys = _i < 2 ? TEXT_INLINE : TEXT_VIEW;
    variant.isa = _i % 2 ? ISA_BASELINE : variant.isa;
    check_stays_linear(&variant);
}

void add_tests(TCase *tests)
{
    add_sampled_loop_test(tests, every_table_stays_linear, 2 * count_of(tables), 3);
    add_sampled_loop_test(tests, tuned_tables_stay_linear, NARROW_TUNED_VARIANTS, 3);
    add_sampled_loop_test(tests, inline_and_viewed_texts_stay_linear, 4, 3);
}
