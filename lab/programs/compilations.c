#include "lab/programs/compilations.h"

#include "lab/files/folder.h"

static void compilation_free(void *data)
{
    struct compilation *compilation = data;
    g_free(compilation->folder);
    g_strfreev(compilation->argv);
    g_free(compilation->source);
    g_free(compilation);
}

/* wrapper.sh writes the folder and then the words, each with a zero after it. */
static void add_logged(GPtrArray *compilations, const struct copy *copy, const char *log,
                       size_t length)
{
    const char *place = copy->project->place, *folder = log;
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    for (const char *word = log + strlen(log) + 1; word < log + length; word += strlen(word) + 1)
        g_strv_builder_add(words, word);
    g_auto(GStrv) argv = g_strv_builder_end(words);
    for (char **word = argv; *word; word++) {
        if (**word == '-' || !name_is_of_source(*word))
            continue;
        g_autofree char *source = g_canonicalize_filename(*word, folder);
        if (!path_is_within(source, place) || strstr(source, "/CMakeFiles/") ||
            !g_hash_table_contains(copy->listing, source + strlen(place)))
            continue;
        const struct compilation compilation = {
            g_strdup(folder), g_strdupv(argv), g_strdup(source),
            !g_str_has_suffix(source, ".c") ||
                g_regex_match_simple("\\+\\+[^/]*$", *argv, G_REGEX_RAW, 0)};
        g_ptr_array_add(compilations, g_memdup2(&compilation, sizeof compilation));
    }
}

GPtrArray *copy_compilations(const struct copy *copy)
{
    GPtrArray *compilations = g_ptr_array_new_with_free_func(compilation_free);
    g_autoptr(GHashTable) listing = folder_list(copy->logs);
    g_autoptr(GPtrArray) names = listing_names(listing);
    EACH (const char, name, names) {
        g_autofree char *path = g_strconcat(copy->logs, name, NULL), *log = NULL;
        size_t length;
        if (*name && g_file_get_contents(path, &log, &length, NULL))
            add_logged(compilations, copy, log, length);
    }
    return compilations;
}
