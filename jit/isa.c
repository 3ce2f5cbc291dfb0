#include "jit/isa.h"

const struct choice isa_choices[] = {
    [ISA_AVX2] = {"avx2", "x86-64-v3: AVX2, BMI2 and SSE4.2"},
    [ISA_BASELINE] = {"baseline", "plain x86-64: SSE2"},
    {NULL, NULL},
};

bool isa_is_available(enum isa isa)
{
    return isa == ISA_BASELINE || (__builtin_cpu_supports("avx2") &&
                                   __builtin_cpu_supports("bmi2") && __builtin_cpu_supports("fma"));
}

const char *isa_compiler_option(enum isa isa)
{
    return isa == ISA_AVX2 ? "-march=x86-64-v3" : "-march=x86-64";
}

char *isa_padding(uint32_t bytes)
{
    return g_strdup_printf("\t.skip %u, 0x90\n", bytes);
}
