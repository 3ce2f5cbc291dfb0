#include "workloads/text_file.h"

#include <errno.h>
#include <stdbool.h>
#include <stdio.h>
#include <unistd.h>
#include <zlib.h>

#include "workloads/error.h"

enum { BLOCK_BYTES = 1 << 16, GZIP_ONLY = 16 };

static bool append(GString *text, const char *block, size_t count, uint32_t most_mebibytes,
                   GError **error)
{
    if (text->len + count > (size_t)most_mebibytes << 20)
        return workload_fail(error, "it is larger than the limit of %u MiB; use less of the data",
                             most_mebibytes);
    g_string_append_len(text, block, (gssize)count);
    return true;
}

static bool read_bytes(const char *path, uint32_t most_mebibytes, GString *bytes, GError **error)
{
    FILE *file = g_str_equal(path, "-") ? fdopen(dup(STDIN_FILENO), "rb") : fopen(path, "rbe");
    if (!file)
        return workload_fail(error, "%s", g_strerror(errno));
    char block[BLOCK_BYTES];
    bool sound = true;
    while (sound && !feof(file)) {
        const size_t count = fread(block, 1, sizeof block, file);
        sound = ferror(file) ? workload_fail(error, "%s", g_strerror(errno))
                             : append(bytes, block, count, most_mebibytes, error);
    }
    fclose(file);
    return sound;
}

static bool is_gzip(const char *bytes)
{
    return bytes[0] == '\x1F' && bytes[1] == '\x8B';
}

/* gzread would pass over whatever follows the last member, such as lines added with >>. */
static bool unpack(const GString *packed, uint32_t most_mebibytes, GString *text, GError **error)
{
    z_stream stream = {.next_in = (Bytef *)packed->str, .avail_in = (uInt)packed->len};
    int status = inflateInit2(&stream, MAX_WBITS + GZIP_ONLY);
    bool fits = true;
    while (fits && status == Z_OK) {
        char block[BLOCK_BYTES];
        stream.next_out = (Bytef *)block;
        stream.avail_out = sizeof block;
        status = inflate(&stream, Z_NO_FLUSH);
        fits = append(text, block, sizeof block - stream.avail_out, most_mebibytes, error);
        if (status == Z_STREAM_END && is_gzip((const char *)stream.next_in))
            status = inflateReset(&stream);
    }
    inflateEnd(&stream);
    if (!fits || status != Z_STREAM_END)
        return fits && workload_fail(error, "it is damaged or cut short; save it again");
    for (uInt i = 0; i < stream.avail_in; i++)
        if (stream.next_in[i]) /* zeros are padding */
            return workload_fail(
                error, "more follows its gzip data, unpacked; pack it all, or none of it");
    return true;
}

static GString *read_all(const char *path, uint32_t most_mebibytes, GError **error)
{
    g_autoptr(GString) bytes = g_string_new(NULL), text = g_string_new(NULL);
    if (!read_bytes(path, most_mebibytes, bytes, error))
        return NULL;
    if (!is_gzip(bytes->str))
        return g_steal_pointer(&bytes);
    return unpack(bytes, most_mebibytes, text, error) ? g_steal_pointer(&text) : NULL;
}

/* Editors add a byte-order mark, and PowerShell's > writes UTF-16. */
GString *text_file_read(const char *path, uint32_t most_mebibytes, GError **error)
{
    g_autoptr(GString) text = read_all(path, most_mebibytes, error);
    if (!text)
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
