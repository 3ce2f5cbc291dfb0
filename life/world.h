/* A running Life world: the functions that an engine exports, and the host's side of them. */
#pragma once

#include "jit/generator.h"
#include "jit/library.h"
#include "life/cells.h"
#include "life/engines/engine.h"
#include "life/rule.h"

/* Defines the engine for the rule, and exports it. */
void world_emit(const struct generator *generator, const struct engine *engine, struct rule rule);

struct world;

/* NULL when out of memory. The library must outlive the world. */
struct world *world_new(const struct library *library, const GArray *cells, GError **error);
void world_free(struct world *world);
typedef struct world World;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(World, world_free)

/* Fails when out of memory and at the edge of the plane. */
bool world_advance(struct world *world, uint64_t generations, GError **error);
/* In no particular order. */
GArray *world_cells(const struct world *world);
