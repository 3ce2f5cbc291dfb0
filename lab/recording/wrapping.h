/* Puts each library's trailer into the copies of its header, wherever a build may find them. */
#pragma once

#include "lab/programs/project.h"

/* Adds an edit for each copy in the project. `headers` is the folder that has the trailers. */
void wrap_vendored(const struct project *project, const char *headers, GPtrArray *edits);
/* Writes a copy of each that is installed into that folder, which a build searches first. */
bool wrap_installed(const char *headers, GError **error);
