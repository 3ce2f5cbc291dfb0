#include "lab/programs/shims.h"

#include "jit/support/embed.h"

EMBED(keys_shim, "shims/keys.hh");
EMBED(recorded_shim, "shims/recorded.hh");
EMBED(recorded_map_shim, "shims/recorded_map.hh");
EMBED(recorder_header_shim, "shims/recorder.h");
EMBED(swapped_shim, "shims/swapped.hh");
EMBED(unordered_shim, "shims/unordered.hh");
EMBED(recorder_library, RECORDER_LIBRARY);

/* The debugging containers are left as they are, and so are older versions of the language. */
#define STANDARD_HEADER(name, version)                                                            \
    "#pragma GCC system_header\n"                                                                 \
    "#if defined(LAB_READING_STANDARD) || __cplusplus < " version " || defined(_GLIBCXX_DEBUG)\n" \
    "#include_next <" name ">\n#else\n#include \"lab/unordered.hh\"\n#endif\n"

bool shims_write(const char *folder, const char *settings, GError **error)
{
    /* Only the first three can hide a header of the program's. */
    const char *const files[][2] = {
        {"unordered_map", STANDARD_HEADER("unordered_map", "201103L")},
        {"unordered_set", STANDARD_HEADER("unordered_set", "201103L")},
        {"functional", STANDARD_HEADER("functional", "201703L")},
        {"lab/first.h", "#if __cplusplus + 0 >= 201103L\n#include <unordered_map>\n#endif\n"},
        {"lab/keys.hh", keys_shim},
        {"lab/recorded.hh", recorded_shim},
        {"lab/recorded_map.hh", recorded_map_shim},
        {"lab/recorder.h", recorder_header_shim},
        {"lab/swapped.hh", swapped_shim},
        {"lab/unordered.hh", unordered_shim},
        {"lab/lab_settings.h", settings},
    };
    g_autofree char *inner = g_build_filename(folder, "lab", NULL);
    g_mkdir_with_parents(inner, 0700); /* a failure shows when the first file is written */
    for (size_t i = 0; i < G_N_ELEMENTS(files); i++) {
        g_autofree char *path = g_build_filename(folder, files[i][0], NULL);
        if (!g_file_set_contents_full(path, files[i][1], -1, G_FILE_SET_CONTENTS_NONE, 0600, error))
            return false;
    }
    return true;
}

bool shims_write_recorder(const char *path, GError **error)
{
    return g_file_set_contents_full(path, recorder_library, recorder_library_end - recorder_library,
                                    G_FILE_SET_CONTENTS_NONE, 0600, error);
}

void settings_define_text(GString *settings, const char *name, const char *text)
{
    g_autofree char *escaped = g_strescape(text, NULL);
    g_string_append_printf(settings, "#define %s \"%s\"\n", name, escaped);
}
