#pragma once

#include <glib.h>

#define LIFE_ERROR g_quark_from_static_string("lab-life")

/* Sets the error and is false, so that `return life_fail(...)` reads as one step. */
#define life_fail(error, ...) (g_set_error(error, LIFE_ERROR, 0, __VA_ARGS__), false)
