/* What `lab life` does besides measuring. */
#pragma once

#include "lab/measure/comparison.h"

/* Shows a long simulation's progress on standard error. NULL if that is no terminal. */
struct watcher *life_progress_new(bool suggests_engine);
/* Adds a note that names the faster engine, if every variant took long. */
void life_suggest_engine(const struct trial *trial);

/* Writes the table operations of the comparison's counts engine as a trace. */
bool life_record(const char *path, const struct comparison *life, GError **error);

/* Finds out before a long run whether its last generation can be saved as a pattern file. */
bool life_check_save(const char *path, GError **error);
/* Replaces the file in one step, or leaves it as it was. */
bool life_save(const char *path, const struct comparison *life, uint64_t most_bytes,
               GError **error);
