/* Lists of values for some axes, and the variants that are their product. */
#pragma once

#include "lab/axes/axes.h"
#include "reports/finding.h"

enum { MAX_VARIANTS = 512 };

struct axis_list {
    GArray *values; /* struct axis_value; NULL where the default stands */
    bool is_all;
};

/* All zeros is the default variant alone. */
struct matrix {
    struct axis_list lists[MAX_AXES]; /* in the order of the axes */
    bool site_owns_texts;             /* so the C++ tables that replay it copy them too */
};

/* `text` is a comma list, or "all". */
bool matrix_parse(struct matrix *matrix, const struct axis *axis, const char *text, GError **error);
void matrix_add(struct matrix *matrix, const struct axis *axis, struct axis_value value);
/* Adds the value that `like` has on the axis. */
void matrix_add_like(struct matrix *matrix, const struct axis *axis, struct variant like);
void matrix_add_all(struct matrix *matrix, const struct axis *axis);
void matrix_clear(struct matrix *matrix);
typedef struct matrix Matrix;
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Matrix, matrix_clear)

/* 0 where the default stands. */
guint matrix_count(const struct matrix *matrix, const struct axis *axis);
/* Whether the axis has values that differ. */
bool matrix_varies(const struct matrix *matrix, const struct axis *axis);
struct axis_value matrix_value(const struct matrix *matrix, const struct axis *axis, guint index);

/* What --spec is where it has no list. An axis that it presets leaves only jit, in either case. */
enum default_spec { SPEC_JIT_ALONE, SPEC_BOTH };

/*
 * A GArray of at most `most` struct variant, the baseline first, each named by what sets it apart.
 * The reasons for leaving combinations out under `all` are added to `notes`, unless that is NULL.
 */
GArray *matrix_variants(const struct matrix *matrix, enum default_spec spec, guint most,
                        struct findings *notes, GError **error);
/* The first of them, for a command that takes one. `excess` is the message for more. */
bool matrix_only_variant(const struct matrix *matrix, const char *excess, struct variant *variant,
                         GError **error);

#define variant_at(variants, index) (&g_array_index(variants, struct variant, index))
