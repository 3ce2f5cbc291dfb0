/*
 * What all charts share. Each is an SVG with its own title and style, so that it can be cut out of
 * a report. All have one width, which stays legible on a phone. Colour never carries meaning alone.
 */
#pragma once

#include "reports/words.h"
#include "reports/writing/markup.h"

enum {
    CANVAS_WIDTH = 460,
    CANVAS_MARGIN = 14,
    CANVAS_TOP = 58,
    CANVAS_RIGHT = CANVAS_WIDTH - CANVAS_MARGIN
};

/* `kind` becomes a class, by which the chart can be found. */
void canvas_open(GString *out, const char *kind, double height, const char *title,
                 const char *subtitle);
void canvas_close(GString *out);

/* About how wide the text is drawn. */
double canvas_width_of(const char *text);
/* Text that is wider than `room` loses its middle, and shows whole under the pointer. */
void canvas_text(GString *out, double x, double y, const char *class, double room,
                 const char *text);
void canvas_line(GString *out, double x1, double y1, double x2, double y2, const char *class);
