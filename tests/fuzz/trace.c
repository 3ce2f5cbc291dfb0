/* A trace is refused with a message, or has operations to time. */
#include "workloads/traces/trace.h"

#include <sys/mman.h>
#include <unistd.h>

#include "workloads/keys/keys.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    /* A part is read without the checks at the end of the file, which few mutations would pass. */
    const struct trace_part parts[] = {{.first = 0},
                                       {.sites = {{.name = "map 0"}}, .first = 1 + size % 8},
                                       {.sites = {{.rank = 1 + size % 2}}, .first = 1 + size % 64},
                                       {.has_all_sites = true, .first = 1 + size % 64}};
    for (size_t i = 0; i < G_N_ELEMENTS(parts); i++) {
        g_autoptr(GError) error = NULL;
        g_autoptr(Trace) trace = trace_parse("fuzz", bytes, size, &parts[i], &error);
        g_assert(!trace != !error);
        if (trace) {
            g_assert(trace->timed > 0);
            keys_free(trace_keys(trace, 1));
            trace_digest(trace, size % 9);
        }
    }
    const int memory = memfd_create("trace", 0);
    g_autofree char *path = g_strdup_printf("/proc/self/fd/%d", memory);
    g_assert(write(memory, bytes, size) == (ssize_t)size);
    g_autoptr(GPtrArray) sites = trace_sites(path, true, NULL);
    close(memory);
    return 0;
}
