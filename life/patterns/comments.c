/* The comment lines that carry a rule or a position. */
#include "life/patterns/reader.h"

/* What follows the word and any spaces, or NULL if the text starts otherwise. */
static char *after(char *text, const char *word)
{
    if (g_ascii_strncasecmp(text, word, strlen(word)) != 0)
        return NULL;
    text += strlen(word);
    return text + strspn(text, " \t");
}

/* The value of "name: value" or "name = value". */
static char *value_of(char *text, const char *name)
{
    text = after(text + strspn(text, " \t"), name);
    return text && (*text == ':' || *text == '=') ? g_strchug(text + 1) : NULL;
}

static bool read_corner(struct reader *reader, const char *text)
{
    struct point corner;
    const char *rest = scan_point(text, &corner);
    if (!rest || (*rest && !g_ascii_isspace(*rest)))
        return false;
    if (!reader->has_exact_corner) {
        reader->corner = corner;
        reader->has_new_corner = true;
    }
    return true;
}

static bool read_exact_corner(struct reader *reader, const char *text)
{
    reader->has_exact_corner = false;
    reader->has_exact_corner = read_corner(reader, text);
    return reader->has_exact_corner ||
           reader_fail(reader, "the position '%.40s' is not two whole numbers, such as -3,5", text);
}

/* A remark in brackets may follow. */
static bool read_rule(struct reader *reader, char *text)
{
    return !*text || reader_set_rule(reader, g_strchomp(g_strdelimit(text, "(", '\0')));
}

/* MCell's files are not read, but most have a rule that is the better reason to give. */
static bool read_mcell(struct reader *reader)
{
    char *game = after(reader->line, "#GAME "), *rule = after(reader->line, "#RULE ");
    if (game && after(game, "Rules table"))
        return reader_fail(reader, "an MCell rules table is multi-state, which lab cannot run");
    if (after(reader->line, "#L "))
        return reader_fail(reader, "lab does not read MCell files; save it from Golly as RLE");
    return !rule || read_rule(reader, rule);
}

bool comment_read(struct reader *reader)
{
    char *line = reader->line, *text;
    reader->is_mcell |= after(line, "#MCell ") != NULL;
    if (reader->is_mcell)
        return read_mcell(reader);
    if ((text = value_of(line + 1, "rule")))
        return read_rule(reader, text);
    if ((text = after(line, "#rule ")) && !strchr(text, ' '))
        return read_rule(reader, text);
    if ((text = value_of(line + 1, "position")))
        read_corner(reader, text);
    if (after(line, "#CXRLE") && (text = strstr(line, "Pos")) && (text = value_of(text, "Pos")))
        return read_exact_corner(reader, text);
    /* #R is a position in RLE and a rule elsewhere, and what follows it tells which. */
    if ((text = after(line, "#R")) && !(g_ascii_isalpha(line[2]) && g_ascii_isalpha(line[3])))
        return read_corner(reader, text) || read_rule(reader, text);
    if ((text = after(line, "#P")))
        reader->is_in_blocks |= read_corner(reader, *text ? text : "0 0");
    reader->is_in_blocks |= after(line, "#Life 1.05") != NULL;
    return true;
}
