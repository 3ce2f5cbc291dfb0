/* The folder of --out, which holds a run in every format. */
#pragma once

#include "reports/results.h"

/* Makes the folder, and finds what would stop report_folder_write. */
bool report_folder_check(const char *folder, GError **error);
/* Replaces the earlier files only once all the new ones are whole. */
bool report_folder_write(const char *folder, const struct run *run, GError **error);
