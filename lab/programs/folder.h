/* Copies of the user's folder, which is itself only ever read. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

enum { MAX_FOLDER_GB = 2, MAX_FOLDER_FILES = 200000 };

/*
 * Copies `from` to the new folder `to`, less `left_out` if that lies inside. What a compiler made
 * is dated 1980, so that a build makes it again and a library that no build makes is still there.
 * Makefiles and Ninja files that name `from` name `to` instead.
 * Adds the path of each CMakeCache.txt and meson-info.json in the copy to `configured`.
 */
bool folder_copy(const char *from, const char *to, const char *left_out, GPtrArray *configured,
                 GError **error);
/* Copies a file or a folder, with no limit and no change of date. */
bool folder_copy_entry(const char *from, const char *to, GError **error);
void folder_remove(const char *path);

/* Whether the file is an object, a library, a program or a precompiled header. */
bool file_is_compiled(const char *path);
/* Of the names and contents of the files that changed at or after the time, in microseconds. */
uint64_t folder_digest_since(const char *path, int64_t time);

/* The text with each mention of the folder `from`, or of a path inside it, moved to `to`. */
char *paths_moved(const char *text, const char *from, const char *to);
