#include "lab/life/life.h"

#include <errno.h>
#include <sys/stat.h>
#include <unistd.h>

#include "lab/error.h"
#include "lab/files/files.h"
#include "life/patterns/write.h"
#include "workloads/life.h"

static bool has_extension(const char *path, const char *choices)
{
    g_autofree char *form = g_strdup_printf("\\.(%s)$", choices);
    return g_regex_match_simple(form, path, G_REGEX_CASELESS | G_REGEX_RAW, 0);
}

/* Renaming onto a symbolic link would replace the link and leave its file as it was. */
static char *behind_links(const char *path)
{
    char *real = realpath(path, NULL);
    return real ? real : g_strdup(path);
}

static bool can_replace(const char *path)
{
    if (access(path, W_OK) != 0 && errno != ENOENT)
        return false;
    g_autofree char *trial = g_strconcat(path, ".XXXXXX", NULL);
    const int file = g_mkstemp(trial);
    return file >= 0 && close(file) == 0 && unlink(trial) == 0;
}

bool life_check_save(const char *given, GError **error)
{
    if (!*given || g_str_equal(given, "-") || has_extension(given, "mc|lif|life|mcl|gz|zip"))
        return usage_fail(error, "--save: cannot write '%s'; name a .rle or .cells file", given);
    g_autofree char *path = behind_links(given);
    if (g_file_test(path, G_FILE_TEST_EXISTS) && !g_file_test(path, G_FILE_TEST_IS_REGULAR))
        return lab_fail(error, "--save: '%s' is not an ordinary file; name one", given);
    const sigset_t before = signals_hold();
    const bool possible =
        can_replace(path) || lab_fail(error, "--save: cannot write '%s': %s; name another file",
                                      given, g_strerror(errno));
    signals_release(&before);
    return possible;
}

/* The job keeps the cells of whichever variant finished last, right or wrong. */
static bool is_trusted(const GArray *cells, const struct trial *trial)
{
    bool confirmed = false;
    for (guint i = 0; cells && i < trial->results->len; i++) {
        const struct result *result = trial->results->pdata[i];
        if (result->status == STATUS_FAILED)
            return false;
        if (result->status == STATUS_OK)
            confirmed =
                g_ascii_strtoull(result->texts[TEXT_DIGEST], NULL, 16) == cells_digest(cells);
    }
    return confirmed;
}

static bool replace(const char *given, const GString *text, GError **error)
{
    g_autofree char *path = behind_links(given);
    struct stat old;
    const int mode = stat(path, &old) == 0 ? (int)(old.st_mode & ACCESSPERMS) : DEFFILEMODE;
    const sigset_t before = signals_hold();
    const bool replaced = g_file_set_contents_full(
        path, text->str, (gssize)text->len,
        G_FILE_SET_CONTENTS_CONSISTENT | G_FILE_SET_CONTENTS_DURABLE, mode, error);
    signals_release(&before);
    return replaced;
}

bool life_save(const char *path, const struct comparison *life, uint64_t most_bytes, GError **error)
{
    const struct job *job = subject_at(life, 0)->job;
    g_autoptr(GArray) cells = life_final_cells(job);
    if (!is_trusted(cells, life->trial))
        return lab_fail(error, "--save: '%s' is not written, because %s", path,
                        cells ? "a variant failed" : "no variant left its last generation");
    const struct rule rule = life_pattern(job)->rule;
    g_autoptr(GString) text = has_extension(path, "cells")
                                  ? write_plaintext(cells, rule, most_bytes, error)
                                  : write_rle(cells, rule);
    if (text && replace(path, text, error))
        return true;
    g_prefix_error(error, "--save: '%s' is not written: ", path);
    return false;
}
