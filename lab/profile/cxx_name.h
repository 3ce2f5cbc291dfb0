/* C++ names, cut down to what a reader needs. The caller frees each result. */
#pragma once

#include <glib.h>
#include <stdint.h>

/* A name that is not mangled stays as it is. */
char *cxx_demangled(const char *name);
/* "std::vector::push_back": without its result, template arguments and parameters. */
char *cxx_short_name(const char *demangled);
/* "<int, std::string>": the first few template arguments, where `list` is at their '<'. */
char *cxx_first_arguments(const char *list, uint32_t count);
