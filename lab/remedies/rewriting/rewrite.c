/* From a hotspot to an edit that clang accepts. */
#include "lab/error.h"
#include "lab/files/folder.h"
#include "lab/programs/edits.h"
#include "lab/remedies/rewriting/rewriting.h"

/* Each costs a run of clang. */
enum { MOST_UNITS_TRIED = 8 };

static void wrap_free(void *data)
{
    struct wrap *wrap = data;
    g_free(wrap->before);
    g_free(wrap->instead);
    g_free(wrap->after);
    g_free(wrap);
}

struct rewrite *rewrite_new(const struct rewriter *rewriter, const struct hotspot *hotspot)
{
    const struct source_place *place = &hotspot->place;
    g_autofree char *name = place->file ? g_path_get_basename(place->file) : NULL;
    const struct rewrite rewrite = {
        hotspot,
        name ? text_new("the %s at %s:%u", rewriter->noun, name, place->line)
             : text_new("the %s in %s", rewriter->noun, place->function),
        .wraps = g_ptr_array_new_with_free_func(wrap_free)};
    return g_memdup2(&rewrite, sizeof rewrite);
}

void rewrite_free(struct rewrite *rewrite)
{
    g_free(rewrite->site);
    g_free(rewrite->obstacle);
    g_ptr_array_unref(rewrite->wraps);
    g_free(rewrite->text);
    g_free(rewrite);
}

void rewrite_add(struct rewrite *rewrite, struct wrap wrap)
{
    g_ptr_array_add(rewrite->wraps, g_memdup2(&wrap, sizeof wrap));
}

static bool mentions(const char *file, const char *name)
{
    g_autofree char *text = NULL;
    return g_file_get_contents(file, &text, NULL, NULL) && strstr(text, name);
}

/* The file's own, or for a header first those that name it. */
static GPtrArray *units_for(const GPtrArray *compilations, const char *path)
{
    g_autofree char *name = g_path_get_basename(path);
    GPtrArray *units = g_ptr_array_new();
    EACH (struct compilation, compilation, compilations)
        if (g_str_equal(compilation->source, path))
            g_ptr_array_add(units, compilation);
    const bool is_header = units->len == 0;
    gint naming = 0;
    EACH (struct compilation, compilation, compilations)
        if (is_header)
            g_ptr_array_insert(units, mentions(compilation->source, name) ? naming++ : -1,
                               compilation);
    g_ptr_array_set_size(units, (gint)MIN(units->len, MOST_UNITS_TRIED));
    return units;
}

/* The first unit that has what is wanted there, or else the likeliest. */
static struct syntax *read_best(const GPtrArray *units, const char *path,
                                const struct source_place *place, struct wanted wanted,
                                GError **error)
{
    g_autoptr(Syntax) likeliest = NULL;
    EACH (const struct compilation, unit, units) {
        g_autoptr(Syntax) syntax = syntax_read(unit, path, place->function, error);
        if (!syntax || syntax_has(syntax, place, wanted))
            return g_steal_pointer(&syntax);
        if (!likeliest)
            likeliest = g_steal_pointer(&syntax);
    }
    return g_steal_pointer(&likeliest);
}

/* Alone, a rewrite has its header beside its file. */
static GPtrArray *stand_ins_for(const GPtrArray *edits, const char *file, const char *path,
                                const char *root)
{
    g_autofree char *folder = g_path_get_dirname(path);
    GPtrArray *pairs = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_add(pairs, g_strconcat(path, ";", root, file, NULL));
    EACH (const struct edit, edit, edits)
        if (!g_str_equal(edit->file, file))
            g_ptr_array_add(
                pairs, g_strconcat(folder, strrchr(edit->file, '/'), ";", root, edit->file, NULL));
    return pairs;
}

/* Where clang cannot read the file as it is, only the real build can tell. */
static bool check_compiles(const struct rewriter *rewriter, struct rewrite *rewrite,
                           const struct syntax *syntax, const char *scratch, GError **error)
{
    if (syntax->problem)
        return true;
    g_autoptr(GPtrArray) edits = edits_new(), alone = g_ptr_array_new();
    g_ptr_array_add(alone, rewrite);
    g_autofree char *root = g_build_filename(scratch, "rewritten", NULL);
    if (!rewrites_edit(rewriter, alone, edits, error) || !edits_apply(edits, root, error))
        return false;
    g_autoptr(GPtrArray) stand_ins =
        stand_ins_for(edits, rewrite->hotspot->place.file, syntax->path, root);
    g_autofree char *problem = clang_first_error(syntax->compilation, stand_ins);
    folder_remove(root);
    return !problem || lab_fail(error, "the edited line would not compile (%s)", problem);
}

bool rewrite_work_out(const struct rewriter *rewriter, struct rewrite *rewrite,
                      const GPtrArray *compilations, const char *path, const char *scratch,
                      GError **error)
{
    const struct source_place *place = &rewrite->hotspot->place;
    g_autoptr(GPtrArray) units = units_for(compilations, path);
    if (units->len == 0)
        return lab_fail(error, "lab saw no compiler run; have the build find its compiler "
                               "through PATH, CC or CXX");
    g_autoptr(Syntax) syntax = read_best(units, path, place, rewriter->wanted, error);
    if (!syntax || !g_file_get_contents(place->file, &rewrite->text, NULL, error))
        return false;
    if (!g_str_equal(rewrite->text, syntax->text))
        return lab_fail(error, "the file is not the one that was built");
    const json_t *node = syntax_find(syntax, place, rewriter->wanted, error);
    return node && rewriter->rewrite(rewrite, syntax, node, error) &&
           check_compiles(rewriter, rewrite, syntax, scratch, error);
}
