/* The functions that users of an exported header call: thin C around the generated table. */
#pragma once

#include "lab/export/header.h"

void interface_declare(GString *out, const struct export *export);
void interface_define(GString *out, const struct export *export);
