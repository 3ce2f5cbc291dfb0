#pragma once

#include <glib.h>

#define REPORT_ERROR g_quark_from_static_string("lab-report")

/* Sets the error and is false. */
#define report_fail(error, ...) (g_set_error(error, REPORT_ERROR, 0, __VA_ARGS__), false)
