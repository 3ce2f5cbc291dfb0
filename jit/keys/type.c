#include "jit/keys/type.h"

#include <string.h>

#include "jit/error.h"
#include "jit/support/intern.h"

const struct key_type integer_key_type = {"integer", "64-bit integers", KIND_FIELDS, 8, 8,
                                          1,         {{0, 8}}};
const struct key_type text_key_type = {"text", "strings", KIND_TEXT, 8, 8, 1, {{0, 8}}};

const struct key_type *const named_key_types[] = {
    KEY_INTEGER,
    &(const struct key_type){"u32", "32-bit integers", KIND_FIELDS, 4, 4, 1, {{0, 4}}},
    &(const struct key_type){"u128", "128-bit integers", KIND_U128, 16, 8, 2, {{0, 8}, {8, 8}}},
    &(const struct key_type){
        "f64", "doubles, equal when their bits are", KIND_F64, 8, 8, 1, {{0, 8}}},
    KEY_TEXT,
    NULL,
};

static uint32_t round_up(uint32_t number, uint32_t multiple)
{
    return (number + multiple - 1) / multiple * multiple;
}

static bool parse_bytes(const char *name, struct key_type *type, GError **error)
{
    uint64_t size;
    const char *digits = name + strlen("bytes");
    if (*digits == '0' || !g_ascii_string_to_unsigned(digits, 10, 1, MAX_KEY_BYTES, &size, NULL))
        return jit_fail(error,
                        "'%s' does not end with a length from 1 to %d; write it like bytes20", name,
                        MAX_KEY_BYTES);
    g_autofree char *summary = g_strdup_printf("arrays of %s bytes", digits);
    *type = (struct key_type){NULL, g_intern_string(summary), KIND_BYTES, (uint32_t)size, 1,
                              1,    {{0, (uint32_t)size}}};
    return true;
}

static bool parse_fields(const char *name, struct key_type *type, GError **error)
{
    static const char *const FIELDS[] = {"u8", "u16", "u32", "u64"};
    g_auto(GStrv) parts = g_strsplit(name, "+", -1);
    if (g_strv_length(parts) > MAX_KEY_FIELDS)
        return jit_fail(error, "'%.40s...' has more than %d fields; use bytesN", name,
                        MAX_KEY_FIELDS);
    g_autofree char *summary = g_strconcat("structs of ", name, NULL);
    *type = (struct key_type){.summary = g_intern_string(summary), .alignment = 1};
    for (char **part = parts; *part; part++) {
        uint32_t size = 0;
        for (uint32_t i = 0; i < G_N_ELEMENTS(FIELDS); i++)
            size = g_str_equal(*part, FIELDS[i]) ? 1U << i : size;
        if (size == 0 && parts[1])
            return jit_fail(
                error, "'%s' has the field '%s'; join u8, u16, u32 and u64 with +, as in u32+u32",
                name, *part);
        if (size == 0)
            break;
        const struct key_field field = {round_up(type->size, size), size};
        type->fields[type->field_count++] = field;
        type->size = field.offset + size;
        type->alignment = MAX(type->alignment, size);
    }
    type->size = round_up(type->size, type->alignment);
    return type->size > 0 || jit_fail(error,
                                      "'%s' is unknown; choose from integer, u32, u128, f64, text, "
                                      "bytesN, or fields such as u64+u8+u16",
                                      name);
}

const struct key_type *key_type_named(const char *name, GError **error)
{
    name = g_intern_string(g_str_equal(name, "u64") ? KEY_INTEGER->name : name);
    for (const struct key_type *const *named = named_key_types; *named; named++)
        if (g_str_equal((*named)->name, name))
            return *named;
    struct key_type type;
    if (!(g_str_has_prefix(name, "bytes") ? parse_bytes : parse_fields)(name, &type, error))
        return NULL;
    type.name = name;
    return intern_object(name, &type, sizeof type);
}

bool key_type_is_compound(const struct key_type *type)
{
    return type->field_count > 1 || type->kind == KIND_BYTES;
}

bool key_type_has_padding(const struct key_type *type)
{
    uint32_t bytes = 0;
    for (uint32_t i = 0; i < type->field_count; i++)
        bytes += type->fields[i].size;
    return bytes < type->size;
}

uint32_t key_type_words(const struct key_type *type)
{
    return (type->size + 7) / 8;
}

uint64_t key_type_mask(const struct key_type *type, uint32_t index)
{
    uint64_t mask = 0;
    for (const struct key_field *field = type->fields; field < type->fields + type->field_count;
         field++) {
        const uint32_t from = MAX(field->offset, 8 * index),
                       to = MIN(field->offset + field->size, 8 * index + 8);
        if (from < to)
            mask |= UINT64_MAX >> (64 - 8 * (to - from)) << 8 * (from % 8);
    }
    return mask;
}

uint64_t key_type_word(const struct key_type *type, const void *key, uint32_t index)
{
    uint64_t word = 0;
    memcpy(&word, (const uint8_t *)key + 8 * index, MIN(type->size - 8 * index, 8));
    return word & key_type_mask(type, index);
}
