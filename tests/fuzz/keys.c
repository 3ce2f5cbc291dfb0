/* A key file is refused with a message, or has keys. */
#include "workloads/keys/file.h"

static const char *const FORMATS[][3] = {
    {"integer"}, {"text"},   {"u32", "2"}, {"text", "id"},    {"text", "2"},         {"u128"},
    {"f64"},     {"bytes6"}, {"u8+u32"},   {"u8+u8", "id,1"}, {"integer", "1", ";"},
};

/* The last byte chooses the format, and the rest is the file. */
int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    if (size-- == 0)
        return 0;
    const char *const *flags = FORMATS[bytes[size] % G_N_ELEMENTS(FORMATS)];
    g_autoptr(GError) error = NULL;
    struct key_doubts doubts;
    const struct key_format format = {key_type_named(flags[0], NULL), flags[1], flags[2], &doubts};
    /* A copy, so that a read past its end is seen. */
    g_autofree char *file = memcpy(g_malloc(MAX(size, 1)), bytes, size);
    g_autoptr(Keys) keys = key_file_parse("fuzz", file, size, format, 1, &error);
    g_assert(!keys != !error);
    g_assert(keys ? keys->array->len > 0 : g_utf8_validate(error->message, -1, NULL));
    return 0;
}
