/* Reads a user's file, which may be gzipped. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

struct gzip_file;

/*
 * "-" is standard input. The caller will refuse the file beyond `most_bytes` of its contents.
 * Every error gives the cause alone, for the caller to say which file it was.
 */
struct gzip_file *gzip_open(const char *path, uint64_t most_bytes, GError **error);
void gzip_close(struct gzip_file *file);
typedef struct gzip_file GzipFile;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(GzipFile, gzip_close)

bool gzip_is_packed(const struct gzip_file *file);
/* Gives -1 on an error. It gives fewer than `size` bytes at the end, and is not called after that.
 */
int32_t gzip_read(struct gzip_file *file, char *bytes, uint32_t size, GError **error);
