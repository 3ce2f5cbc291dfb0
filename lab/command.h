/* Commands. A new one is lab/commands/NAME.c, which defines NAME_command; the build lists them. */
#pragma once

#include "lab/session.h"

/* The sections of `lab --help`. */
enum topic { TOPIC_MEASURE, TOPIC_EXPLAIN, TOPIC_OWN, TOPIC_SAVED, TOPIC_OTHER, TOPIC_COUNT };

struct command {
    const char *name, *summary;
    enum topic topic;
    const char *operands; /* as the usage line shows them; NULL if it takes none */
    const char *description;
    const char *const *examples;            /* whole command lines; ends with NULL */
    const struct flag_group *const *groups; /* ends with NULL */
    bool generates_code;
    bool (*run)(struct session *session, GError **error);
};

extern const struct command *const commands[]; /* ends with NULL */

const struct command *command_named(const char *name, GError **error);
/* `words` is what follows the command's name, and ends with NULL. */
struct arguments *command_parse(const struct command *command, char **words, GError **error);
