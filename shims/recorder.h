/*
 * The library that runs inside a recorded program, as the C++ headers and glib.c see it. A map is
 * known by its address, so that its layout stays what other libraries expect.
 */
#pragma once

#include <stddef.h>
#include <stdint.h>

struct recorder_site {
    const char *name, *library, *key_type;
    uint64_t key_size, value_size;
    uint64_t type_id; /* by which a later build picks the site out */
    int owns_texts, has_assertions;
    /* The recorder's own: the site's number, and the process that gave it. */
    uint64_t number, process;
};

/* Beside the first four, in the order of the file's operations. */
enum recorder_event {
    RECORDER_FIND,
    RECORDER_INSERT,
    RECORDER_UPDATE,
    RECORDER_ERASE,
    RECORDER_HOLD, /* the map has this key, though no recorded operation put it there */
    RECORDER_RESERVE,
    RECORDER_CLEAR,
    RECORDER_BEGIN, /* to iterate, over so many entries at first */
    RECORDER_ADVANCE,
    RECORDER_DESTROY,
};

struct recorder {
    /*
     * `size` is the map's before the event. `amount` is the key's length, or a number of entries.
     * Gives 0 if the map has entries that the trace lacks, as a copy does, or one that came through
     * a fork. Nothing is then recorded: send RECORDER_HOLD for each key, and the event again.
     */
    int (*record)(struct recorder_site *site, const void *map, size_t size,
                  enum recorder_event event, const void *key, size_t amount);
    /* The two maps have changed places. */
    void (*exchange)(const void *one, const void *other);
    /* Says that the program has the C++ headers in it, whether or not it makes a map. */
    void (*announce)(void);

    /* In a sampled run nothing is recorded, and each thread keeps its mark up to date instead. */
    int (*is_sampled)(void);
    volatile uint64_t *(*mark)(void);
};

#ifndef __cplusplus /* within the library */
extern const struct recorder lab_recorder;
const char *recorder_path(void);
/* Opens a file beside the library, to read and write. */
int recorder_open(const char *name);
void recorder_note_escape(void);
int marks_are_sampled(void);
volatile uint64_t *marks_own(void);
#endif

#define RECORDER_SYMBOL "lab_recorder"

/* A trace leaves out the high bytes of a number where they are zero. */
static inline size_t recorder_word_length(uint64_t word)
{
    return word ? sizeof word - (size_t)__builtin_clzll(word) / 8 : 0;
}
