/* The instruction sets. Outside the back ends and the disassembler, only isa.c knows x86. */
#pragma once

#include "jit/variant.h"

bool isa_is_available(enum isa isa);
/* What tells a C compiler to use it. */
const char *isa_compiler_option(enum isa isa);
/* The assembler's line for so many bytes of instructions that do nothing. */
char *isa_padding(uint32_t bytes);
