/* A trace's sites, as people and scripts read them. */
#pragma once

#include "reports/formats/format.h"

/* Only the text and the JSON format have a form for them. */
bool sites_show(const char *path, const struct format *format, GError **error);
