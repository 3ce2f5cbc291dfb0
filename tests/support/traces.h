/* Traces for tests, written by the public recorder. */
#pragma once

#include "tests/support/support.h"
#include "workloads/include/lab_trace.h"

#define VERSION_1 LAB_SOURCE_DIR "/tests/data/version-1.trace"
#define HEADER "\211lab-trace\r\n\1\0\0\0"

/* Random operations of every kind on a few hundred keys; the first quarter is untimed. */
char *test_random_trace(bool has_text_keys, uint8_t maps, uint32_t operations);
/* Declares site 1 as the recorder does for a std::unordered_map with values of 8 bytes. */
void test_trace_site(struct lab_trace *trace, const char *key_type, uint64_t flags);
