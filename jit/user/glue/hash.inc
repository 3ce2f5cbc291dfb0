/* Follows the user's file, and offers its function LAB_FUNCTION to generated code. */
#pragma GCC reset_options
#include <stdint.h>

/* A narrower result would be taken for a 64-bit hash whose top bits are all zero. */
#define LAB_WHOLE(call) \
    ({ _Static_assert(sizeof(call) == 8, "the hash must return uint64_t"); (uint64_t)(call); })

#if LAB_READS_BYTES
__attribute__((always_inline, flatten)) uint64_t lab_user_hash(void *lab_data, uint64_t lab_length)
{
    return LAB_WHOLE(LAB_FUNCTION(lab_data, lab_length));
}
#else
#pragma GCC diagnostic error "-Wconversion"
#pragma GCC diagnostic ignored "-Wsign-conversion"
__attribute__((always_inline, flatten)) uint64_t lab_user_hash(uint64_t lab_key)
{
    return LAB_WHOLE(LAB_FUNCTION(lab_key));
}
#endif
