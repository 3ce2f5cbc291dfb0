/* Life engines. A new one is a file with a struct engine and a row in engine.c. */
#pragma once

#include "jit/generator.h"
#include "life/rule.h"

/* What an engine defines. Each function takes a pointer to `layout` first. */
struct world_type {
    const struct generator *generator;
    struct rule rule;

    const ir_type *layout;
    /* Those that return a bool are false when out of memory. */
    ir_function *init;       /* bool (uint64_t *cells, uint64_t count): from zeroed memory */
    ir_function *destroy;    /* void (): also safe after a failed init */
    ir_function *step;       /* bool () */
    ir_function *population; /* uint64_t () */
    ir_function *cells;      /* void (uint64_t *out) */
};

struct engine {
    const char *name, *summary;
    void (*define)(struct world_type *world);
    bool takes_pairs; /* its cells may be a struct of x and y, as well as one word */
};

extern const struct engine *const engines[]; /* ends with NULL */

extern const struct engine counts_engine, upsert_engine, bulk_engine, tiles_engine;
bool engine_takes(const struct engine *engine, const struct key_type *type);
/* False, with the reason, if such keys cannot be the engine's cells. */
bool engine_check(const struct engine *engine, const struct key_type *type, GError **error);
/* Adds the world as a parameter of the open function. */
ir_val *world_param(const struct world_type *world);
/* Returns false from the open function unless `succeeded` is true, or a pointer that is not NULL.
 */
void emit_require(ir_val *succeeded);
