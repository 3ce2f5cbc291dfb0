/* Turns generated modules into shared objects, each in a child process of its own. */
#pragma once

#include "jit/generator.h"
#include "jit/support/child.h"

/* A build's functions start this many bytes into a cache line: 0, 16, 32 or 48. */
enum { ALIGNMENTS = 4, ALIGNMENT_STEP = 16 };

/* Adds a workload's functions to a generator. */
struct program {
    void (*emit)(struct generator *generator, const void *context);
    const void *context;
};

struct build {
    const struct variant *variant;
    struct program program;
    enum build_kind kind;
    uint32_t alignment; /* below ALIGNMENTS */

    char *path;    /* of the shared object; unique, because dlopen remembers paths */
    char *problem; /* why there is none */
    double cpu_ns; /* of the linking alone, where a neighbour did the compiling */
};

/* GCC's options for generated code and for users' code; ends with NULL. */
extern const char *const compile_options[];
/* For generated code alone. */
#define ONLY_FORCED_INLINING "-fno-inline"

/* Fails once, and clearly, if nothing could be built into `folder` and then loaded. */
bool compile_check_tools(const char *folder, GError **error);
/*
 * Compiles on every core, so never call it while anything is being timed. Neighbours in `builds`
 * that differ only in alignment are compiled once and linked several times.
 */
void compile_builds(struct build *const *builds, size_t count, const char *folder,
                    child_progress *progress, void *context);
/* Deletes the shared object and frees the texts. */
void build_clear(struct build *build);
/* The module that the build compiles. */
struct generator *build_generate(const struct build *build);
