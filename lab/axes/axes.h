/* The axes of a variant. A new one is a field of struct axis_fields and a row in axes.c. */
#pragma once

#include <stddef.h>

#include "lab/flags/arguments.h"
#include "workloads/workload.h"

struct axis_value {
    const char *text; /* as it was typed, interned */
    union {
        uint64_t number; /* also an enum's value */
        double real;
        const void *row; /* of a registry */
    } as;
    bool is_optional; /* a word such as `all` brought it in, so it may be left out */
};

/* The code that an axis shapes. It has an effect in the workloads that run that code. */
enum reach {
    REACH_HASH, /* which every workload runs */
    REACH_TABLE,
    REACH_VALUES, /* of any table but Life's, whose engine chooses them */
    REACH_PIPELINE,
    REACH_BATCH,
    REACH_LIFE,
    REACH_NOTHING,
    REACH_ABSENT, /* the variant has no such setting, so it runs once and does not name it */
};

/* Every field that is an axis. */
struct axis_fields {
    struct variant variant;
    struct workload_settings settings;
};

struct axis {
    struct flag flag;

    size_t offset, size; /* of its field in struct axis_fields */

    /* An enum, whose values are the flag's choices in order, needs neither; a count needs no print.
     */
    bool (*parse)(const struct axis *axis, struct axis_value *value, GError **error);
    char *(*print)(const struct variant *variant);
    const char *all; /* what `all` stands for, if not the flag's choices */

    /* Optional: sets defaults of later axes, once this one has been set. */
    void (*preset)(struct variant *variant, struct axis_value value);
    const char *noun;  /* optional: completes "1.2x from ..." better than the flag does */
    bool follows_spec; /* --spec presets it */
    bool names_itself; /* "swiss" says which axis it belongs to; "0.5" and "direct" do not */

    enum reach reach;
    enum reach (*reach_in)(const struct variant *variant); /* optional: where variants differ */
};

/* In the order of a product, where the last varies fastest, and of a variant's name. */
extern const struct axis axes[];
extern const size_t axis_count;
enum { MAX_AXES = 32 };

#define AXIS(field) axis_of_field(offsetof(struct variant, field))
#define SETTING_OFFSET(field) offsetof(struct axis_fields, settings.field)
#define SETTING_AXIS(field) axis_of_field(SETTING_OFFSET(field))
const struct axis *axis_of_field(size_t offset);
/* --spec, which has no field of its own. */
const struct axis *axis_spec(void);

extern const struct flag_group axis_flags;

bool axis_parse(const struct axis *axis, const char *text, struct axis_value *value,
                GError **error);
void axis_set(const struct axis *axis, struct variant *variant, struct axis_value value);
/* Only that axis changes, whatever it presets. */
void axis_copy(const struct axis *axis, struct variant *to, const struct variant *from);
struct axis_value axis_get(const struct axis *axis, const struct variant *variant);
/* Interned. NULL for a variant that matches no preset of --spec. */
const char *axis_text(const struct axis *axis, const struct variant *variant);
enum reach axis_reach(const struct axis *axis, const struct variant *variant);
bool reach_includes(enum reach reach, const struct workload *workload);
/* False for a workload's own setting in any other, where it is not even described. */
bool axis_belongs_in(const struct axis *axis, const struct workload *workload);
/* Whether the variants differ on the axis. A preset is no difference beside those that it sets. */
bool axis_differs(const struct axis *axis, const struct variant *a, const struct variant *b);
/* Whether any axis on which the variants differ has an effect in the workload. */
bool axes_difference_reaches(const struct variant *a, const struct variant *b,
                             const struct workload *workload);
/* Adds the value to a variant's name. */
void axis_append_name(const struct axis *axis, const char *text, GString *name);

/* Adds each axis that belongs in the workload, with its value, to a list of pairs. */
void axes_describe(const struct variant *variant, const struct workload *workload,
                   GPtrArray *pairs);
/* Adds each axis with the value that it has unless it is given. */
void axes_describe_defaults(GPtrArray *pairs);
