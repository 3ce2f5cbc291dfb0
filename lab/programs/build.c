/* Builds a copy of the user's folder, so that nothing of an earlier build is left in the program.
 */
#include <errno.h>
#include <jansson.h>
#include <stdio.h>

#include "lab/error.h"
#include "lab/programs/folder.h"
#include "lab/programs/project.h"

struct builder {
    const struct project *project;
    const struct additions *additions;
    const char *wrappers;
    char **environment;
};

static char *redirected(const struct builder *builder, const char *text)
{
    g_autofree char *moved = project_path_in_copy(builder->project, text);
    return wrappers_substitute(builder->wrappers, builder->additions, moved);
}

static bool run_step(const struct builder *builder, char **words, GError **error)
{
    g_autofree char *text = command_text(words);
    struct progress *progress = &builder->project->workspace->progress;
    progress_clear(progress);
    progress_show(progress, "building %s: %s", builder->additions->purpose, text);
    struct launch launch = {words, builder->project->place, builder->environment,
                            .output = OUTPUT_KEPT};
    if (launch_run(&launch, error))
        return true;
    g_prefix_error(error, "the build %s failed: `%s` ", builder->additions->purpose, text);
    return false;
}

static bool is_in_copy(const struct builder *builder, const char *path)
{
    const char *place = builder->project->place;
    return path && g_str_has_prefix(path, place) && strchr("/", path[strlen(place)]);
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

/*
 * A build folder names its sources by whole paths, and as it is would compile the originals and
 * write among them. So it is configured again, with the user's options. One that belongs to other
 * sources, or was itself copied here, only loses its cache.
 */
static bool reconfigure_cmake(const struct builder *builder, const char *path, GError **error)
{
    g_autofree char *old = NULL, *folder = g_path_get_dirname(path);
    if (!g_file_get_contents(path, &old, NULL, error))
        return false;
    g_autofree char *cache = redirected(builder, old),
                    *source = cache_value(cache, "CMAKE_HOME_DIRECTORY"),
                    *home = cache_value(cache, "CMAKE_CACHEFILE_DIR");
    const bool is_at_home = g_strcmp0(home, folder) == 0;
    if (is_at_home && source && !is_in_copy(builder, source) &&
        g_str_equal(folder, builder->project->place))
        return refuse_outer_source(source, error);
    for (const char *const *name =
             (const char *[]){"CMakeCache.txt", "CMakeFiles", "build.ninja", NULL};
         *name; name++) {
        g_autofree char *stale = g_build_filename(folder, *name, NULL);
        folder_remove(stale);
    }
    g_autofree char *lists = g_build_filename(source ? source : "", "CMakeLists.txt", NULL);
    if (!is_at_home || !is_in_copy(builder, source) || !g_file_test(lists, G_FILE_TEST_EXISTS)) {
        g_autofree char *makefile = g_build_filename(folder, "Makefile", NULL);
        remove(makefile);
        return true;
    }
    return g_file_set_contents(path, cache, -1, error) &&
           run_step(builder, (char **)(const char *[]){"cmake", folder, NULL}, error);
}

static bool reconfigure_meson(const struct builder *builder, const char *path, GError **error)
{
    json_auto_t *info = json_load_file(path, 0, NULL);
    const char *named =
        json_string_value(json_object_get(json_object_get(info, "directories"), "source"));
    g_autofree char *folder = g_canonicalize_filename("../..", path),
                    *source = named ? redirected(builder, named) : NULL;
    if (is_in_copy(builder, source))
        return run_step(builder,
                        (char **)(const char *[]){"meson", "setup", "--wipe", folder, source, NULL},
                        error);
    if (source && g_str_equal(folder, builder->project->place))
        return refuse_outer_source(source, error);
    if (source)
        folder_remove(folder);
    return true;
}

static bool run_steps(const struct builder *builder, const GPtrArray *configured, GError **error)
{
    EACH (const char, path, configured)
        if (g_file_test(path, G_FILE_TEST_EXISTS) && /* an outer one may have taken it along */
            !(g_str_has_suffix(path, ".json") ? reconfigure_meson : reconfigure_cmake)(builder,
                                                                                       path, error))
            return false;
    EACH (void, step, builder->project->steps) {
        g_auto(GStrv) words = g_strdupv(step);
        for (char **word = words; *word; word++) {
            g_autofree char *typed = *word;
            *word = redirected(builder, typed);
        }
        if (!run_step(builder, words, error))
            return false;
    }
    return true;
}

/* NULL unless the word names something inside the copy. */
static char *inside_copy(const struct builder *builder, const char *word)
{
    g_autofree char *moved = project_path_in_copy(builder->project, word);
    g_autofree char *path = g_canonicalize_filename(moved, builder->project->place);
    return is_in_copy(builder, path) ? g_steal_pointer(&path) : NULL;
}

/* A rule that names no sources would take even an old program for finished. */
static void remove_stale_program(const struct builder *builder, const char *program)
{
    g_autofree char *path = strchr(program, '/') ? inside_copy(builder, program) : NULL;
    g_autofree char *folder = path ? g_path_get_dirname(path) : NULL,
                    *real = folder ? realpath(folder, NULL) : NULL;
    g_autofree char *place = realpath(builder->project->place, NULL);
    if (real && g_str_has_prefix(real, place) && file_is_compiled(path)) /* never through a link */
        remove(path);
}

/* A commit lacks the inputs that git does not track. */
static bool bring_inputs(const struct builder *builder, char *const *arguments, GError **error)
{
    const struct project *project = builder->project;
    for (; *arguments; arguments++) {
        const char *value = **arguments == '-' ? strchr(*arguments, '=') : NULL;
        g_autofree char *path = inside_copy(builder, value ? value + 1 : *arguments);
        g_autofree char *own = path ? paths_moved(path, project->place, project->folder) : NULL;
        if (own && !g_file_test(path, G_FILE_TEST_EXISTS) && g_file_test(own, G_FILE_TEST_EXISTS) &&
            !file_is_compiled(own) && !folder_copy_entry(own, path, error))
            return false;
    }
    return true;
}

char *project_build(struct project *project, struct additions additions, char *const *program,
                    GError **error)
{
    const char *scratch = project->workspace->scratch;
    g_autofree char *copy = g_strdup_printf("%s/copy-%u", scratch, ++project->copies);
    g_autofree char *wrappers = g_strconcat(copy, "-compilers", NULL);
    g_autoptr(GPtrArray) configured = g_ptr_array_new_with_free_func(g_free);
    g_auto(GStrv) environment = wrappers_write(wrappers, &additions, error);
    if (!environment)
        return NULL;
    environment = g_environ_setenv(environment, "PWD", project->place, true);
    const struct builder builder = {project, &additions, wrappers, environment};
    if (!folder_copy(additions.source ? additions.source : project->folder, project->place, scratch,
                     configured, error))
        return NULL;
    remove_stale_program(&builder, program[0]);
    const bool is_built =
        run_steps(&builder, configured, error) &&
        (!additions.source || bring_inputs(&builder, program + 1, error)) &&
        (rename(project->place, copy) == 0 ||
         lab_fail(error, "the build removed its own folder: %s", g_strerror(errno)));
    if (!is_built)
        folder_remove(project->place);
    return is_built ? g_steal_pointer(&copy) : NULL;
}
