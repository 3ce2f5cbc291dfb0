/* One module's symbols and DWARF. Its texts are as the compiler wrote them. */
#pragma once

#include "lab/profile/module.h"

struct debug_info;

/* It never asks a server. A module with nothing to read gives answers that are all empty. */
struct debug_info *debug_info_open(const struct module *module);
void debug_info_free(struct debug_info *info);

/* Any of its texts may be NULL. */
struct debug_scope {
    const char *name;          /* mangled, where the compiler gives that */
    const char *folder, *file; /* the file may be relative to the compiler's folder */
    uint32_t line, column;
    bool is_external;
};

/* At least one struct debug_scope: each function that is inlined there, the innermost first. */
GArray *debug_info_scopes(struct debug_info *info, uint64_t address);
/* The function that holds the address, where it is defined. */
struct debug_scope debug_info_definition(struct debug_info *info, uint64_t address);
