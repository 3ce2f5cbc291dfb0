#include "workloads/text_file.h"

#include <errno.h>
#include <fcntl.h>
#include <stdbool.h>
#include <sys/mman.h>
#include <unistd.h>
#include <zlib.h>

#include "workloads/error.h"

enum { BLOCK_BYTES = 1 << 16 };

static bool check_size(size_t size, uint32_t most_mebibytes, GError **error)
{
    return size <= (size_t)most_mebibytes << 20 ||
           workload_fail(error, "it is larger than the limit of %u MiB; use less of the data",
                         most_mebibytes);
}

/* A pipe is copied, so that its last bytes can be read again. Takes over `file`; -1 if it fails. */
static int made_seekable(int file, uint32_t most_mebibytes, GError **error)
{
    if (lseek(file, 0, SEEK_CUR) >= 0)
        return file;
    const int copy = memfd_create("lab-text", MFD_CLOEXEC);
    char block[BLOCK_BYTES];
    bool is_sound = true;
    for (ssize_t count, size = 0; is_sound && (count = read(file, block, sizeof block)) != 0;
         size += count)
        is_sound = count > 0 && pwrite(copy, block, (size_t)count, size) == count
                       ? check_size((size_t)(size + count), most_mebibytes, error)
                       : workload_fail(error, "%s", g_strerror(errno));
    close(file);
    if (!is_sound)
        close(copy);
    return is_sound ? copy : -1;
}

/*
 * gzread passes over whatever follows the gzip data, such as lines that were added with >>. If
 * nothing does, the file's last bytes are the checksum and the length of the end of its text.
 */
static bool ends_as_gzip(int file, const GString *text)
{
    uint32_t trailer[2];
    const off_t size = sizeof trailer;
    if (pread(file, trailer, sizeof trailer, lseek(file, -size, SEEK_END)) != size)
        return false;
    const uint32_t checksum = GUINT32_FROM_LE(trailer[0]), length = GUINT32_FROM_LE(trailer[1]);
    return length <= text->len &&
           crc32(0, (const Bytef *)text->str + text->len - length, length) == checksum;
}

static bool read_whole(gzFile reader, int file, uint32_t most_mebibytes, GString *text,
                       GError **error)
{
    char block[BLOCK_BYTES];
    for (int count; (count = gzread(reader, block, sizeof block)) > 0;) {
        if (!check_size(text->len + (size_t)count, most_mebibytes, error))
            return false;
        g_string_append_len(text, block, count);
    }
    int status;
    gzerror(reader, &status);
    if (status != Z_OK)
        return workload_fail(error, "%s",
                             status == Z_ERRNO ? g_strerror(errno)
                                               : "it is damaged or cut short; save it again");
    return gzdirect(reader) || ends_as_gzip(file, text) ||
           workload_fail(error, "more follows its gzip data, unpacked; pack it all, or none of it");
}

static bool read_all(const char *path, uint32_t most_mebibytes, GString *text, GError **error)
{
    const int opened =
        g_str_equal(path, "-") ? dup(STDIN_FILENO) : open(path, O_RDONLY | O_CLOEXEC);
    if (opened < 0)
        return workload_fail(error, "%s", g_strerror(errno));
    const int file = made_seekable(opened, most_mebibytes, error);
    if (file < 0)
        return false;
    gzFile reader = gzdopen(file, "rb");
    const bool is_whole = read_whole(reader, file, most_mebibytes, text, error);
    gzclose(reader);
    return is_whole;
}

/* Editors add a byte-order mark, and PowerShell's > writes UTF-16. */
GString *text_file_read(const char *path, uint32_t most_mebibytes, GError **error)
{
    g_autoptr(GString) text = g_string_new(NULL);
    if (!read_all(path, most_mebibytes, text, error))
        return NULL;
    if (g_str_has_prefix(text->str, "\xEF\xBB\xBF"))
        g_string_erase(text, 0, 3);
    if (!g_str_has_prefix(text->str, "\xFF\xFE") && !g_str_has_prefix(text->str, "\xFE\xFF"))
        return g_steal_pointer(&text);

    gsize length;
    g_autofree char *utf8 =
        g_convert(text->str, (gssize)text->len, "UTF-8", "UTF-16", NULL, &length, error);
    g_prefix_error(error, "it starts as UTF-16 but is not; save it as UTF-8: ");
    return utf8 ? g_string_new_len(utf8, (gssize)length) : NULL;
}
