/* Brings malloc into the same state before every run. */
#include "lab/measure/timer/timer.h"

#include <malloc.h>
#include <stdint.h>
#include <stdlib.h>
#include <unistd.h>

/* glibc gives a block of this size a mapping of its own: in a new program, and at the most. */
enum { FIRST_MMAP_THRESHOLD = 128 << 10, LARGEST_MMAP_THRESHOLD = 32 << 20 };
enum { SMALLEST_BLOCK = 16, PAGE = 4096 };

/* A new program's heap has no gaps. They would scatter nodes, and stand in for fresh mappings. */
static void fill_gaps(void)
{
    const struct mallinfo2 heap = mallinfo2();
    const uintptr_t top = (uintptr_t)sbrk(0) - heap.keepcost;
    size_t gaps = heap.fordblks - heap.keepcost;
    for (size_t size = gaps; size >= SMALLEST_BLOCK; size = size < gaps ? size : gaps) {
        void *block = malloc(size);
        if (block && (uintptr_t)block < top) {
            gaps -= size; /* NOLINT(clang-analyzer-unix.Malloc): it is kept for good */
        } else {
            free(block);
            size /= 2;
        }
    }
}

size_t heap_release(void)
{
    const size_t bytes = mallinfo2().fordblks;
    malloc_trim(0); /* which also merges the small blocks */
    fill_gaps();
    malloc_trim(0);
    return bytes;
}

/* Left alone, malloc would adapt both thresholds to whatever this process has freed before. */
void heap_prepare(enum heap heap)
{
    mallopt(M_MMAP_THRESHOLD, heap == HEAP_COLD ? FIRST_MMAP_THRESHOLD : LARGEST_MMAP_THRESHOLD);
    mallopt(M_TRIM_THRESHOLD, INT32_MAX);
    heap_release();
}

void heap_warm(size_t bytes)
{
    /* In pieces, which malloc takes from the heap itself and joins again when they are freed. */
    const size_t size = bytes < LARGEST_MMAP_THRESHOLD / 2 ? bytes : LARGEST_MMAP_THRESHOLD / 2;
    volatile char *piece = size > 0 ? malloc(size) : NULL;
    if (!piece)
        return;
    for (size_t i = 0; i < size; i += PAGE)
        piece[i] = 0;
    heap_warm(bytes - size);
    free((void *)piece);
}
