/* lab export --verify: the header under the system's compiler, against a model and the JIT. */
#pragma once

#include "lab/export/header.h"
#include "lab/session.h"

/* Says what it finds on standard error. Fails if the header does not compile or is wrong. */
bool export_verify(const struct export *export, struct session *session, GError **error);
