/* Where a run's results go, and the exit code that they earn. */
#pragma once

#include "lab/session.h"

extern const struct flag_group output_flags;

/* Finds what would stop output_present. Call it before measuring. */
bool output_check(const struct session *session, GError **error);
/* Writes the run, says what went wrong in it, and sets the session's exit code. */
bool output_present(struct session *session, const struct run *run, GError **error);

/* For a run that grows: in the text format, writes what follows the `shown` bytes, and counts it.
 */
bool output_preview(struct session *session, const struct run *run, size_t *shown, GError **error);
/* output_present, after previews. */
bool output_finish(struct session *session, const struct run *measured, size_t shown,
                   GError **error);
