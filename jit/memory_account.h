/* Generated code allocates through an account, which the host reads and limits. */
#pragma once

#include "jit/generator.h"

/* Indexes of the module's exported array of uint64_t. */
enum account_entry {
    ACCOUNT_LIMIT, /* 0 for none */
    ACCOUNT_HELD,
    ACCOUNT_PEAK,
    ACCOUNT_REFUSED, /* the total that a failed allocation would have made */
    ACCOUNT_ENTRIES,
};
#define ACCOUNT_SYMBOL "lab_memory_account"

/* Defines the generator's `allocate`, `resize` and `release`. */
void memory_account_define(struct generator *generator);
/* Appends the functions of memory_account.inc, through which C and C++ keep the same account. */
void memory_account_append_c(GString *unit);

/* ---- pages.c: where the memory comes from, which is the --pages axis ---- */

/* As the generator's functions of these names, but with nothing accounted for. */
struct page_source {
    ir_function *allocate, *resize, *release;
};

struct page_source pages_define(const struct generator *generator);
