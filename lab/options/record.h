/* --record: Life's table operations as a trace. */
#pragma once

#include "lab/session.h"
#include "workloads/workload.h"

extern const struct flag_group record_flags;

/* Records the Life job, or does nothing without --record. */
bool record_from_flags(struct session *session, const struct job *life, GError **error);
