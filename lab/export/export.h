/* A variant's table as one C header. */
#pragma once

#include <glib.h>

#include "lab/experiment/plan.h"

/* What a compiler needs to be told to use the instructions that ISA_AVX2 does. */
#define EXPORT_AVX2_FLAG "-march=x86-64-v3"

struct export
{
    struct variant variant;
    const char *prefix;
    bool borrows_keys; /* text keys stay the caller's, as they do in the JIT's build */
};

/* Fails for a prefix that would not compile, and for code that is not lab's own. */
bool export_check(const struct export *export, GError **error);
GString *export_header(const struct export *export);

/*
 * The header under the system's compiler, against a model and the JIT. Says what it finds on
 * standard error, and fails if the header does not compile or is wrong.
 */
bool export_verify(const struct export *export, const struct request *request,
                   struct workspace *workspace, GError **error);

/* ---- interface.c: the functions that users call, as thin C around the generated table ---- */

void interface_declare(GString *out, const struct export *export);
void interface_define(GString *out, const struct export *export);

/* ---- driver.c ---- */

/* The header and a workload's own loop around it, as C that exports what a build of `program` does.
 */
char *export_driver(const struct export *export, struct program program);

/* ---- check.c ---- */

/*
 * Writes check.c, with the headers as PREFIX.h, into `folder`, and returns its path. It is C99 and
 * C++, and exits with 0 if every map is right.
 */
char *export_write_check(const struct export *exports, size_t count, uint64_t seed,
                         const char *folder, GError **error);
bool export_check_model(const struct export *export, struct workspace *workspace, GError **error);
/* $CC, or cc. */
const char *export_compiler(void);
/* Runs it in the folder, at -O2. `words` ends with NULL. */
bool export_compile(const char *folder, const char *const *words, GError **error);
/* NULL if there is none. */
const char *export_isa_flag(enum isa isa);
