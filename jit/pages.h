/* Where generated code gets its memory: the --pages axis. */
#pragma once

#include "jit/generator.h"

/* As the generator's functions of these names, but with nothing accounted for. */
struct page_source {
    ir_function *allocate, *resize, *release;
};

struct page_source pages_define(const struct generator *generator);
