/* Names and lines for machine code, from symbols and DWARF, also in separate debug files. */
#pragma once

#include "lab/profile/process.h"
#include "lab/programs/project.h"
#include "reports/profile.h"

/* Whose code it is, from the nearest to the farthest. */
enum origin { ORIGIN_PROJECT, ORIGIN_ELSEWHERE, ORIGIN_SYSTEM };

/* One function's part in an instruction: its own line, or the line of a call that was inlined. */
struct frame {
    struct source_place place; /* its texts belong to the symbols */
    const char *full_name;     /* with all template arguments and parameters; NULL if it has none */
    const char *readable;      /* where its file can be read now, or NULL */
    enum origin origin;
    enum target_linkage linkage;
};

struct symbols;

/* `project` may be NULL. If the code is in one of its copies, that must have its turn. */
struct symbols *symbols_new(const struct project *project);
void symbols_free(struct symbols *symbols);
typedef struct symbols Symbols;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Symbols, symbols_free)

/* At least one struct frame: the innermost first, and last the function that was not inlined. */
const GArray *symbols_frames(struct symbols *symbols, struct code_address code);
/* The innermost of those that have the nearest origin. */
const struct frame *frames_nearest(const GArray *frames);
/* The function that begins there, with the place of its definition. */
struct frame symbols_definition(struct symbols *symbols, struct code_address entry);
/* The frame's line of source, or NULL. */
const char *symbols_line(struct symbols *symbols, const struct frame *frame);
/* The module's path as the user knows it. */
const char *symbols_module_path(struct symbols *symbols, const struct module *module);

struct source_place source_place_copy(const struct source_place *place);
