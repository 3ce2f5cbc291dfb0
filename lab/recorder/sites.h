/* The sites of libraries that are compiled into a C program. Each is known by its type_id. */
#pragma once

#include "lab/recorder/connection.h"
#include "lab/recorder/inside.h"

/* Goes on from `hash`, which may be that of earlier bytes. */
uint64_t site_hash(uint64_t hash, const void *bytes, size_t length);
/* Without its folders, which differ from one compiler's command to the next. */
const char *place_file(const struct lab_place *place);

/* NULL if there is none. */
struct recorder_site *site_with_id(uint64_t type_id);
/*
 * The site with the type_id of `like`. If it is new, it is a copy that is named after the place,
 * and outlasts the library that holds that. NULL when out of memory.
 */
struct recorder_site *site_declare(struct recorder_site like, const struct lab_place *place);
