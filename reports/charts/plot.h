/* A chart of lines, each named at its end so that no legend is needed. */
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

struct point {
    double x, y;
};

struct line {
    const char *name; /* NULL for a faint line in the background */
    struct words detail;
    guint variant; /* its place in the trial, which decides its colour; 0 is the baseline */
    GArray *points;
};

/* A named place on the x axis. */
struct station {
    const char *name, *detail;
};

struct plot {
    const char *kind, *title, *subtitle;
    struct scale x, y;
    bool low_is_up, is_dense; /* a dense line is thin and has no dots */
    bool has_stops;           /* some y is INFINITY, and is drawn past the end of its axis */
    GArray *lines;
    GArray *stations; /* if there are any, x counts them from 0 */
    GArray *events;   /* of double: x values that are marked on the axis */
};

struct plot plot_new(const char *kind, struct scale x, struct scale y);
void plot_clear(struct plot *plot);
typedef struct plot Plot;
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Plot, plot_clear)

/* The pointer lasts until the next line is added. */
struct line *plot_add_line(struct plot *plot, const char *name, guint variant);
/* To the last line. A point that cannot be shown is dropped. */
void plot_add_point(struct plot *plot, double x, double y);
/* Writes nothing unless some line has two points. */
void plot_write(GString *out, struct plot *plot);
