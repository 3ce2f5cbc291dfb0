/* The axes of a variant, as flags and as text. */
#pragma once

#include "lab/options/arguments.h"

/* In the order of the product, where the last varies fastest, and of a variant's name. */
enum axis {
    AXIS_KEY_TYPE, /* one for all variants; it decides the default hash */
    AXIS_HASH,
    AXIS_MODULUS,
    AXIS_TABLE,
    AXIS_INDEX,
    AXIS_LOAD,
    AXIS_RESERVE,
    AXIS_ENGINE,
    AXIS_STAGES,
    AXIS_ISA,
    AXIS_SPEC, /* a preset of those after it, so it comes before them */
    AXIS_HASH_CALL,
    AXIS_EQ_CALL,
    AXIS_OPS_CALL,
    AXIS_REM,
    AXIS_COUNT,
};

extern const struct flag_group axis_flags;

const char *axis_name(enum axis axis);
/* What `all` stands for, or NULL for an axis that takes any number. */
char **axis_all(enum axis axis);
bool axis_set(enum axis axis, struct variant *variant, const char *text, GError **error);
/* NULL for a variant that matches no preset of AXIS_SPEC. */
char *axis_get(enum axis axis, const struct variant *variant);
/* Whether a value such as "swiss" says which axis it belongs to; "0.5" and "direct" do not. */
bool axis_names_itself(enum axis axis);
/* False for the index and the load of a user's table, which chooses its own. */
bool axis_reaches(enum axis axis, const struct variant *variant);
/* Adds each axis that bears on the workload, with its value, to a list of pairs. */
void axes_describe(const struct variant *variant, const char *workload, GPtrArray *pairs);
