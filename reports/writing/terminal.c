#include "reports/writing/terminal.h"

enum { GAP = 2, WIDEST_CELL = 56 };

struct cell {
    char *text;
    enum ink ink;
};

struct column {
    GArray *cells; /* the heading first */
    enum alignment alignment;
    size_t width;
    bool has_text;
};

struct grid {
    GArray *columns;
    guint first_optional;
};

char *terminal_safe(const char *text)
{
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    GString *safe = g_string_new(NULL);
    for (const char *at = valid; *at; at = g_utf8_next_char(at)) {
        const gunichar character = g_utf8_get_char(at);
        g_string_append_unichar(safe, character == '\n' || g_unichar_isprint(character) ? character
                                                                                        : '?');
    }
    return g_string_free(safe, false);
}

static size_t width_of(const char *text)
{
    size_t width = 0;
    for (; *text; text = g_utf8_next_char(text))
        if (!g_unichar_iszerowidth(g_utf8_get_char(text)))
            width += g_unichar_iswide(g_utf8_get_char(text)) ? 2 : 1;
    return width;
}

static void write_inked(struct terminal terminal, enum ink ink, const char *text)
{
    static const char *const codes[] = {[INK_BOLD] = "1",
                                        [INK_FAINT] = "2",
                                        [INK_GOOD] = "32",
                                        [INK_BAD] = "31",
                                        [INK_DOUBTFUL] = "33"};
    if (terminal.colour && ink != INK_PLAIN && *text)
        g_string_append_printf(terminal.out, "\033[%sm%s\033[0m", codes[ink], text);
    else
        g_string_append(terminal.out, text);
}

static void pad(GString *out, size_t spaces)
{
    g_string_append_printf(out, "%*s", (int)spaces, "");
}

static void end_line(GString *out)
{
    while (out->len > 0 && out->str[out->len - 1] == ' ')
        g_string_truncate(out, out->len - 1);
    g_string_append_c(out, '\n');
}

static void write_wrapped(struct terminal terminal, enum ink ink, size_t indent, size_t hanging,
                          const char *line)
{
    g_auto(GStrv) words = g_strsplit(line, " ", -1);
    const bool may_break = !g_str_has_prefix(line, "#include ");
    pad(terminal.out, indent);
    size_t at = indent;
    for (char **word = words; *word; word++) {
        if (may_break && word != words && at + width_of(*word) > TERMINAL_WIDTH) {
            end_line(terminal.out);
            pad(terminal.out, at = hanging);
        }
        write_inked(terminal, ink, *word);
        pad(terminal.out, 1);
        at += width_of(*word) + 1;
    }
    end_line(terminal.out);
}

void terminal_paragraph(struct terminal terminal, enum ink ink, uint32_t indent, uint32_t hanging,
                        const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *raw = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autofree char *safe = terminal_safe(raw);
    g_auto(GStrv) lines = g_strsplit(safe, "\n", -1);
    for (char **line = lines; *line; line++)
        write_wrapped(terminal, ink, line == lines ? indent : hanging, hanging, *line);
}

static void clear_cell(void *cell)
{
    g_free(((struct cell *)cell)->text);
}

static void clear_column(void *column)
{
    g_array_unref(((struct column *)column)->cells);
}

struct grid *grid_new(void)
{
    struct grid *grid = g_new(struct grid, 1);
    grid->columns = g_array_new(false, false, sizeof(struct column));
    grid->first_optional = G_MAXUINT;
    g_array_set_clear_func(grid->columns, clear_column);
    return grid;
}

void grid_column(struct grid *grid, const char *heading, enum alignment alignment)
{
    struct column column = {g_array_new(false, false, sizeof(struct cell)), alignment, 0, false};
    g_array_set_clear_func(column.cells, clear_cell);
    g_array_append_vals(grid->columns, &column, 1);
    grid_cell(grid, INK_FAINT, heading);
}

void grid_cell(struct grid *grid, enum ink ink, const char *text)
{
    struct column *column = &g_array_index(grid->columns, struct column, grid->columns->len - 1);
    const struct cell cell = {g_strdelimit(terminal_safe(text), "\n", '?'), ink};
    column->has_text |= column->cells->len > 0 && *text;
    if (width_of(cell.text) <= WIDEST_CELL)
        column->width = MAX(column->width, width_of(cell.text));
    g_array_append_vals(column->cells, &cell, 1);
}

void grid_rest_is_optional(struct grid *grid)
{
    grid->first_optional = grid->columns->len;
}

/* A cell too wide for its column, such as a long path, pushes the rest of its row down a line. */
static void write_row(struct terminal terminal, const GPtrArray *columns, guint row)
{
    size_t at = 0;
    for (guint i = 0; i < columns->len; i++) {
        const struct column *column = columns->pdata[i];
        const struct cell *cell = &g_array_index(column->cells, struct cell, row);
        const size_t width = width_of(cell->text),
                     spare = column->width - MIN(width, column->width);
        pad(terminal.out, GAP + (column->alignment == ALIGN_RIGHT ? spare : 0));
        write_inked(terminal, cell->ink, cell->text);
        pad(terminal.out, column->alignment == ALIGN_LEFT ? spare : 0);
        at += GAP + column->width;
        if (width > column->width && i + 1 < columns->len) {
            end_line(terminal.out);
            pad(terminal.out, at);
        }
    }
    end_line(terminal.out);
}

void grid_finish(struct grid *grid, struct terminal terminal)
{
    struct column *first = &g_array_index(grid->columns, struct column, 0);
    for (guint next = 1; next < grid->columns->len;) {
        g_autoptr(GPtrArray) shown = g_ptr_array_new();
        g_ptr_array_add(shown, first);
        for (size_t width = GAP + first->width; next < grid->columns->len; next++) {
            struct column *column = &first[next];
            const bool fits = width + GAP + column->width <= TERMINAL_WIDTH;
            if (!column->has_text || (!fits && next >= grid->first_optional))
                continue;
            if (!fits && shown->len > 1)
                break;
            width += GAP + column->width;
            g_ptr_array_add(shown, column);
        }
        if (shown->len == 1)
            break;
        for (guint row = 0; row < first->cells->len; row++)
            write_row(terminal, shown, row);
        end_line(terminal.out);
    }
    g_array_unref(grid->columns);
    g_free(grid);
}
