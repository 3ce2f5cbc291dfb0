/* The table kernel's own loop, as C that calls an exported header in place of a generated table. */
#pragma once

#include "jit/compile.h"
#include "lab/export/header.h"

/* It holds the header, and exports what a build of `program` does. */
char *export_driver(const struct export *export, struct program program);
