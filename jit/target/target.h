/*
 * All that is particular to a processor lies in this folder. Besides what is declared here, it
 * supplies the disassembler, and what the headers of ir/gccjit/ and ir/c/ ask of it.
 */
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum isa { ISA_AVX2, ISA_BASELINE };

bool isa_is_available(enum isa isa);
/* What tells a C compiler to use it. */
const char *isa_compiler_option(enum isa isa);
/* The assembler's line for so many bytes of instructions that do nothing. */
char *isa_padding(uint32_t bytes);

/* What the processor says of itself. The second is NULL on bare metal. */
char *target_processor_name(void);
char *target_hypervisor_name(void);
