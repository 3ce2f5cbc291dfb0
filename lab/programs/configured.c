/* Build folders that CMake or Meson has configured already. */
#include <jansson.h>
#include <stdio.h>

#include "lab/error.h"
#include "lab/files/folder.h"
#include "lab/programs/builder.h"

static char *redirected(const struct builder *builder, const char *text)
{
    g_autofree char *moved = project_moved(builder->project, text);
    return wrappers_substitute(builder->wrappers, moved);
}

static bool is_in_copy(const struct builder *builder, const char *path)
{
    return path && path_is_within(path, builder->top);
}

static char *cache_value(const char *cache, const char *name)
{
    g_autofree char *line = g_strdup_printf("\n%s:INTERNAL=", name);
    const char *value = strstr(cache, line);
    return value ? g_strndup(value + strlen(line), strcspn(value + strlen(line), "\r\n")) : NULL;
}

static bool refuse_outer_source(const char *source, GError **error)
{
    return usage_fail(error,
                      "this is the build folder of the sources in %s, and only this folder "
                      "is copied; run lab there",
                      source);
}

static char *without_lines(const char *cache, const char *pattern)
{
    g_autoptr(GRegex) lines = g_regex_new(pattern, G_REGEX_RAW | G_REGEX_MULTILINE, 0, NULL);
    return g_regex_replace_literal(lines, cache, -1, 0, "", 0, NULL);
}

/* The user's options, less those that are only a commit's defaults. A rehearsal may want none. */
static char *options_in(const struct builder *builder, const char *cache)
{
    if (builder->rehearsal >= REHEARSAL_WITHOUT_UNTRACKED)
        return without_lines(cache, "^(?!CMAKE_(HOME_DIRECTORY|CACHEFILE_DIR|GENERATOR):).*\\n");
    g_autoptr(GString) pattern = g_string_new("^(//.*\\n)*((?!)");
    g_autoptr(GPtrArray) defaults = listing_names(builder->project->defaults);
    EACH (const char, entry, defaults)
        g_string_append_printf(pattern, "|\\Q%s\\E", entry);
    return without_lines(cache, g_string_append(pattern, "):.*\\n")->str);
}

static void add_command(GPtrArray *commands, const char *const *words)
{
    g_ptr_array_add(commands, g_strdupv((char **)words));
}

/*
 * A build folder names its sources by whole paths, and as it is would be refused the originals. So
 * it is configured again, with the user's options. One that belongs to other sources, or was itself
 * copied here, only loses its cache.
 */
static bool move_cmake(const struct builder *builder, const char *path, GPtrArray *commands,
                       GError **error)
{
    g_autofree char *old = NULL, *folder = g_path_get_dirname(path);
    if (!g_file_get_contents(path, &old, NULL, error))
        return false;
    g_autofree char *cache = redirected(builder, old),
                    *source = cache_value(cache, "CMAKE_HOME_DIRECTORY"),
                    *home = cache_value(cache, "CMAKE_CACHEFILE_DIR");
    const bool is_at_home = g_strcmp0(home, folder) == 0;
    if (is_at_home && source && !is_in_copy(builder, source) && g_str_equal(folder, builder->top))
        return refuse_outer_source(source, error);
    for (const char *const *name =
             (const char *[]){"CMakeCache.txt", "CMakeFiles", "build.ninja", "Makefile", NULL};
         *name; name++) {
        g_autofree char *stale = g_build_filename(folder, *name, NULL);
        folder_remove(stale);
    }
    g_autofree char *lists = g_build_filename(source ? source : "", "CMakeLists.txt", NULL),
                    *options = options_in(builder, cache);
    if (!is_at_home || !is_in_copy(builder, source) || !g_file_test(lists, G_FILE_TEST_EXISTS))
        return true;
    add_command(commands, (const char *[]){"cmake", folder, NULL});
    return g_file_set_contents(path, options, -1, error);
}

static bool move_meson(const struct builder *builder, const char *path, GPtrArray *commands,
                       GError **error)
{
    json_auto_t *info = json_load_file(path, 0, NULL);
    const char *named =
        json_string_value(json_object_get(json_object_get(info, "directories"), "source"));
    g_autofree char *folder = g_canonicalize_filename("../..", path),
                    *source = named ? redirected(builder, named) : NULL;
    if (is_in_copy(builder, source))
        add_command(commands, (const char *[]){"meson", "setup", "--wipe", folder, source, NULL});
    else if (source && g_str_equal(folder, builder->top))
        return refuse_outer_source(source, error);
    else if (source)
        folder_remove(folder);
    return true;
}

/* All are moved first, since one may hold another. One that fails matters only if a step uses it.
 */
bool builder_reconfigure(const struct builder *builder, GError **unconfigured, GError **error)
{
    g_autoptr(GPtrArray) commands = g_ptr_array_new_with_free_func((GDestroyNotify)g_strfreev);
    EACH (const char, path, builder->configured)
        if (g_file_test(path, G_FILE_TEST_EXISTS) && /* an outer one may have taken it along */
            !(g_str_has_suffix(path, ".json") ? move_meson : move_cmake)(builder, path, commands,
                                                                         error))
            return false;
    EACH (void, words, commands)
        builder_run(builder, words, *unconfigured ? NULL : unconfigured);
    return true;
}
