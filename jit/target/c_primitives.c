/* What printed code has of x86. */
#include "jit/ir/c/printer.h"
#include "jit/support/embed.h"

EMBED(target_macros, "jit/target/macros.inc");
EMBED(target_primitives, "jit/target/primitives.inc");

struct c_support target_c_support(void)
{
    return (struct c_support){target_macros, target_primitives};
}

const char *target_needed_by(const bool *uses)
{
    if (uses[IR_CRC32C_WORD] || uses[IR_CRC32C_BYTE])
        return "x86-64 with SSE4.2";
    const bool has_vectors = uses[IR_MATCH_BYTES] || uses[IR_MATCH_WORDS] ||
                             uses[IR_MATCH_HALF_WORDS] || uses[IR_ADD_MASKED_WORDS] ||
                             uses[IR_ADD_MASKED_HALF_WORDS] || uses[IR_ZERO_LANES];
    return has_vectors ? "any x86-64 (SSE2)" : "any 64-bit little-endian processor";
}
