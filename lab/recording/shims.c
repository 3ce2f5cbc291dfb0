#include "lab/recording/shims.h"

#include "jit/support/embed.h"
#include "lab/libraries/library.h"

EMBED(recorder_header, "lab/recorder/recorder.h");
EMBED(connection_header, "lab/recorder/connection.h");
EMBED(connection_code, "lab/recorder/connection.inc");
EMBED(recorder_library, RECORDER_LIBRARY);

bool shims_write_header(const char *folder, const char *name, const char *text, GError **error)
{
    g_autofree char *path = g_build_filename(folder, name, NULL),
                    *parent = g_path_get_dirname(path);
    g_mkdir_with_parents(parent, 0700); /* a failure shows when the file is written */
    return g_file_set_contents(path, text, -1, error);
}

/*
 * A program may have a macro of any name that is not reserved, such as K or I. So the headers put
 * their text between these two files, which set every word of it aside and bring it back.
 */
static bool write_macro_guards(const char *folder, const char *text, GError **error)
{
    /* Comments and strings are skipped, with lab's own macros and what C++ lets none undefine. */
    g_autoptr(GRegex) word = g_regex_new(
        "(?:/\\*.*?\\*/|\"[^\"\\n]*\")(*SKIP)(?!)|\\b(?!LAB_|NDEBUG\\b|defined\\b)[A-Za-z]\\w*",
        G_REGEX_DOTALL | G_REGEX_RAW, 0, NULL);
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GString) hide = g_string_new(NULL), restore = g_string_new(NULL);
    g_autoptr(GMatchInfo) match = NULL;
    for (g_regex_match(word, text, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        char *name = g_match_info_fetch(match, 0);
        if (!g_hash_table_add(seen, name))
            continue;
        g_string_append_printf(hide, "#pragma push_macro(\"%s\")\n#undef %s\n", name, name);
        g_string_append_printf(restore, "#pragma pop_macro(\"%s\")\n", name);
    }
    return shims_write_header(folder, "lab/hide_macros.h", hide->str, error) &&
           shims_write_header(folder, "lab/restore_macros.h", restore->str, error);
}

bool shims_write(const char *folder, const char *settings, GError **error)
{
    g_autoptr(GString) all = g_string_new(recorder_header);
    for (const struct table_library *const *library = table_libraries; *library; library++) {
        const struct header_file *file = (*library)->capture ? (*library)->capture->headers : NULL;
        for (; file && file->name; file++) {
            if (!shims_write_header(folder, file->name, file->text, error))
                return false;
            g_string_append(all, file->text);
        }
    }
    return shims_write_header(folder, "lab/recorder.h", recorder_header, error) &&
           shims_write_header(folder, "lab/connection.h", connection_header, error) &&
           shims_write_header(folder, "lab/connection.inc", connection_code, error) &&
           shims_write_header(folder, "lab/lab_settings.h", settings, error) &&
           write_macro_guards(folder, all->str, error);
}

bool shims_write_recorder(const char *path, GError **error)
{
    return g_file_set_contents(path, recorder_library, recorder_library_end - recorder_library,
                               error);
}

void settings_define_text(GString *settings, const char *name, const char *text)
{
    g_autofree char *escaped = g_strescape(text, NULL);
    g_string_append_printf(settings, "#define %s \"%s\"\n", name, escaped);
}
