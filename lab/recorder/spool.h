/*
 * The file that all of a recorded program's processes write to, through shared memory, so that a
 * crash, _exit or exec loses nothing. Each process claims a chunk at a time. The file has its
 * greatest length from the start, as a hole, so a process never has to lengthen it.
 *
 *   header, padded to SPOOL_PAGE | chunk | chunk | ...
 */
#pragma once

#include <stdint.h>

#define SPOOL_FILE "spool" /* beside the recorder's library */

enum { SPOOL_PAGE = 4096 };

struct spool_header {
    uint64_t end, limit; /* of the chunks that have been claimed, in bytes */
    uint64_t processes;
    uint32_t problem;     /* the errno that stopped a process's recording; EFBIG for the limit */
    uint32_t has_headers; /* the program was built with lab's headers */
    uint32_t has_escape;  /* it started another that could not read the recorder */
};

/* A process's chunks, in order, hold records of a trace. All zeros if it died as it claimed one. */
struct spool_chunk {
    uint64_t process, size; /* the size includes this header, and is in whole pages */
    uint64_t used;          /* bytes of whole records */
    unsigned char records[];
};
