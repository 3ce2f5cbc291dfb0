/*
 * The library that runs inside a recorded program, as the code for each library of tables sees it.
 * A map is known by its address, so that its layout stays what other libraries expect.
 *
 * C++ reads this inside a namespace, and declares what it needs of the C library itself.
 */
#pragma once

#ifndef __cplusplus
#include <stddef.h>
#include <stdint.h>
#include <sys/single_threaded.h>
#endif

struct recorder_site {
    const char *name, *library, *key_type;
    uint64_t key_size, value_size;
    uint64_t type_id; /* by which a later build picks the site out */
    int owns_texts, has_assertions, has_direct_keys;
    /* The recorder's own: the site's number, the process that gave it, and its limit of load. */
    uint64_t number, process, max_load;
};

/* Beside the first four, in the order of the file's operations. */
enum recorder_event {
    RECORDER_FIND,
    RECORDER_INSERT,
    RECORDER_UPDATE,
    RECORDER_ERASE,
    RECORDER_HOLD,  /* the map has this key, though no recorded operation put it there */
    RECORDER_EXIST, /* nothing happens, but the trace catches up with the map */
    RECORDER_RESERVE,
    RECORDER_LIMIT_LOAD, /* to so many thousandths */
    RECORDER_CLEAR,
    RECORDER_BEGIN, /* to iterate, over so many entries at first */
    RECORDER_ADVANCE,
    RECORDER_DESTROY,
};

struct recorder_map {
    const void *address;
    uint64_t type_id;
    size_t least, most; /* what its size can be, after the last event */
};

/* Where the process writes. The headers use it for one more operation on the same map. */
struct recorder_cursor {
    unsigned char *at, *end;
    uint64_t *used;              /* the chunk's bytes of whole records */
    struct recorder_map *latest; /* of the last operation; null if other events have followed */
    volatile int is_writing;     /* so a signal handler must not */
};

struct recorder {
    /*
     * `size` is the map's before the event. `amount` is the key's length, or a number of entries.
     * Gives 0 if the map has entries that the trace lacks, as a copy does, or one that came through
     * a fork. Nothing is then recorded: send RECORDER_HOLD for each key, and the event again.
     * A walk over a map that the trace has needs no site.
     */
    int (*record)(struct recorder_site *site, const void *map, size_t size,
                  enum recorder_event event, const void *key, size_t amount);
    /* A quick way for most operations on a key that is a word. If it gives 0, use `record`. */
    int (*record_word)(uint64_t type_id, const void *map, size_t size, enum recorder_event event,
                       uint64_t word);
    struct recorder_cursor *(*cursor)(void);
    /* The two maps have changed places. */
    void (*exchange)(const void *one, const void *other);
    /*
     * For a table that borrows its keys, which the program may free while they are in it. `name` is
     * from recorder_key_name. Where nothing was remembered, `recall` changes nothing and gives 0.
     */
    void (*remember)(uint64_t name, const void *key, size_t length);
    int (*recall)(uint64_t name, const void **key, size_t *length);
    /* Says that the program has lab's headers in it, whether or not it makes a map. */
    void (*announce)(void);

    /* In a sampled run nothing is recorded, and each thread keeps its mark up to date instead. */
    int (*is_sampled)(void);
    volatile uint64_t *(*mark)(void);
};

static inline uint64_t recorder_key_name(uint64_t type_id, const void *address, size_t length)
{
    return (uint64_t)address + (type_id + length) * 0xbf58476d1ce4e5b9;
}

static inline size_t recorder_thousandths(double load)
{
    const double most = 1e9;
    return load * 1000 < most ? (size_t)(load * 1000 + 0.5) : (size_t)most;
}

/* A trace leaves out the high bytes of a number where they are zero. */
static inline size_t recorder_word_length(uint64_t word)
{
    return word ? sizeof word - (size_t)__builtin_clzll(word) / 8 : 0;
}

static inline void recorder_expect_size(struct recorder_map *map, size_t size,
                                        enum recorder_event event)
{
    map->least = size - (event == RECORDER_ERASE && size > 0);
    map->most = size + (event == RECORDER_INSERT || event == RECORDER_UPDATE);
}

enum { RECORDER_OPERATION = 0x80, RECORDER_ROOM = 32 };

/* Whether an operation on a word needs no lock, no new chunk and no other record before it. */
static inline int recorder_is_usual(const struct recorder_cursor *cursor,
                                    const struct recorder_map *map, uint64_t type_id, size_t size)
{
    return !cursor->is_writing && cursor->end - cursor->at >= RECORDER_ROOM &&
           map->type_id == type_id && size >= map->least && size <= map->most;
}

/*
 * A call would cost more than many a lookup, and keep the program's cache misses from overlapping.
 * If it gives 0, use `record_word`.
 */
static inline int recorder_repeat(struct recorder_cursor *cursor, uint64_t type_id,
                                  const void *address, size_t size, enum recorder_event event,
                                  uint64_t word)
{
    if (!__libc_single_threaded)
        return 0;
    struct recorder_map *const map = cursor->latest;
    if (!map || map->address != address || !recorder_is_usual(cursor, map, type_id, size))
        return 0;
    cursor->is_writing = 1;
    __atomic_signal_fence(__ATOMIC_SEQ_CST);
    recorder_expect_size(map, size, event);
    const size_t length = recorder_word_length(word);
    unsigned char *const at = cursor->at;
    at[0] = (unsigned char)(RECORDER_OPERATION | length << 2 | (size_t)event);
    __builtin_memcpy(at + 1, &word, sizeof word);
    cursor->at = at + 1 + length;
    __atomic_store_n(cursor->used, *cursor->used + 1 + length, __ATOMIC_RELEASE);
    __atomic_signal_fence(__ATOMIC_SEQ_CST);
    cursor->is_writing = 0;
    return 1;
}
