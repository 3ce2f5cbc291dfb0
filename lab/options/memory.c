#include "lab/options/memory.h"

#include <unistd.h>

const struct flag_group memory_flags = {
    "Limits",
    (const struct flag[]){
        {"max-memory", "BYTES", "for one variant's tables (default: half of the machine's)", NULL},
        {0},
    },
};

bool memory_limit_from_flags(const struct arguments *arguments, uint64_t *bytes, GError **error)
{
    *bytes = (uint64_t)sysconf(_SC_PHYS_PAGES) * (uint64_t)sysconf(_SC_PAGESIZE) / 2;
    return arguments_number(arguments, "max-memory", 1, INT64_MAX, bytes, error);
}
