/* A set of cells, shrunk to a picture that a report can carry. */
#pragma once

#include <glib.h>

/* Adds the rows that struct trial describes. Cells far from all the rest may be cropped. */
void picture_draw(GPtrArray *rows, const GArray *cells);
