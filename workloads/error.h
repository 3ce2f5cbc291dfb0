#pragma once

#include <glib.h>

#define WORKLOAD_ERROR g_quark_from_static_string("lab-workload")

/* Sets the error and is false, so that `return workload_fail(...)` reads as one step. */
#define workload_fail(error, ...) (g_set_error(error, WORKLOAD_ERROR, 0, __VA_ARGS__), false)
