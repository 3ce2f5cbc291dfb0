/* What a map's keys are. Types last as long as the process, and equal types have one address. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

enum { MAX_KEY_BYTES = 256, MAX_KEY_FIELDS = 32, MAX_VALUE_BYTES = 256 };

enum key_kind {
    KIND_FIELDS, /* one or more unsigned integers */
    KIND_U128,   /* two fields, the low one first, that are written as one number */
    KIND_F64,    /* one field: the bits of a double */
    KIND_BYTES,  /* one field: an array */
    KIND_TEXT,   /* one field: the address of a struct text_key */
    KIND_OPAQUE, /* one field: a word that only the table's user understands; see opaque.c */
};

struct key_field {
    uint32_t offset, size;
};

/* In memory a key is laid out as C would lay out a struct of its fields. */
struct key_type {
    const char *name, *summary;
    enum key_kind kind;
    uint32_t size, alignment; /* the size includes the padding */
    uint32_t field_count;
    struct key_field fields[MAX_KEY_FIELDS];
};

extern const struct key_type *const named_key_types[]; /* ends with NULL */
extern const struct key_type integer_key_type, text_key_type, opaque_key_type,
    opaque_index_key_type;
#define KEY_INTEGER (&integer_key_type)
#define KEY_TEXT (&text_key_type)
#define KEY_OPAQUE (&opaque_key_type) /* no workload has such keys, so it has no name to give */
#define KEY_OPAQUE_INDEX (&opaque_index_key_type) /* the same in 32 bits */

/* From "u32", "bytes21", "u64+u8+u16" and so on. NULL, with the cause, for anything else. */
const struct key_type *key_type_named(const char *name, GError **error);
/* Whether a C program would hold it in a struct or an array. */
bool key_type_is_compound(const struct key_type *type);
bool key_type_has_padding(const struct key_type *type);

/* A key as 64-bit words, in which its padding and whatever follows it count as zeros. */
uint32_t key_type_words(const struct key_type *type);
uint64_t key_type_word(const struct key_type *type, const void *key, uint32_t index);
/* The bits of a word that belong to fields. */
uint64_t key_type_mask(const struct key_type *type, uint32_t index);
/* The one word that a built-in hash sees of a key; see fold.c. */
uint64_t key_type_fold(const struct key_type *type, const void *key);

/* The word of a text key is the address of one of these. */
struct text_key {
    const uint8_t *data;
    uint64_t length;
};

static inline const struct text_key *text_of_word(uint64_t word)
{
    return (const struct text_key *)(uintptr_t)word; /* NOLINT(performance-no-int-to-ptr) */
}
