/* The C files that are compiled and linked together with a module that uses a user's code. */
#pragma once

#include "jit/generator.h"

/* Writes them into a new `folder`, and adds them and their options to the driver's command line. */
bool user_sources_write(struct generator *generator, const char *folder, GStrvBuilder *driver,
                        GError **error);
/* Always false: what the user's code should look like, to follow a compiler's complaint. */
bool user_sources_advise(const struct variant *variant, GError **error);
