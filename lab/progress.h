/* One line of progress on standard error, if that is a terminal. Children may use it too. */
#pragma once

#include <glib.h>
#include <stdint.h>

struct progress {
    int terminal;     /* -1 if there is none */
    int64_t shown_at; /* in microseconds */
    char heading[48]; /* stands before every message: which study, and the time left */
};

struct progress progress_open(void);
void progress_close(struct progress *progress);
/* Shows at most ten lines a second. */
void progress_show(struct progress *progress, const char *format, ...) G_GNUC_PRINTF(2, 3);
/* Call before writing anything else to the terminal. */
void progress_clear(struct progress *progress);
