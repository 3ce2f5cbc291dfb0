/* A key file is refused with a message, or has keys. */
#include "workloads/keys/file.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    static const struct key_type *const types[] = {KEY_INTEGER, KEY_TEXT};
    for (size_t i = 0; i < G_N_ELEMENTS(types); i++) {
        g_autoptr(GError) error = NULL;
        g_autoptr(Keys) keys = key_file_parse("fuzz", (const char *)bytes, size,
                                              (struct key_format){types[i]}, 1, &error);
        g_assert(!keys != !error);
        g_assert(!keys || keys->array->len > 0);
    }
    return 0;
}
