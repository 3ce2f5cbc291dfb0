#pragma once

#include <glib.h>

enum exit_code { EXIT_OK, EXIT_ERROR, EXIT_USAGE, EXIT_REGRESSION };

/* An error's code in this domain is the exit code. Errors of any other domain give EXIT_ERROR. */
#define LAB_ERROR g_quark_from_static_string("lab")

/* These set the error and are false, so that `return usage_fail(...)` reads as one step. */
#define lab_fail(error, ...) (g_set_error(error, LAB_ERROR, EXIT_ERROR, __VA_ARGS__), false)
#define usage_fail(error, ...) (g_set_error(error, LAB_ERROR, EXIT_USAGE, __VA_ARGS__), false)
