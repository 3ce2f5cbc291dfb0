/* The files that lab reads and writes for its user. */
#pragma once

#include "reports/results.h"

/* ---- The folder of --out, which holds a run in every format ---- */

/* Makes the folder, and finds what would stop report_folder_write. */
bool report_folder_check(const char *folder, GError **error);
/* Replaces the earlier files only once all the new ones are whole. */
bool report_folder_write(const char *folder, const struct run *run, GError **error);
/* The same two for one of Callgrind's profiles, which have a folder inside it. */
bool report_folder_check_profile(const char *folder, const char *name, GError **error);
bool report_folder_write_profile(const char *folder, const char *name, const char *profile,
                                 GError **error);

/* ---- Saved runs ---- */

/* `path` is a file, the folder of an earlier --out, or - for standard input. */
struct run *saved_run_load(const char *path, GError **error);
