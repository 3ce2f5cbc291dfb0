/* The type of a user's function, as the compiler saw it. Its texts are interned. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

enum { MAX_PARAMETERS = 16 };

enum c_kind {
    C_VOID,
    C_INTEGER, /* of up to 64 bits */
    C_FLOAT,
    C_BLOCK, /* a 128-bit integer, or a struct of numbers */
    C_STRING_VIEW,
    C_OTHER,
};

/* For a pointer or a reference, all but `is_pointer` and `is_reference` are of its target. */
struct c_type {
    enum c_kind kind;
    uint32_t size;
    const char *spelling; /* with no const, and no typedef that can be avoided */
    bool is_pointer, is_reference, is_const, is_signed;
    uint64_t padding; /* a bit for each of a struct's first 64 bytes that no member holds */
};

struct parameter {
    struct c_type type;
    const char *name; /* empty, unless the file defines the function */
};

struct signature {
    struct c_type result;
    struct parameter parameters[MAX_PARAMETERS];
    uint32_t count;
};

/*
 * From the debugging information of a shared object, in which the variable `pointer` points to
 * `function`. False unless that has a prototype with a fixed number of parameters.
 */
bool signature_read(struct signature *signature, const char *path, const char *pointer,
                    const char *function);
