/* Maps values to places on a chart, and chooses round ones to label. */
#pragma once

#include "reports/words.h"

enum scale_kind {
    SCALE_LINEAR, /* from 0 */
    SCALE_LOG,
    SCALE_RATIO, /* logarithmic, and always showing 1 */
};

struct scale {
    enum scale_kind kind;
    struct words (*words)(double);
    double low, high; /* of the values that were included */
    double from, to;  /* the places of low and high */
};

enum { MOST_TICKS = 12 };
struct ticks {
    double values[MOST_TICKS];
    size_t count;
};

struct scale scale_new(enum scale_kind kind, struct words (*words)(double));
/* Its labels read "2x faster". */
struct scale scale_of_ratios(void);
/* False for NAN, and for anything else that no chart could show. */
bool scale_can_show(const struct scale *scale, double value);
void scale_include(struct scale *scale, double value);
/* Call once, after all the values are included. */
void scale_fit(struct scale *scale, double from, double to);
double scale_place(const struct scale *scale, double value);
/* No two are placed closer than `gap`. */
struct ticks scale_ticks(const struct scale *scale, double gap);
/* The value in the scale's words, without needless zeros: "2 ms". */
struct words scale_label(const struct scale *scale, double value);
