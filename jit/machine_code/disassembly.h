/* The machine code on a build's timed path, read from the shared object without running it. */
#pragma once

#include "jit/compile.h"

enum instruction_kind {
    INSTRUCTION_OTHER,
    INSTRUCTION_DIVISION,
    INSTRUCTION_MULTIPLICATION,
    INSTRUCTION_WIDE_MULTIPLICATION, /* 64 by 64 bits to 128 */
    INSTRUCTION_DIRECT_CALL,
    INSTRUCTION_INDIRECT_CALL,
    INSTRUCTION_KINDS,
};

struct instruction {
    const char *function; /* that holds it */
    uint64_t address;
    enum instruction_kind kind;
    const char *refers_to; /* the function that it calls or takes the address of, or NULL */
    const char *text;      /* in Intel syntax */
    const char *mnemonic;
    uint64_t jumps_to;  /* within its function, or 0 */
    uint64_t immediate; /* or 0 */
};

struct disassembly {
    GArray *instructions; /* the timed function first, then all that it reaches, growth left out */
    uint32_t counts[INSTRUCTION_KINDS];
    GStringChunk *texts;
};

struct disassembly *disassemble(const struct build *build, GError **error);
void disassembly_free(struct disassembly *disassembly);
typedef struct disassembly Disassembly;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Disassembly, disassembly_free)
