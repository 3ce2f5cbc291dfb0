/* What malloc holds when a run begins, so that no run inherits anything from an earlier one. */
#pragma once

#include <stddef.h>

enum heap {
    HEAP_USUAL, /* none was asked for; to the timer it is warm */
    HEAP_WARM,  /* the pages that a run needs are mapped before it begins */
    HEAP_COLD,  /* a run gets them from the system, as a program does once */
};

/* Call once in a process that will time, before it sets anything up. */
void heap_prepare(enum heap heap);
/* Gives all free memory back to the system, and returns how many bytes that was. */
size_t heap_release(void);
/* Leaves so many bytes free and mapped. */
void heap_warm(size_t bytes);
