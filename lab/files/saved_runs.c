#include "lab/files/saved_runs.h"

#include <errno.h>
#include <unistd.h>
#include <zlib.h>

#include "lab/error.h"
#include "reports/saved/saved.h"

enum { LARGEST_FILE = 256 << 20 };

static bool read_all(const char *path, GString *text, GError **error)
{
    gzFile file = g_str_equal(path, "-") ? gzdopen(dup(STDIN_FILENO), "rb") : gzopen(path, "rb");
    if (!file)
        return lab_fail(error, "%s", g_strerror(errno));
    char block[1 << 16];
    int got;
    while ((got = gzread(file, block, sizeof block)) > 0 && text->len <= LARGEST_FILE)
        g_string_append_len(text, block, got);
    if (gzclose(file) != Z_OK || got < 0)
        return lab_fail(error, "it is cut short or damaged; save the run again");
    return text->len <= LARGEST_FILE ||
           lab_fail(error, "it is larger than %d MiB, the limit for a saved run",
                    LARGEST_FILE >> 20);
}

/* Editors add a byte-order mark, and PowerShell's > writes UTF-16. */
static struct run *parse_as_saved(const GString *text, GError **error)
{
    if (g_str_has_prefix(text->str, "\xff\xfe") || g_str_has_prefix(text->str, "\xfe\xff")) {
        gsize length;
        g_autofree char *utf8 =
            g_convert(text->str, (gssize)text->len, "UTF-8", "UTF-16", NULL, &length, error);
        return utf8 ? saved_parse(utf8, length, error) : NULL;
    }
    const size_t mark = g_str_has_prefix(text->str, "\xef\xbb\xbf") ? 3 : 0;
    return saved_parse(text->str + mark, text->len - mark, error);
}

struct run *saved_run_load(const char *path, GError **error)
{
    g_autofree char *file =
        g_build_filename(path, g_file_test(path, G_FILE_TEST_IS_DIR) ? "report.json" : NULL, NULL);
    g_autoptr(GString) text = g_string_new(NULL);
    struct run *run = read_all(file, text, error) ? parse_as_saved(text, error) : NULL;
    if (!run)
        g_prefix_error(error, "cannot read '%s': ", file);
    return run;
}
