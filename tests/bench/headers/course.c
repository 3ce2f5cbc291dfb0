#include "tests/bench/headers/headers.h"

#include "jit/support/random.h"

enum { OCCURRENCES = 5, SIZES = 20, SAMPLE_SHARE = 2, SHORTEST_TEXT = 8, LONGEST_TEXT = 24 };

/* Different numbers give different keys. */
static uint32_t scramble(uint32_t number)
{
    number = (number ^ number >> 16) * 0x45D9F3B;
    number = (number ^ number >> 16) * 0x45D9F3B;
    return number ^ number >> 16;
}

struct course course_of_stream(size_t count, uint64_t seed)
{
    g_autoptr(GRand) random = seeded_random(seed, "stream");
    uint32_t *keys = g_new(uint32_t, count);
    for (size_t i = 0; i < count; i++)
        keys[i] = scramble(random_below(random, count / OCCURRENCES));
    return (struct course){sizeof *keys, count, (uint8_t *)keys};
}

static size_t stride_of(const struct course *course)
{
    return course->key_bytes ? course->key_bytes : sizeof(struct task_text);
}

static uint8_t *key_at(const struct course *course, uint8_t *keys, size_t index)
{
    return keys + index * stride_of(course);
}

/* Each text is a new copy, as one that has just arrived would be. */
static void make_key(const struct course *course, size_t number, void *key)
{
    const uint32_t low = scramble((uint32_t)number), high = scramble(~low);
    if (course->key_bytes) {
        memcpy(key, &(uint64_t){(uint64_t)high << 32 | low}, course->key_bytes);
        return;
    }
    char text[LONGEST_TEXT + 1];
    g_snprintf(text, sizeof text, "%08x%08x%08x", low, high, low ^ high);
    const size_t length = SHORTEST_TEXT + high % (LONGEST_TEXT - SHORTEST_TEXT + 1);
    *(struct task_text *)key =
        (struct task_text){g_string_chunk_insert_len(course->texts, text, (gssize)length), length};
}

struct course course_of_operations(uint32_t key_bytes, size_t entries, uint64_t seed)
{
    struct course course = {key_bytes, entries / SIZES * SIZES, .texts = g_string_chunk_new(65536)};
    const size_t step = course.count / SIZES, sample = step / SAMPLE_SHARE;
    course.keys = g_malloc(course.count * stride_of(&course));
    course.hits = g_malloc(SIZES * sample * stride_of(&course));
    course.misses = g_malloc(SIZES * sample * stride_of(&course));
    for (size_t i = 0; i < course.count; i++)
        make_key(&course, i, key_at(&course, course.keys, i));
    for (size_t i = 0; i < SIZES * sample; i++)
        make_key(&course, course.count + i, key_at(&course, course.misses, i));

    /* Each sample is a shuffle's start, so it names no key twice. */
    g_autoptr(GRand) random = seeded_random(seed, "operations");
    g_autofree size_t *order = g_new(size_t, course.count);
    for (size_t i = 0; i < course.count; i++)
        order[i] = i;
    for (size_t size = 0; size < SIZES; size++)
        for (size_t i = 0; i < sample; i++) {
            const size_t other = i + random_below(random, (size + 1) * step - i),
                         picked = order[other];
            order[other] = order[i];
            order[i] = picked;
            make_key(&course, picked, key_at(&course, course.hits, size * sample + i));
        }
    return course;
}

void course_clear(struct course *course)
{
    g_free(course->keys);
    g_free(course->hits);
    g_free(course->misses);
    g_clear_pointer(&course->texts, g_string_chunk_free);
}

struct player {
    const struct tasks *tasks;
    void *map;
    enum task timed;
    struct timing *timing;
    uint64_t digest;
};

static void play(struct player *player, enum task task, const void *keys, size_t count)
{
    const struct stopwatch started = stopwatch_start();
    player->digest = 31 * player->digest + player->tasks->play(player->map, task, keys, count);
    const struct timing taken = stopwatch_stop(started);
    if (task == player->timed) {
        player->timing->cpu_ns += taken.cpu_ns;
        player->timing->wall_ns += taken.wall_ns;
    }
}

/* The map grows in equal steps. At each size the task has its turn, and erased keys return. */
static void play_sizes(const struct course *course, struct player *player, enum task task)
{
    const size_t step = course->count / SIZES, sample = step / SAMPLE_SHARE;
    for (size_t size = 0; size < SIZES; size++) {
        const void *keys =
            key_at(course, task == TASK_MISS ? course->misses : course->hits, size * sample);
        play(player, TASK_INSERT, key_at(course, course->keys, size * step), step);
        if (task != TASK_INSERT)
            play(player, task, keys, sample);
        if (task == TASK_ERASE)
            play(player, TASK_INSERT, keys, sample);
    }
}

uint64_t course_run(const struct course *course, const struct tasks *tasks, enum task task,
                    struct timing *timing)
{
    *timing = (struct timing){0};
    struct player player = {tasks, tasks->create(), task, timing, 0};
    if (course->hits)
        play_sizes(course, &player, task);
    else
        play(&player, task, course->keys, course->count);
    player.digest += tasks->play(player.map, TASK_ITERATE, NULL, 0);
    tasks->destroy(player.map);
    return player.digest;
}
