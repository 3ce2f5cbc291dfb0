/* A parsed command line. Values stay text until the module that declared the flag reads them. */
#pragma once

#include "lab/flags/catalogue.h"

struct flag {
    const char *name;
    const char *argument; /* as help shows it; NULL for a switch */
    const char *help;
    catalogue *choices; /* optional: listed after the help */
};

struct flag_group {
    const char *title;
    const struct flag *flags;                    /* ends with a NULL name */
    const struct flag *(*flag_at)(size_t index); /* instead, for flags that lie in another table */
};

/* NULL past the last one. */
const struct flag *flag_at(const struct flag_group *group, size_t index);

struct arguments {
    GHashTable *values; /* by the flag's name: a GPtrArray of each text that it was given */
    char **operands;
};

/* Both lists end with NULL. --help is always accepted. */
struct arguments *arguments_parse(const struct flag_group *const *groups, char **words,
                                  GError **error);
void arguments_free(struct arguments *arguments);
typedef struct arguments Arguments;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Arguments, arguments_free)

bool arguments_has(const struct arguments *arguments, const char *flag);
const char *arguments_text(const struct arguments *arguments, const char *flag,
                           const char *fallback);

/* For a flag that may be repeated; otherwise the last one counts. Ends with NULL. */
const char *const *arguments_all(const struct arguments *arguments, const char *flag);

/* A list of names from a catalogue, or `all` of them. NULL if one is unknown. */
char **arguments_names(const struct arguments *arguments, const char *flag, const char *fallback,
                       catalogue *choices, GError **error);

/* These leave the value alone if the flag is absent. Their errors name the flag and its range. */
bool arguments_number(const struct arguments *arguments, const char *flag, uint64_t least,
                      uint64_t most, uint64_t *value, GError **error);
bool arguments_real(const struct arguments *arguments, const char *flag, double least, double most,
                    double *value, GError **error);
/* Bytes: 4096, 512M, 1.5GiB. Units are powers of 1024. */
bool arguments_size(const struct arguments *arguments, const char *flag, uint64_t *bytes,
                    GError **error);
bool arguments_choice(const struct arguments *arguments, const char *flag, catalogue *choices,
                      size_t *index, GError **error);

/* The comma-separated items, of which there is at least one. */
char **parse_list(const char *text);
bool parse_number(const char *flag, const char *text, uint64_t least, uint64_t most,
                  uint64_t *value, GError **error);
bool parse_real(const char *flag, const char *text, double least, double most, double *value,
                GError **error);
/* "5" or "5%". */
bool parse_percent(const char *flag, const char *text, double least, double most, double *value,
                   GError **error);

/* Whether a value that is no built-in name should be read as a file, and not called unknown. */
bool is_meant_as_file(const char *text);
