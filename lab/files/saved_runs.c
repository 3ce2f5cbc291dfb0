#include "lab/files/files.h"

#include "reports/saved/saved.h"
#include "workloads/text_file.h"

enum { MAX_SAVED_RUN_MEBIBYTES = 256 };

struct run *saved_run_load(const char *path, GError **error)
{
    g_autofree char *file =
        g_build_filename(path, g_file_test(path, G_FILE_TEST_IS_DIR) ? "report.json" : NULL, NULL);
    g_autoptr(GString) text = text_file_read(file, MAX_SAVED_RUN_MEBIBYTES, error);
    struct run *run = text ? saved_parse(text->str, text->len, error) : NULL;
    if (!run)
        g_prefix_error(error, "cannot read '%s': ", file);
    return run;
}
