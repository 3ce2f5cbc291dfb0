#include "lab/recording/shims.h"

#include "jit/support/embed.h"

EMBED(unordered_map_stand_in, "lab/libraries/std/stand_ins/unordered_map");
EMBED(unordered_set_stand_in, "lab/libraries/std/stand_ins/unordered_set");
EMBED(functional_stand_in, "lab/libraries/std/stand_ins/functional");
EMBED(first_shim, "lab/libraries/std/first.hh");
EMBED(keys_shim, "lab/libraries/std/keys.hh");
EMBED(recorded_shim, "lab/libraries/std/recorded.hh");
EMBED(recorded_map_shim, "lab/libraries/std/recorded_map.hh");
EMBED(recorder_header_shim, "lab/recorder/recorder.h");
EMBED(swapped_shim, "lab/libraries/std/swapped.hh");
EMBED(unordered_shim, "lab/libraries/std/unordered.hh");
EMBED(recorder_library, RECORDER_LIBRARY);

bool shims_write(const char *folder, const char *settings, GError **error)
{
    /* Only the first three can hide a header of the program's. */
    const char *const files[][2] = {
        {"unordered_map", unordered_map_stand_in},
        {"unordered_set", unordered_set_stand_in},
        {"functional", functional_stand_in},
        {"lab/first.h", first_shim},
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
        if (!g_file_set_contents(path, files[i][1], -1, error))
            return false;
    }
    return true;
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
