/* The axes of a variant. A new one is a field of struct variant and a row in axes.c. */
#pragma once

#include <stddef.h>

#include "lab/options/arguments.h"
#include "workloads/workload.h"

struct axis_value {
    const char *text; /* as it was typed, interned */
    union {
        uint64_t number; /* also an enum's value */
        double real;
        const void *row; /* of a registry */
    } as;
};

struct axis {
    struct flag flag;
    size_t offset, size; /* of its field in struct variant */

    /* An enum, whose values are the flag's choices in order, needs neither; a count needs no print.
     */
    bool (*parse)(const struct axis *axis, struct axis_value *value, GError **error);
    char *(*print)(const struct variant *variant);
    const char *all; /* what `all` stands for, if not the flag's choices */

    /* Optional: sets defaults of later axes, once this one has been set. */
    void (*preset)(struct variant *variant, struct axis_value value);
    bool follows_spec; /* --spec presets it */
    bool names_itself; /* "swiss" says which axis it belongs to; "0.5" and "direct" do not */

    const struct workload *smallest;                /* workload that it reaches; NULL for any */
    const struct workload *only_in, *never_in;      /* optional */
    bool (*reaches)(const struct variant *variant); /* NULL if it reaches every variant */
};

/* In the order of a product, where the last varies fastest, and of a variant's name. */
extern const struct axis axes[];
extern const size_t axis_count;
enum { MAX_AXES = 32 };

#define AXIS(field) axis_of_field(offsetof(struct variant, field))
const struct axis *axis_of_field(size_t offset);
/* --spec, which has no field of its own. */
const struct axis *axis_spec(void);

extern const struct flag_group axis_flags;

bool axis_parse(const struct axis *axis, const char *text, struct axis_value *value,
                GError **error);
void axis_set(const struct axis *axis, struct variant *variant, struct axis_value value);
struct axis_value axis_get(const struct axis *axis, const struct variant *variant);
/* Interned. NULL for a variant that matches no preset of --spec. */
const char *axis_text(const struct axis *axis, const struct variant *variant);
bool axis_reaches(const struct axis *axis, const struct variant *variant);
bool axis_belongs_in(const struct axis *axis, const struct workload *workload);
/* Adds the value to a variant's name. */
void axis_append_name(const struct axis *axis, const char *text, GString *name);

/* Adds each axis that belongs in the workload, with its value, to a list of pairs. */
void axes_describe(const struct variant *variant, const struct workload *workload,
                   GPtrArray *pairs);
