#include "lab/export/check.h"

#include <inttypes.h>

#include "jit/support/embed.h"
#include "lab/export/model.h" /* declares nothing here, but rebuilds this file when it changes */

EMBED(export_model, "lab/export/model.h");

static bool write_into(const char *folder, const char *name, const char *text, GError **error)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    return g_file_set_contents_full(path, text, -1, G_FILE_SET_CONTENTS_NONE, 0600, error);
}

char *export_write_check(const struct export *exports, size_t count, uint64_t seed,
                         const char *folder, GError **error)
{
    g_autoptr(GString) source = g_string_new(NULL);
    g_autoptr(GString) calls = g_string_new(NULL);
    for (const struct export *export = exports; export < exports + count; export ++) {
        g_autoptr(GString) header = export_header(export);
        g_autofree char *name = g_strconcat(export->prefix, ".h", NULL);
        if (!write_into(folder, name, header->str, error))
            return NULL;
        g_string_append_printf(source,
                               "#include \"%s\"\n#define MODEL_MAP %s\n#define MODEL_HAS_TEXT %d\n"
                               "#define MODEL_BORROWS %d\n#include \"model.inc\"\n\n",
                               name, export->prefix, export->variant.key_type == KEY_TEXT,
                               export->borrows_keys);
        g_string_append_printf(calls, "    wrong += !%s_check(UINT64_C(%" PRIu64 "));\n",
                               export->prefix, seed);
    }
    g_string_append_printf(
        source, "int main(void)\n{\n    int wrong = 0;\n%s    return wrong;\n}\n", calls->str);
    if (!write_into(folder, "model.inc", export_model, error) ||
        !write_into(folder, "check.c", source->str, error))
        return NULL;
    return g_build_filename(folder, "check.c", NULL);
}
