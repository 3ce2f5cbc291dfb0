/* Reads a user's text file whole. */
#pragma once

#include <glib.h>
#include <stdint.h>

/*
 * The text, unzipped, as UTF-8 and without a byte-order mark; "-" is standard input.
 * An error gives the cause alone, for the caller to say which file it was.
 */
GString *text_file_read(const char *path, uint32_t most_mebibytes, GError **error);
