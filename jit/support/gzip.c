#include "jit/support/gzip.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>
#include <zlib.h>

#include "jit/error.h"

enum { BLOCK_BYTES = 1 << 16, FIRST_GZIP_BYTE = 0x1F };

struct gzip_file {
    gzFile reader;
    int descriptor; /* the reader's */
    uLong checksum; /* of all that has been read */
};

/* Looks at a pipe's first byte without taking it. */
static bool is_plain_pipe(int descriptor)
{
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
        return false;
    uint8_t first;
    const bool is_plain = tee(descriptor, ends[1], 1, 0) == 1 && read(ends[0], &first, 1) == 1 &&
                          first != FIRST_GZIP_BYTE;
    close(ends[0]);
    close(ends[1]);
    return is_plain;
}

/* Packing never doubles a size, so no more is needed to show that the contents are too large. */
static int seekable_copy(int stream, uint64_t most_bytes)
{
    const int copy = memfd_create("lab-input", MFD_CLOEXEC);
    char block[BLOCK_BYTES];
    for (off_t size = 0; (uint64_t)size / 2 <= MAX(most_bytes, BLOCK_BYTES);) {
        const ssize_t count = read(stream, block, sizeof block);
        if (count == 0)
            break;
        if (count < 0 || pwrite(copy, block, (size_t)count, size) != count) {
            close(copy);
            return -1;
        }
        size += count;
    }
    return copy;
}

struct gzip_file *gzip_open(const char *path, uint64_t most_bytes, GError **error)
{
    int descriptor = g_str_equal(path, "-") ? dup(STDIN_FILENO) : open(path, O_RDONLY | O_CLOEXEC);
    /* The end of gzip data has to be read twice. */
    if (descriptor >= 0 && lseek(descriptor, 0, SEEK_CUR) < 0 && !is_plain_pipe(descriptor)) {
        const int stream = descriptor;
        descriptor = seekable_copy(stream, most_bytes);
        close(stream);
    }
    if (descriptor < 0) {
        g_set_error_literal(error, JIT_ERROR, 0, g_strerror(errno));
        return NULL;
    }
    const struct gzip_file file = {gzdopen(descriptor, "rb"), descriptor};
    return g_memdup2(&file, sizeof file);
}

void gzip_close(struct gzip_file *file)
{
    gzclose(file->reader);
    g_free(file);
}

bool gzip_is_packed(const struct gzip_file *file)
{
    return !gzdirect(file->reader);
}

static uLong checksum_from(gzFile reader, z_off_t start)
{
    uint8_t block[BLOCK_BYTES];
    uLong checksum = 0;
    gzseek(reader, start, SEEK_SET);
    for (int count; (count = gzread(reader, block, sizeof block)) > 0;)
        checksum = crc32(checksum, block, (uInt)count);
    return checksum;
}

/*
 * gzread passes over whatever follows the gzip data, such as lines that were added with >>. If
 * nothing does, the file's last bytes are the checksum and the length of its last packed part,
 * which is most often its only one.
 */
static bool ends_as_gzip(const struct gzip_file *file)
{
    uint32_t trailer[2];
    const off_t size = sizeof trailer, start = lseek(file->descriptor, -size, SEEK_END);
    if (pread(file->descriptor, trailer, sizeof trailer, start) != size)
        return false;
    const uint32_t checksum = GUINT32_FROM_LE(trailer[0]), length = GUINT32_FROM_LE(trailer[1]);
    const z_off_t total = gztell(file->reader);
    if (length == (uint32_t)total)
        return file->checksum == checksum;
    return length < total && checksum_from(file->reader, total - length) == checksum;
}

static bool check_read(const struct gzip_file *file, bool is_at_end, GError **error)
{
    int status;
    gzerror(file->reader, &status);
    if (status == Z_ERRNO)
        return jit_fail(error, "%s", g_strerror(errno));
    if (status != Z_OK)
        return jit_fail(error, "its gzip data is damaged or cut short; save or fetch it again");
    return !is_at_end || !gzip_is_packed(file) || ends_as_gzip(file) ||
           jit_fail(error, "more follows its gzip data, unpacked; pack it all, or none of it");
}

int32_t gzip_read(struct gzip_file *file, char *bytes, uint32_t size, GError **error)
{
    const int count = gzread(file->reader, bytes, size);
    if (count > 0 && gzip_is_packed(file))
        file->checksum = crc32(file->checksum, (const Bytef *)bytes, (uInt)count);
    return check_read(file, (uint32_t)count < size, error) ? count : -1;
}
