/* The instruction sets, and the processor that runs them. */
#include "jit/target/target.h"

#include <cpuid.h>
#include <sys/platform/x86.h>

#include "jit/variant.h"

const struct choice isa_choices[] = {
    [ISA_AVX2] = {"avx2", "x86-64-v3: AVX2, BMI2 and SSE4.2"},
    [ISA_BASELINE] = {"baseline", "plain x86-64: SSE2"},
    {NULL, NULL},
};

/* Code is built for all of x86-64-v3, and a hypervisor may hide any one part of it. */
bool isa_is_available(enum isa isa)
{
    static const unsigned V3[] = {x86_cpu_AVX2,   x86_cpu_AVX,    x86_cpu_BMI1,   x86_cpu_BMI2,
                                  x86_cpu_F16C,   x86_cpu_FMA,    x86_cpu_LZCNT,  x86_cpu_MOVBE,
                                  x86_cpu_POPCNT, x86_cpu_SSE4_1, x86_cpu_SSE4_2, x86_cpu_SSSE3};
    for (size_t i = 0; isa == ISA_AVX2 && i < G_N_ELEMENTS(V3); i++)
        if (!x86_cpu_active(V3[i]))
            return false;
    return true;
}

const char *isa_compiler_option(enum isa isa)
{
    return isa == ISA_AVX2 ? "-march=x86-64-v3" : "-march=x86-64";
}

char *isa_padding(uint32_t bytes)
{
    return g_strdup_printf("\t.skip %u, 0x90\n", bytes);
}

char *target_processor_name(void)
{
    uint32_t name[13] = {0};
    for (uint32_t i = 0; i < 3; i++)
        __get_cpuid(0x80000002 + i, &name[4 * i], &name[4 * i + 1], &name[4 * i + 2],
                    &name[4 * i + 3]);
    return g_strdup((const char *)name);
}

char *target_hypervisor_name(void)
{
    static const char *const known[][2] = {
        {"KVMKVMKVM", "KVM"},    {"Microsoft Hv", "Hyper-V"},    {"VMwareVMware", "VMware"},
        {"XenVMMXenVMM", "Xen"}, {"VBoxVBoxVBox", "VirtualBox"}, {"TCGTCGTCGTCG", "emulation"},
    };
    uint32_t unused, features, vendor[4] = {0};
    __cpuid(1, unused, unused, features, unused);
    if (!(features >> 31))
        return NULL;
    __cpuid(0x40000000, unused, vendor[0], vendor[1], vendor[2]);
    const char *name = vendor[0] ? (const char *)vendor : "a hypervisor";
    for (size_t i = 0; i < G_N_ELEMENTS(known); i++)
        if (g_str_equal(name, known[i][0]))
            name = known[i][1];
    return g_strdup(name);
}
