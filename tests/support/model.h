/* The cases of the model test, which runs through the JIT and on exported headers. */
#pragma once

#include "lab/measure/model/model.h"
#include "tests/support/builds.h"

/*
 * Tables x key types x value sizes: every pair of them, or with LAB_TEST_THOROUGH every triple.
 * The other axes take their values in turn.
 */
int typed_variants(void);
struct variant typed_variant(int number);

/* Full buckets or groups that grow in place, under both instruction sets. 4-byte keys come first.
 */
enum { NARROW_TUNED_VARIANTS = 4, TUNED_VARIANTS = 6 };
struct variant tuned_variant(int number);

void assert_agrees_with_model(const struct model_map *map, const struct variant *variant, int seed);
