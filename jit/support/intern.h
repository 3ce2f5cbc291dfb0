/* Variants are plain values that own nothing, so what they point to is kept beside its name. */
#pragma once

#include <glib.h>

/* For names that come by the thousand, where g_intern_string leaks its index as it grows. */
static inline const char *intern_name(const char *name)
{
    static GStringChunk *names;
    names = names ? names : g_string_chunk_new(4096);
    return g_string_chunk_insert_const(names, name);
}

/* A copy of the object that is never freed. The same name always gives the first copy. */
static inline const void *intern_object(const char *name, const void *object, size_t bytes)
{
    const char *place = g_intern_string(name);
    if (!g_dataset_get_data(place, "object"))
        g_dataset_set_data(place, "object", g_memdup2(object, bytes));
    return g_dataset_get_data(place, "object");
}
