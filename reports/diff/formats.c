#include "reports/diff/diff.h"

#include <jansson.h>
#include <math.h>

#include "reports/saved/saved.h"
#include "reports/words.h"
#include "reports/writing/markup.h"
#include "reports/writing/terminal.h"

enum { COLUMNS = 7 };
static const char *const HEADINGS[COLUMNS] = {"change", "trial", "variant", "measure",
                                              "old",    "new",   "by"};

struct cells {
    const char *texts[COLUMNS];
    struct words by;
};

static void cells_fill(struct cells *cells, const struct change *change)
{
    const bool is_figure = change->measure != NULL;
    *cells = (struct cells){
        {change_names[change->kind], change->place, change->variant,
         is_figure ? change->measure : "", is_figure ? change->before : "",
         is_figure ? change->after : "", cells->by.text},
        isfinite(change->factor) ? words_printf("%+.1f%%", 100 * (change->factor - 1))
                                 : (struct words){""},
    };
}

static char *headline_of(const struct diff *diff)
{
    GString *line = g_string_new(diff->changes->len ? NULL : "no change");
    for (enum change_kind kind = 0; kind < CHANGE_KINDS; kind++)
        if (diff->counts[kind] > 0)
            g_string_append_printf(line, "%s%u %s", line->len ? ", " : "", diff->counts[kind],
                                   change_names[kind]);
    g_string_append_printf(line, " (%u result%s compared, threshold %g%%)", diff->compared,
                           diff->compared == 1 ? "" : "s", 100 * diff->threshold);
    return g_string_free(line, false);
}

static void write_text(GString *out, const struct diff *diff, struct style style)
{
    static const enum ink inks[CHANGE_KINDS] = {
        [CHANGE_SLOWER] = INK_BAD, [CHANGE_FASTER] = INK_GOOD};
    const struct terminal terminal = {out, style.colour};
    g_autofree char *headline = headline_of(diff);
    terminal_paragraph(terminal, INK_BOLD, 0, 2, "%s", headline);
    EACH (const struct change, change, diff->changes) {
        struct cells cells;
        cells_fill(&cells, change);
        g_autoptr(GString) line = g_string_new(NULL);
        g_string_printf(line, "%-7s  %s: %s", change_names[change->kind], change->place,
                        change->variant);
        if (change->measure)
            g_string_append_printf(line, ": %s was %s, is %s", change->measure, change->before,
                                   change->after);
        if (*cells.by.text)
            g_string_append_printf(line, ", %s", cells.by.text);
        terminal_paragraph(terminal, inks[change->kind], 2, 11, "%s", line->str);
    }
}

static void write_markdown_row(GString *out, const char *const texts[COLUMNS])
{
    for (size_t i = 0; i < COLUMNS; i++)
        markdown(out, "| %s ", texts[i]);
    markdown(out, "|\n");
}

static void write_markdown(GString *out, const struct diff *diff, struct style style G_GNUC_UNUSED)
{
    const size_t start = out->len;
    g_autofree char *headline = headline_of(diff);
    markdown(out, "## lab diff: %s\n\n", headline);
    EACH (const struct finding, warning, diff->warnings->items)
        markdown(out, "> **Warning:** %s\n\n", warning->sentence);
    if (diff->changes->len == 0)
        return;
    write_markdown_row(out, HEADINGS);
    markdown(out, "|---|---|---|---|--:|--:|--:|\n");
    for (guint i = 0; i < diff->changes->len; i++) {
        struct cells cells;
        cells_fill(&cells, diff->changes->pdata[i]);
        write_markdown_row(out, cells.texts);
    }
    markdown(out, "\n");
    markdown_fit(out, start);
}

static void write_json(GString *out, const struct diff *diff, struct style style G_GNUC_UNUSED)
{
    json_t *changes = json_array();
    EACH (const struct change, change, diff->changes)
        json_array_append_new(
            changes,
            json_pack("{ss ss ss ss* ss* ss* so*}", "change", change_names[change->kind], "trial",
                      change->place, "variant", change->variant, "measure", change->measure, "old",
                      change->before, "new", change->after, "factor", json_real(change->factor)));
    json_auto_t *root = json_pack("{si sf si}", "schema", SAVED_SCHEMA, "threshold_percent",
                                  100 * diff->threshold, "compared", diff->compared);
    findings_save(root, "warnings", "warning_records", diff->warnings);
    json_object_set_new(root, "changes", changes);
    g_autofree char *text = json_dumps(root, JSON_INDENT(1) | JSON_REAL_PRECISION(10));
    g_string_append_printf(out, "%s\n", text);
}

const struct diff_format diff_formats[] = {
    {"text", "a line for each change", write_text},
    {"markdown", "a table, for pull requests and GITHUB_STEP_SUMMARY", write_markdown},
    {"json", "for scripts", write_json},
    {0},
};
