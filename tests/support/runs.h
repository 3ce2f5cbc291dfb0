/* Runs built in memory, so that reports can be tested without measuring. */
#pragma once

#include "reports/results.h"

/* Text that would act in a page, a table, a spreadsheet and a terminal. */
#define HOSTILE_TEXT "=<script>\"x\"</script>]]>|[a](b),\033[2J\001\xef\xbf\xbf\n# '&"

/*
 * Two hashes by two tables, on the trials hash, table/1000, table/8000 and life, with data for
 * every chart. The candidates take 0.5, 1 and 2 times the baseline's time, and the reverse in Life.
 */
struct run *sample_run(void);
struct trial *sample_trial(const struct run *run, guint trial);
struct result *sample_result(const struct run *run, guint trial, guint result);
/* Puts HOSTILE_TEXT wherever a user's text can go. */
void sample_make_hostile(struct run *run);

char *run_rendered(const struct run *run, const char *format);
/* Writes the run in the format to a new file, and returns its path. */
char *run_saved(const struct run *run, const char *format);
