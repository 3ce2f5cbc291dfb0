#include "tests/support/traces.h"

#include "workloads/include/lab_trace.h"

char *test_random_trace(bool has_text_keys, uint8_t maps, uint32_t operations)
{
    static const enum lab_trace_operation kinds[] = {LAB_TRACE_FIND, LAB_TRACE_INSERT,
                                                     LAB_TRACE_UPDATE, LAB_TRACE_ERASE};
    char *path = test_file("random.trace", "");
    g_autoptr(GRand) random = g_rand_new_with_seed(operations);
    struct lab_trace trace;
    ck_assert(lab_trace_open(&trace, path));
    for (uint32_t i = 0; i < operations; i++) {
        const enum lab_trace_operation kind = kinds[g_rand_int_range(random, 0, 4)];
        const int32_t number = g_rand_int_range(random, -150, 150);
        g_autofree char *text = g_strdup_printf("%0*d", abs(number) % 40, number);
        if (i == operations / 4)
            lab_trace_start_timing(&trace);
        if (has_text_keys)
            lab_trace_text(&trace, i % maps, kind, text, number ? strlen(text) : 0);
        else
            lab_trace_integer(&trace, i % maps, kind, (uint64_t)number);
    }
    ck_assert(lab_trace_close(&trace));
    return path;
}

void test_trace_site(struct lab_trace *trace, const char *key_type, uint64_t flags)
{
    uint8_t site[64];
    const uint64_t numbers[] = {1, 8, 8, 1, flags};
    const uint8_t *end =
        lab_trace_encode_site_(site, numbers, (const char *[]){"s", "std", key_type});
    ck_assert_uint_eq(fwrite(site, (size_t)(end - site), 1, trace->file), 1);
}
