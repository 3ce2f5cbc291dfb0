#include "workloads/text_file.h"

#include <errno.h>
#include <stdbool.h>
#include <unistd.h>
#include <zlib.h>

#include "workloads/error.h"

static bool read_all(const char *path, uint32_t most_mebibytes, GString *text, GError **error)
{
    gzFile file = g_str_equal(path, "-") ? gzdopen(dup(STDIN_FILENO), "rb") : gzopen(path, "rbe");
    if (!file)
        return workload_fail(error, "%s", g_strerror(errno));
    const size_t most = (size_t)most_mebibytes << 20;
    char block[1 << 16];
    int count, status;
    while ((count = gzread(file, block, sizeof block)) > 0 && text->len + (size_t)count <= most)
        g_string_append_len(text, block, count);
    gzerror(file, &status);
    const char *cause =
        status == Z_ERRNO ? g_strerror(errno) : "it is damaged or cut short; save it again";
    gzclose(file);
    if (count > 0)
        return workload_fail(error, "it is larger than the limit of %u MiB; use less of the data",
                             most_mebibytes);
    return status == Z_OK || workload_fail(error, "%s", cause);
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
