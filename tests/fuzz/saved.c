/* A saved run is refused with a message, or can be written in every format. */
#include "reports/saved.h"

#include "reports/formats/format.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(Run) run = saved_parse((const char *)bytes, size, &error);
    g_assert(!run != !error);
    for (const struct format *const *format = formats; run && *format; format++) {
        g_autoptr(GString) text = g_string_new(NULL);
        (*format)->write(text, run, (struct style){.colour = false});
    }
    return 0;
}
