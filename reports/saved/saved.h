/* Reads back what the JSON format wrote. docs/reports.md describes the schema. */
#pragma once

#include "reports/results.h"

enum { SAVED_SCHEMA = 1 };

/* The text may be anything. A run that is returned can be written in every format. */
struct run *saved_parse(const char *text, size_t length, GError **error);
