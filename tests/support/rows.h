/* Tables of expected values. */
#pragma once

#include "tests/support/support.h"

/* The rows below the heading of a tab-separated file in tests/data/, each a list of fields. */
GPtrArray *data_rows(const char *name);
