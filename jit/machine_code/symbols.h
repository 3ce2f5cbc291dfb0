/* The functions of a shared object. */
#pragma once

#include <glib.h>
#include <stdint.h>

struct symbol {
    const char *name, *section;
    uint64_t address;
    uint64_t size; /* 0 for the stub through which another library's function is called */
    const uint8_t *code;
};

/* A GArray of struct symbol, which points into `file`. */
GArray *symbols_read(const uint8_t *file);
