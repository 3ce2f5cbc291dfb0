/*
 * A file in which each thread of a program shows the site that it is working in. lab looks at it
 * from outside, so the program gets no signal and no thread, and never reads a clock.
 */
#pragma once

#include <stdint.h>

#define MARKS_FILE "marks" /* beside the recorder's library, and only for sampled runs */

enum { MARK_SLOTS = 1024 };
/* Any other mark is a site's type_id. */
enum { MARK_PROGRAM, MARK_RECORDER };

/* A cache line each. They are taken in order, and that of a thread that has ended is used again. */
struct mark {
    _Alignas(64) volatile uint64_t site;
    volatile int32_t thread; /* 0 if it was never taken */
};
