/* The functions of a shared object. */
#pragma once

#include <glib.h>
#include <libelf.h>
#include <stdbool.h>
#include <stdint.h>

struct symbol {
    const char *name, *section;
    uint64_t address;
    uint64_t size; /* 0 for the stub through which another library's function is called */
    const uint8_t *code;
};

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Elf, elf_end)

/* A GArray of struct symbol, which points into `elf`. */
GArray *symbols_read(Elf *elf);
