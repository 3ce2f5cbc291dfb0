/* Traces for tests, written by the public recorder. */
#pragma once

#include "tests/support/support.h"

/* Random operations of every kind on a few hundred keys; the first quarter is untimed. */
char *test_random_trace(bool has_text_keys, uint8_t maps, uint32_t operations);
