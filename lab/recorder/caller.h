/*
 * A site that the recorder knows only by an address has a name that ends in "MODULE+0xOFFSET". For
 * each, it leaves a link beside its library, which has that name and leads to the module. lab finds
 * the line afterwards, outside the program.
 */
#pragma once

#include <dlfcn.h>

#define CALLER_PREFIX "caller."

void caller_report(const Dl_info *place, const char *site_name);
