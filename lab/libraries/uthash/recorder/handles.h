/*
 * What the recorder shares with uthash's trailer. This is C89.
 *
 * A table keeps the id of its site in its signature, which only outside tools read, so its layout
 * stays what other libraries expect. The id's lowest bits are the form of its keys.
 */
#pragma once

#ifndef LAB_RECORDER /* a program has it already */
#include "lab/recorder/connection.h"
#endif

/* Any form between the first two is the length of every key. */
enum { LAB_UTHASH_TEXT = 0, LAB_UTHASH_OPAQUE = 63, LAB_UTHASH_FORMS = 64 };

struct lab_uthash_key {
    const void *lab_bytes;
    unsigned lab_length, lab_hash;
};

struct lab_uthash_functions {
    /* Gives the id. `lab_rest` is the size of an entry without its handle. */
    unsigned (*lab_declare)(const struct lab_place *, unsigned lab_form, unsigned long lab_rest);
    /* As `record` in recorder.h. For a walk, the key has only a length: the number of entries. */
    int (*lab_record)(unsigned lab_id, const void *lab_table, unsigned long lab_size,
                      enum lab_event, const struct lab_uthash_key *);
};
