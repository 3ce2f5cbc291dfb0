/* A build's code, as text for people. */
#pragma once

#include "jit/machine_code/disassembly.h"

/* Starts the note on an instruction. */
#define LISTING_MARK "; <- "

enum extent {
    EXTENT_WHOLE,      /* compiles to a library that can stand in for the build */
    EXTENT_TIMED_PATH, /* set-up, growth and tables of constants are left out */
};

/* The build need not have been compiled. */
char *listing_c(const struct build *build, enum extent extent);
char *listing_assembly(const struct build *build, const struct disassembly *code);
