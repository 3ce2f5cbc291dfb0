/* What a reader needs to know about the machine behind a run. */
#include "lab/machine.h"

#include <cpuid.h>

#include "jit/ir/gccjit/gccjit.h"

static char *processor_name(void)
{
    uint32_t words[13] = {0};
    for (uint32_t i = 0; i < 3; i++)
        __get_cpuid(0x80000002 + i, &words[4 * i], &words[4 * i + 1], &words[4 * i + 2],
                    &words[4 * i + 3]);
    return g_strstrip(g_strdup((const char *)words));
}

void machine_describe(struct run *run)
{
    g_autofree char *cpu = processor_name();
    g_autofree char *cores = g_strdup_printf("%u", g_get_num_processors());
    g_autofree char *compiler = gccjit_version();
    pairs_add(run->machine, "cpu", cpu);
    pairs_add(run->machine, "cores", cores);
    pairs_add(run->machine, "libgccjit", compiler);
}
