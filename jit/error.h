#pragma once

#include <glib.h>

#define JIT_ERROR g_quark_from_static_string("lab-jit")

/* Sets the error and is false, so that `return jit_fail(...)` reads as one step. */
#define jit_fail(error, ...) (g_set_error(error, JIT_ERROR, 0, __VA_ARGS__), false)
