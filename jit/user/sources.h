/* The files that are compiled and linked together with a module that uses a user's code. */
#pragma once

#include "jit/generator.h"

enum { USER_COMPILE_TIME_LIMIT = 120 };

/* Writes them into a new `folder`, and adds them and their options to the driver's command line. */
bool user_sources_write(struct generator *generator, const char *folder, GStrvBuilder *driver,
                        GError **error);
bool user_sources_are_cxx(const struct variant *variant);
/* Adds what the variant's own code links with, if it has any. */
void user_sources_add_libraries(const struct variant *variant, GStrvBuilder *driver);
/* Always false: what the user's code should look like, to follow a compiler's complaint. */
bool user_sources_advise(const struct variant *variant, GError **error);
