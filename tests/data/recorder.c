/* Wrote version-1.trace with release 0.1.0, and must go on recording the same, as C and as C++. */
#include "workloads/include/lab_trace.h"

int main(int argc, char **argv)
{
    static struct lab_trace trace;
    char long_key[300];
    memset(long_key, 'x', sizeof long_key);

    lab_trace_integer(&trace, 0, LAB_TRACE_FIND, 1); /* not open yet, so not recorded */
    if (argc != 2 || !lab_trace_open(&trace, argv[1]))
        return 1;
    lab_trace_integer(&trace, 7, LAB_TRACE_INSERT, 0);
    lab_trace_text(&trace, 255, LAB_TRACE_INSERT, "acorn", 5);
    lab_trace_start_timing(&trace);
    lab_trace_integer(&trace, 0, LAB_TRACE_UPDATE, UINT64_MAX);
    lab_trace_text(&trace, 255, LAB_TRACE_UPDATE, "", 0);
    lab_trace_integer(&trace, 7, LAB_TRACE_FIND, UINT64_C(0x0102030405060708));
    lab_trace_text(&trace, 255, LAB_TRACE_FIND, long_key, sizeof long_key);
    lab_trace_integer(&trace, 7, LAB_TRACE_ERASE, 0);
    lab_trace_text(&trace, 255, LAB_TRACE_ERASE, "a\0\r\n", 4);
    return !lab_trace_close(&trace);
}
