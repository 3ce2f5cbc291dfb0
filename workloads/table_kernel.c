/*
 * The table kernel: a random mix of hits, misses, insertions and erasures on a filled table.
 * The sequence is drawn beforehand by playing it on an array, which also gives the right digest.
 */
#include "workloads/table_kernel.h"

#include <inttypes.h>

#include "jit/support/random.h"
#include "workloads/error.h"

enum {
    /* The default follows the size, or a large table would be timed on a part that fits a cache. */
    LEAST_OPERATIONS = 1 << 18,
    MOST_OPERATIONS = 1 << 21,
    /* From here on, filling the table takes longer than the run does. */
    LARGE_TABLE = 1 << 18,
    MIN_ABSENT_KEYS = 1024,
};

static const uint32_t DEFAULT_MIX[MIX_SHARES] = {50, 30, 10, 10};

/* The first `present` keys are in the table, and the rest are not. */
struct pool {
    GArray *keys;
    uint64_t present;
    GRand *random;
    /* Keys that are never inserted. Real ones serve every miss, and far ones every other. */
    GArray *misses;
    bool are_real;
    GRand *miss_random;
};

static void pool_clear(struct pool *pool)
{
    g_array_unref(pool->keys);
    g_array_unref(pool->misses);
}

typedef struct pool Pool;
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Pool, pool_clear)

static void *pick_present(const struct pool *pool)
{
    return key_at(pool->keys, random_below(pool->random, pool->present));
}

static void *pick_absent(const struct pool *pool)
{
    return key_at(pool->keys,
                  pool->present + random_below(pool->random, pool->keys->len - pool->present));
}

static void *pick_miss(const struct pool *pool)
{
    void *near = pick_absent(pool);
    if (pool->misses->len == 0 || (!pool->are_real && g_rand_boolean(pool->miss_random)))
        return near;
    return key_at(pool->misses, random_below(pool->miss_random, pool->misses->len));
}

static void *swap_into(const struct pool *pool, uint64_t index, void *picked)
{
    const size_t size = g_array_get_element_size(pool->keys);
    void *place = key_at(pool->keys, index);
    struct any_key key;
    memcpy(&key, picked, size);
    memmove(picked, place, size);
    return memcpy(place, &key, size);
}

static enum mix_share draw_share(const uint32_t *mix, GRand *random)
{
    uint32_t ticket =
        random_below(random, mix[MIX_HIT] + mix[MIX_MISS] + mix[MIX_INSERT] + mix[MIX_ERASE]);
    enum mix_share share = MIX_HIT;
    while (ticket >= mix[share])
        ticket -= mix[share++];
    return share;
}

/* Equal shares of insertion and erasure take turns, or the size would wander off. */
static enum mix_share keep_balance(enum mix_share share, const uint32_t *mix, bool insert_next)
{
    if (share < MIX_INSERT || mix[MIX_INSERT] != mix[MIX_ERASE])
        return share;
    return insert_next ? MIX_INSERT : MIX_ERASE;
}

static void draw_operation(struct table_job *table, struct pool *pool, enum mix_share share)
{
    const uint64_t term = sequence_digest_term(table->timed.keys->len, 1);
    if (share == MIX_HIT || share == MIX_MISS) {
        sequence_add(&table->timed, OPERATION_FIND,
                     share == MIX_HIT ? pick_present(pool) : pick_miss(pool));
    } else if (share == MIX_INSERT) {
        sequence_add(&table->timed, OPERATION_INSERT,
                     swap_into(pool, pool->present, pick_absent(pool)));
        pool->present++;
        table->job.most_entries = MAX(table->job.most_entries, pool->present);
    } else {
        sequence_add(&table->timed, OPERATION_ERASE,
                     swap_into(pool, pool->present - 1, pick_present(pool)));
        pool->present--;
    }
    table->digest += share == MIX_HIT || share == MIX_ERASE ? term : 0;
}

/* An uneven mix ends early, once the table has emptied or has taken every absent key. */
static void draw_sequence(struct table_job *table, struct pool *pool, const uint32_t *mix,
                          uint64_t operations)
{
    const uint64_t size = pool->present;
    while (table->timed.keys->len < operations && pool->present > 0 &&
           pool->present < pool->keys->len) {
        /* Erasing first keeps the table from growing, except where that would empty it. */
        const bool insert_next = pool->present < MAX(size, 2);
        draw_operation(table, pool, keep_balance(draw_share(mix, pool->random), mix, insert_next));
    }
}

static void derive_undo(struct table_job *table)
{
    for (guint i = table->timed.keys->len; i-- > 0;) {
        const enum operation kind = table->timed.kinds->data[i];
        if (kind != OPERATION_FIND)
            sequence_add(&table->undo,
                         kind == OPERATION_INSERT ? OPERATION_ERASE : OPERATION_INSERT,
                         key_at(table->timed.keys, i));
    }
}

/* Those of `keys` that are not among `others`. */
static GArray *without(const struct key_type *type, const GArray *keys, const GArray *others)
{
    g_autoptr(KeySet) unwanted = key_set_of(type, others);
    GArray *rest = key_array_new(type);
    for (guint i = 0; i < keys->len; i++)
        if (!key_set_has(unwanted, key_at(keys, i)))
            g_array_append_vals(rest, key_at(keys, i), 1);
    return rest;
}

