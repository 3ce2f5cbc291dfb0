/* Generated code allocates through a ledger, which the host reads and limits. */
#pragma once

#include "jit/generator.h"

/* Indexes of the module's exported array of uint64_t. */
enum ledger_entry {
    LEDGER_LIMIT, /* 0 for none */
    LEDGER_HELD,
    LEDGER_PEAK,
    LEDGER_REFUSED, /* the total that a failed allocation would have made */
    LEDGER_ENTRIES,
};
#define LEDGER_SYMBOL "lab_ledger"

/* Defines the generator's `allocate` and `release`. */
void ledger_define(struct generator *generator);
