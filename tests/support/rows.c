#include "tests/support/rows.h"

GPtrArray *data_rows(const char *name)
{
    g_autofree char *path = g_build_filename(LAB_SOURCE_DIR, "tests", "data", name, NULL);
    g_autofree char *text = NULL;
    ck_assert_msg(g_file_get_contents(path, &text, NULL, NULL), "cannot read %s", path);
    g_auto(GStrv) lines = g_strsplit(g_strchomp(text), "\n", -1);
    GPtrArray *rows = g_ptr_array_new_with_free_func((GDestroyNotify)g_strfreev);
    for (char **line = lines + 1; *line; line++)
        g_ptr_array_add(rows, g_strsplit(*line, "\t", -1));
    ck_assert_uint_gt(rows->len, 0);
    return rows;
}
