#include "workloads/text_file.h"

#include "jit/support/gzip.h"
#include "workloads/error.h"

enum { BLOCK_BYTES = 1 << 16 };

static bool read_all(const char *path, uint32_t most_mebibytes, GString *text, GError **error)
{
    const uint64_t most_bytes = (uint64_t)most_mebibytes << 20;
    g_autoptr(GzipFile) file = gzip_open(path, most_bytes, error);
    if (!file)
        return false;
    char block[BLOCK_BYTES];
    for (int32_t count = BLOCK_BYTES; count == BLOCK_BYTES;) {
        count = gzip_read(file, block, sizeof block, error);
        if (count < 0)
            return false;
        if (text->len + (size_t)count > most_bytes)
            return workload_fail(error,
                                 "it is larger than the limit of %u MiB; use less of the data",
                                 most_mebibytes);
        g_string_append_len(text, block, count);
    }
    return true;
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
