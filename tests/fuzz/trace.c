/* A trace is refused with a message, or has operations to time. */
#include "workloads/traces/trace.h"

#include "workloads/keys/keys.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    /* A part is read without the checks at the end of the file, which few mutations would pass. */
    const struct trace_part parts[] = {{.first = 0}, {.skips_map[1] = true, .first = 1 + size % 8}};
    for (size_t i = 0; i < G_N_ELEMENTS(parts); i++) {
        g_autoptr(GError) error = NULL;
        g_autoptr(Trace) trace = trace_parse("fuzz", bytes, size, &parts[i], &error);
        g_assert(!trace != !error);
        if (trace) {
            g_assert(trace->timed > 0);
            keys_free(trace_keys(trace, 1));
        }
    }
    return 0;
}
