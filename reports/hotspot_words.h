/* A hotspot as people read it, in every format. */
#pragma once

#include "reports/profile.h"
#include "reports/words.h"

/* Reports for people leave out smaller hotspots. */
#define NOTABLE_SHARE 0.005

struct hotspot_words {
    struct words share, interval; /* "8%", "(7 to 9)" */
    char *place;                  /* "str_array.c:607", or without a line "gawk+0x4f2a1" */
    char *seen;                   /* "by 1021, 127 or 13", a map's type, or nothing */
    char *name;                   /* "division/str_array.c:607/awk_hash", for a list of tests */
};

struct hotspot_words hotspot_words(const struct profile *profile, const struct hotspot *hotspot);
void hotspot_words_clear(struct hotspot_words *words);
typedef struct hotspot_words HotspotWords;
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(HotspotWords, hotspot_words_clear)