static bool fill_pool(struct pool *pool, const struct inputs *inputs, uint64_t absent,
                      bool has_misses, GError **error)
{
    const struct keys *keys = inputs->keys;
    const uint64_t count = pool->present + absent;
    if (!pool->are_real) {
        pool->keys = keys_extended(keys, count);
        pool->misses = keys_far(keys, pool->keys, has_misses ? absent : 0);
        return keys_check_room(keys, pool->present, 1, error);
    }
    pool->misses = without(keys->type, inputs->misses->array, keys->array);
    g_autoptr(GArray) extended = keys_extended(keys, count + pool->misses->len);
    pool->keys = without(keys->type, extended, pool->misses);
    g_array_set_size(pool->keys, (guint)MIN(count, pool->keys->len));
    if (pool->misses->len == 0)
        return workload_fail(
            error, "--misses: every key of %s is among the table's keys; give absent ones",
            inputs->misses->description);
    return keys_check_room(keys, pool->present, pool->misses->len + 1, error);
}

static char *describe(const struct table_job *table, const struct pool *pool,
                      const struct inputs *inputs, const uint32_t *mix)
{
    GString *title = g_string_new(NULL);
    g_string_printf(title,
                    "%" PRIu64 " operations (hit:miss:insert:erase = %u:%u:%u:%u) on %" PRIu64
                    " entries from %s",
                    table->job.work, mix[MIX_HIT], mix[MIX_MISS], mix[MIX_INSERT], mix[MIX_ERASE],
                    table->job.entries, inputs->keys->description);
    if (pool->are_real)
        g_string_append_printf(title, "; the misses are the %u absent keys of %s",
                               pool->misses->len, inputs->misses->description);
    else if (pool->misses->len > 0)
        g_string_append(title, "; the misses are invented, half near the keys and half far "
                               "(--misses gives real ones)");
    return g_string_free(title, false);
}

static struct job *prepare(const struct inputs *inputs, GError **error)
{
    static const uint32_t no_mix[MIX_SHARES];
    const uint32_t *mix =
        memcmp(inputs->mix, no_mix, sizeof no_mix) == 0 ? DEFAULT_MIX : inputs->mix;
    const uint64_t size = inputs->size ? inputs->size : inputs->keys->array->len;
    const uint64_t operations =
        inputs->operations ? inputs->operations : CLAMP(size, LEAST_OPERATIONS, MOST_OPERATIONS);
    const uint64_t absent = MAX(MIN(size, 4 * operations), MIN_ABSENT_KEYS);
    g_autoptr(GRand) random = seeded_random(inputs->seed, "table"),
                     miss_random = seeded_random(inputs->seed, "misses");
    g_auto(Pool) pool = {.present = size,
                         .random = random,
                         .are_real = inputs->misses != NULL,
                         .miss_random = miss_random};
    if (!fill_pool(&pool, inputs, absent, mix[MIX_MISS] > 0, error))
        return NULL;

    const struct key_type *type = inputs->keys->type;

    struct table_job *table = g_new(struct table_job, 1);
    *table = (struct table_job){
        .fill = sequence_new(type), .timed = sequence_new(type), .undo = sequence_new(type)};
    for (uint64_t left = size; left > 0; left--)
        sequence_add(&table->fill, OPERATION_INSERT,
                     swap_into(&pool, left - 1, key_at(pool.keys, random_below(random, left))));
    draw_sequence(table, &pool, mix, operations);
    derive_undo(table);
    keys_copy_for_lookup(inputs->keys, table->timed.keys);

    table->job.work = table->timed.keys->len;
    table->job.grain = 1;
    table->job.entries = size;
    table->job.worth_rewinding = size >= LARGE_TABLE && mix[MIX_INSERT] <= mix[MIX_ERASE];
    table->job.title = describe(table, &pool, inputs, mix);
    return &table->job;
}

static void clear(struct job *job)
{
    struct table_job *table = (struct table_job *)job;
    sequence_clear(&table->fill);
    sequence_clear(&table->timed);
    sequence_clear(&table->undo);
}

static bool expect(struct job *job, const struct variant *variant G_GNUC_UNUSED, uint64_t *digest,
                   GError **error G_GNUC_UNUSED)
{
    *digest = ((const struct table_job *)job)->digest;
    return true;
}

static const struct table_job *table_of(const struct attempt *attempt)
{
    return (const struct table_job *)attempt->job;
}

static bool start(struct attempt *attempt, GError **error)
{
    return sequence_start(attempt, error) &&
           sequence_play(attempt, &table_of(attempt)->fill, error);
}

static bool run(struct attempt *attempt, GError **error)
{
    return sequence_play_part(attempt, &table_of(attempt)->timed, attempt->from, attempt->until,
                              error);
}

static bool rewind_table(struct attempt *attempt, GError **error)
{
    return sequence_play(attempt, &table_of(attempt)->undo, error);
}

const struct workload table_workload = {
    .name = "table",
    .summary = "a random mix of hits, misses, insertions and erasures on one table",
    .unit = "operation",
    .where = "in the table kernel",
    .is_kernel = true,
    .needs = NEEDS_KEYS | NEEDS_SIZE,
    .prepare = prepare,
    .clear = clear,
    .emit = sequence_emit,
    .expect = expect,
    .start = start,
    .run = run,
    .rewind = rewind_table,
    .stop = sequence_stop,
};
