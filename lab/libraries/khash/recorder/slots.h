/*
 * What the recorder shares with the trailers of khash and khashl, whose tables are arrays of slots
 * that a program reaches by their indexes. This is C89.
 */
#pragma once

#ifndef LAB_RECORDER /* a program has it already */
#include "lab/recorder/connection.h"
#endif

/* One type of table. */
struct lab_slots {
    struct lab_place lab_place;
    const char *lab_library, *lab_hash_name, *lab_equality_name;
    unsigned long lab_key_size, lab_value_size;
    unsigned long (*lab_size)(const void *lab_table);
    void *(*lab_key_at)(const void *lab_table, unsigned long lab_index); /* null if it has none */
    unsigned long (*lab_hash)(void *lab_key);
    /* The recorder's own. */
    unsigned long lab_id;
    int lab_form;
};

struct lab_slots_functions {
    /* Sets the id. It comes before all other calls for the type. */
    void (*lab_declare)(struct lab_slots *);
    /* These two come after the lookup or the insertion that gave the index. */
    void (*lab_found)(struct lab_slots *, const void *lab_table, void *lab_key, unsigned long);
    void (*lab_added)(struct lab_slots *, const void *lab_table, unsigned long lab_index);
    /* Before a change. The number is the index for an erasure, or the slots of a reservation. */
    void (*lab_changing)(struct lab_slots *, const void *lab_table, enum lab_event, void *lab_key,
                         unsigned long lab_number);
    /* The program has asked whether a slot is in use. */
    void (*lab_tested)(const void *lab_table, unsigned long lab_index, int lab_is_used);
};
