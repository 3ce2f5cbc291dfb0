/* The drop-in: unordered_map and unordered_set for C++, over the generated swiss table. */
#pragma once

#include <glib.h>

#define DROPIN_NAMESPACE "lab"
#define DROPIN_FILE "lab_unordered.hh"

/* The whole header. It depends on nothing but the namespace and lab's version. */
GString *dropin_header(const char *name_space);
