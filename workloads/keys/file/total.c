#include "workloads/keys/file/total.h"

#include <math.h>

#include "workloads/keys/file/cell.h"

static const double TOLERANCE = 1e-12; /* for the rounding of fractions */

bool total_is_labelled(const struct rows *rows)
{
    static const char *const LABELS[] = {"total", "totals", "sum", "grand total", NULL};
    const char separator = rows->delimited.separator;
    if (!separator || !rows_cell(rows, 0))
        return false;
    for (const char *at = rows->at; at < rows->file.end; at++)
        if (!g_ascii_isspace(*at) && *at != separator)
            return false;
    g_autofree char *label = g_ascii_strdown(rows_cell(rows, 0), -1);
    return g_strv_contains(LABELS, g_strchomp(g_strdelimit(label, ":", ' ')));
}

/* With a decimal point or comma; 0 for a title, or an empty cell. */
static double number_in(const char *cell)
{
    g_autofree char *text = g_strdup(cell_is_numeric(cell) ? cell : "");
    return g_ascii_strtod(g_strdelimit(text, ",", '.'), NULL);
}

bool total_adds_up(const struct rows *rows)
{
    const uint32_t width = rows->cells->len;
    g_autofree double *sums = g_new0(double, width);
    g_autofree uint64_t *terms = g_new0(uint64_t, width);
    g_autoptr(Rows) above =
        rows_delimited(rows->file, rows->delimited.separator, rows->delimited.width);
    while (rows_next(above) && above->line_number < rows->line_number) {
        for (uint32_t i = 0; i < MIN(width, above->cells->len); i++) {
            const double number = number_in(rows_cell(above, i));
            sums[i] += number;
            terms[i] += number != 0;
        }
    }
    for (uint32_t i = 0; i < width; i++)
        if (terms[i] > 1 &&
            fabs(number_in(rows_cell(rows, i)) - sums[i]) < TOLERANCE * fabs(sums[i]))
            return true;
    return false;
}
