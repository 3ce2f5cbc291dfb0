/* The back end for people: a module as C99 that is also C++, for GCC and clang. */
#pragma once

#include "jit/ir/ir.h"

struct c_options {
    const char *prefix;        /* put, with '_', before every name at file scope; may be NULL */
    ir_function *const *roots; /* ends with NULL; NULL for the exported functions */
    const char *only_from;     /* keeps one function's path; cold functions and data are declared */
    const char *headers;       /* more to include, separated by spaces; may be NULL */
};

/* The texts live as long as the module. */
struct c_text {
    const char *preamble;    /* #include and #define */
    const char *definitions; /* types, data and functions, each after a blank line */
    const char *before_functions, *functions; /* the same in two parts */
    const char *processors;                   /* that can run it, in words */
};

/*
 * Leaves out whatever cannot change a result. A struct without fields is taken to be declared by
 * an imported header.
 */
struct c_text c_print(ir_module *ir, const struct c_options *options);

/* Appends a header's body, which holds `code`, inside a guard that is named after the prefix. */
void c_guard(GString *out, const char *prefix, const GString *body, struct c_text code);

/* Appends a comment, wrapped to fit. Lines that start with a space are kept as they are. */
void c_comment(GString *out, uint32_t depth, const char *text);
/* Appends one line of code, or several if it is too long. */
void c_line(GString *out, uint32_t depth, const char *format, ...) G_GNUC_PRINTF(3, 4);
bool c_is_keyword(const char *name);
