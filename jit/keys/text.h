/* A text key. Its key word is the address of a struct text_key, which tables store and never own.
 */
#pragma once

#include <stdint.h>

struct text_key {
    const uint8_t *data;
    uint64_t length;
};

static inline const struct text_key *text_of_word(uint64_t word)
{
    return (const struct text_key *)(uintptr_t)word; /* NOLINT(performance-no-int-to-ptr) */
}
