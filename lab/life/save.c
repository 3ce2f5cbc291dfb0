#include "lab/life/life.h"

#include "lab/error.h"
#include "lab/files/user_file.h"
#include "life/patterns/pattern.h"
#include "workloads/life.h"

/*
 * RLE or plaintext with nothing but cells, a rule and a position. Such a pattern may be saved over
 * itself, to run it on; one with a name, an author or notes would lose them.
 */
static const struct file_kind PATTERN_KIND = {
    "a pattern without comments",
    "(#CXRLE .*\n)?x ?= ?\\d+, ?y ?= ?\\d+(, ?rule ?= ?\\S+)?\\s[\\dbo$\\s]*+(!\\s*+)?\\z"
    "|[\\dbo$\\s]++!\\s*+\\z"
    "|(!(Rule|Position): .*\n)*+[.O\\s]++\\z",
};

static bool has_extension(const char *path, const char *choices)
{
    g_autofree char *form = g_strdup_printf("\\.(%s)$", choices);
    return g_regex_match_simple(form, path, G_REGEX_CASELESS | G_REGEX_RAW, 0);
}

bool life_check_save(const char *path, GError **error)
{
    if (!*path || g_str_equal(path, "-") || has_extension(path, "mc|lif|life|mcl|gz|zip"))
        return usage_fail(error, "--save: cannot write '%s'; name a .rle or .cells file", path);
    return user_file_check(&(struct user_file){"save", path, &PATTERN_KIND}, error);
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
    if (!text) {
        g_prefix_error(error, "--save: '%s' is not written: ", path);
        return false;
    }
    const struct user_file file = {"save", path, &PATTERN_KIND, user_file_write_text, text};
    return user_files_write(&file, 1, error);
}
