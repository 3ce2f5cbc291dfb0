/* Tells a library's map from other code, by what each row of lab/libraries says of itself. */
#pragma once

#include "lab/profile/symbols.h"

struct map_finder;

struct map_finder *map_finder_new(struct symbols *symbols);
void map_finder_free(struct map_finder *finder);

/* Its texts belong to the finder. */
struct map_use {
    const char *library, *type; /* NULL if it is no map's */
    bool is_in_place;           /* the frame is the program's own, at a macro or call of the map */
};

const struct map_use *map_finder_ask(struct map_finder *finder, const struct frame *frame);
