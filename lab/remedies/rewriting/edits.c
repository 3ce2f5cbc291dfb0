/* Turns wraps into edits, and adds the header that they need. */
#include "lab/programs/edits.h"

#include "lab/error.h"
#include "lab/files/folder.h"
#include "lab/remedies/rewriting/rewriting.h"

static const char *file_of(const struct rewrite *rewrite)
{
    return rewrite->hotspot->place.file;
}

static gboolean has_same_middle(const void *one, const void *other)
{
    return ((const struct wrap *)one)->middle.begin == ((const struct wrap *)other)->middle.begin;
}

static int widest_first(const void *a, const void *b)
{
    const struct span left = (*(struct wrap *const *)a)->whole,
                      right = (*(struct wrap *const *)b)->whole;
    return (left.end - left.begin < right.end - right.begin) -
           (left.end - left.begin > right.end - right.begin);
}

/* Two hotspots may be one expression, which is wrapped once. */
static GPtrArray *wraps_in(const GPtrArray *rewrites, const char *file)
{
    GPtrArray *wraps = g_ptr_array_new();
    EACH (const struct rewrite, rewrite, rewrites)
        EACH (struct wrap, wrap, rewrite->wraps)
            if (g_str_equal(file_of(rewrite), file) &&
                !g_ptr_array_find_with_equal_func(wraps, wrap, has_same_middle, NULL))
                g_ptr_array_add(wraps, wrap);
    g_ptr_array_sort(wraps, widest_first);
    return wraps;
}

/* In `a / b % c`, two wraps begin at one byte. Both give the same edit, which is added once. */
static void add_wrap(GPtrArray *edits, const struct rewrite *rewrite, const struct wrap *wrap,
                     const GPtrArray *all)
{
    const char *file = file_of(rewrite);
    g_autoptr(GString) before = g_string_new(NULL), after = g_string_new(NULL);
    EACH (const struct wrap, other, all) {
        if (other->whole.begin == wrap->whole.begin)
            g_string_append(before, other->before);
        if (other->whole.end == wrap->whole.end)
            g_string_prepend(after, other->after);
    }
    if (wrap->whole.begin > 0 && g_ascii_isalnum(rewrite->text[wrap->whole.begin - 1]))
        g_string_prepend_c(before, ' '); /* as in `return-h % n` */
    edits_add(edits, file, wrap->whole.begin, 0, before->str);
    edits_add(edits, file, wrap->middle.begin, wrap->middle.end - wrap->middle.begin,
              wrap->instead);
    edits_add(edits, file, wrap->whole.end, 0, after->str);
}

/* The deepest that holds all the files. */
static char *common_folder(const GPtrArray *rewrites)
{
    char *folder = g_path_get_dirname(file_of(rewrites->pdata[0]));
    EACH (const struct rewrite, rewrite, rewrites)
        while (!path_is_within(file_of(rewrite), folder))
            *strrchr(folder, '/') = '\0';
    return folder;
}

/* A path from the file's own folder needs no flag. */
static void add_include(GPtrArray *edits, const struct rewrite *rewrite, const char *folder,
                        const char *header)
{
    const char *text = rewrite->text;
    g_autoptr(GString) line = g_string_new("#include \"");
    for (const char *slash = file_of(rewrite) + strlen(folder); (slash = strchr(slash + 1, '/'));)
        g_string_append(line, "../");
    g_string_append_printf(line, "%s\"%s", header, strstr(text, "\r\n") ? "\r\n" : "\n");
    const size_t use = text_line(text, rewrite->hotspot->place.line).begin;
    if (!g_strstr_len(text, (gssize)use, line->str))
        edits_add(edits, file_of(rewrite), text_place_for_include(text, use), 0, line->str);
}

/* An earlier patch may have brought it. */
static bool add_header(const struct rewriter *rewriter, const char *folder, GPtrArray *edits,
                       GError **error)
{
    g_autofree char *path = g_build_filename(folder, rewriter->header, NULL),
                    *text = rewriter->header_text(), *present = NULL;
    if (!g_file_get_contents(path, &present, NULL, NULL))
        edits_add(edits, path, 0, 0, text);
    return !present || g_str_equal(present, text) ||
           lab_fail(error, "%s is there already, and is not the header that lab would write", path);
}

bool rewrites_edit(const struct rewriter *rewriter, const GPtrArray *rewrites, GPtrArray *edits,
                   GError **error)
{
    g_autofree char *folder = common_folder(rewrites);
    EACH (const struct rewrite, rewrite, rewrites) {
        if (rewriter->header)
            add_include(edits, rewrite, folder, rewriter->header);
        g_autoptr(GPtrArray) wraps = wraps_in(rewrites, file_of(rewrite));
        EACH (const struct wrap, wrap, wraps)
            add_wrap(edits, rewrite, wrap, wraps);
    }
    return !rewriter->header || add_header(rewriter, folder, edits, error);
}
