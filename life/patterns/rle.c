/* Run-length encoding: "x = 3, y = 3, rule = B3/S23" and then "b2o$2o$bo!". The size is ignored. */
#include "life/patterns/reader.h"

#define SPACE " \t"
#define LETTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"

static const int64_t LONGEST_RUN = INT64_C(1) << 32;

/* The letters met so far decide what the others can mean. */
enum alphabet {
    USES_DOT = 1,
    USES_A = 2,
    USES_SMALL_B = 4,
    USES_CAPITAL_B = 8,
    USES_LATER_CAPITAL = 16,
    USES_RARE_LETTER = 32,
};

struct pen {
    struct point corner, at;
    int64_t count;
    bool has_count, has_ended_row, is_done;
    uint32_t alphabet; /* enum alphabet */
    uint64_t lines;
};

/* The length of "name =" at the start of the text, or 0. */
static size_t field_name(const char *text)
{
    const size_t letters = strspn(text, LETTERS), length = letters + strspn(text + letters, SPACE);
    const bool is_rule = letters == 4 && g_ascii_strncasecmp(text, "rule", letters) == 0;
    return letters > 0 && (text[length] == '=' || (is_rule && text[length] == ':')) ? length + 1
                                                                                    : 0;
}

static bool is_header(const char *line)
{
    const size_t letters = strspn(line, LETTERS);
    return field_name(line) > 0 &&
           ((letters == 1 && strchr("xXyY", line[0])) || g_ascii_strncasecmp(line, "rule", 4) == 0);
}

bool rle_is_full_header(const char *line)
{
    return g_regex_match_simple("^x\\s*=\\s*\\d+[\\s,]+y\\s*=\\s*\\d", line,
                                G_REGEX_RAW | G_REGEX_CASELESS, 0);
}

/* A rule may hold spaces and commas. It ends at a comment, the next field or the first runs. */
static size_t rule_length(const char *text)
{
    const size_t stop = strcspn(text, "#=$!");
    size_t length = stop;
    while (text[stop] == '=' && length > 0 && strchr(SPACE, text[length - 1]))
        length--;
    while (text[stop] && text[stop] != '#' && length > 0 && !strchr(SPACE ",;", text[length - 1]))
        length--;
    while (length > 0 && strchr(SPACE ",;", text[length - 1]))
        length--;
    return length;
}

/* Another program's field may hold commas: within brackets or quotes, or in a list of numbers. */
static size_t other_value_length(const char *text)
{
    static const char OPENING[] = "([{\"", CLOSING[] = ")]}\"";
    const char *open = text + strspn(text, LETTERS);
    const char *kind = *open ? strchr(OPENING, *open) : NULL;
    const char *close = kind ? strchr(open + 1, CLOSING[kind - OPENING]) : NULL;
    const char *end = close ? close + 1 : text + strcspn(text, SPACE ",;");
    while (*end == ',') {
        const char *number = end + 1 + strspn(end + 1, SPACE);
        const size_t digits = strspn(number, "0123456789-.");
        if (digits == 0 || digits < strcspn(number, SPACE ",;"))
            break;
        end = number + digits;
    }
    return (size_t)(end - text);
}

/* Leaves the line at the runs that follow, as they do when a paste has lost its line ends. */
static bool read_header(struct reader *reader)
{
    char *at = reader->line;
    for (size_t name; (name = field_name(at)) > 0; at += strspn(at, SPACE ",;")) {
        const bool is_rule = g_ascii_strncasecmp(at, "rule", 4) == 0;
        const bool is_size = strspn(at, LETTERS) == 1;
        at += name + strspn(at + name, SPACE);
        const size_t length = is_rule   ? rule_length(at)
                              : is_size ? strcspn(at, SPACE ",;")
                                        : other_value_length(at);
        g_autofree char *value = g_strndup(at, length);
        at += length;
        if (strpbrk(value, "$!=") || (is_rule && length == 0 && *at && *at != '#'))
            return reader_fail(reader, "the header runs into the cells; end its line first");
        if (is_rule && length > 0 && !reader_set_rule(reader, value))
            return false;
    }
    reader->line = *at == '#' ? at + strlen(at) : at;
    return !*reader->line || strpbrk(at, "$!") ||
           reader_fail(reader,
                       "'%.40s' does not belong in a header like x = 3, y = 3, rule = B3/S23", at);
}

static uint32_t alphabet_of(char tag)
{
    switch (tag) {
    case '.':
        return USES_DOT;
    case 'A':
        return USES_A;
    case 'b':
        return USES_SMALL_B;
    case 'B':
        return USES_CAPITAL_B;
    case 'o':
    case '*':
    case 'x':
    case 'y':
    case 'z':
        return 0;
    case 'O':
    case 'X':
        return USES_LATER_CAPITAL;
    default:
        return USES_RARE_LETTER | (g_ascii_isupper(tag) ? USES_LATER_CAPITAL : 0);
    }
}

/* In two states, b is dead and any other letter alive. With more, '.', A, B... number the states.
 */
static bool shows_more_states(const struct reader *reader, uint32_t alphabet, const char *tag)
{
    if (*tag >= 'p' && *tag <= 'y' && tag[1] >= 'A' && tag[1] <= 'X')
        return true;
    if (reader->states == STATES_HISTORY)
        return g_ascii_isupper(*tag) && *tag > 'F';
    if (!(alphabet & (USES_CAPITAL_B | USES_LATER_CAPITAL)))
        return false;
    return reader->states == STATES_UNKNOWN || alphabet & USES_A ||
           (alphabet & USES_CAPITAL_B && alphabet & (USES_DOT | USES_SMALL_B));
}

static bool is_alive(const struct reader *reader, char tag)
{
    if (reader->states == STATES_HISTORY && g_ascii_isupper(tag))
        return (tag - 'A') % 2 == 0;
    return tag != 'b' && tag != 'B' && tag != '.';
}

static bool draw_cells(struct reader *reader, struct pen *pen, const char *tag, int64_t run)
{
    if (!g_ascii_isalpha(*tag) && *tag != '.' && *tag != '*')
        return reader_unexpected(reader, *tag, "RLE's b, o, $, ! or a count");
    if (reader->states != STATES_HISTORY || g_ascii_islower(*tag))
        pen->alphabet |= alphabet_of(*tag);
    if (shows_more_states(reader, pen->alphabet, tag))
        return reader_fail(reader, "the cells are multi-state, and of such patterns lab reads only "
                                   "those with rule = LifeHistory");
    if (reader->states == STATES_HISTORY && *tag == 'F' && !reader_allows_boundary(reader))
        return false;
    if (is_alive(reader, *tag) && !reader_add_run(reader, pen->at, run))
        return false;
    pen->at.x = MIN(pen->at.x + run, INT64_MAX / 2);
    return true;
}

static bool draw(struct reader *reader, struct pen *pen, const char *tag)
{
    const int64_t run = pen->has_count ? pen->count : 1;
    pen->count = 0;
    pen->has_count = false;
    if (run == 0)
        return reader_fail(reader, "a run count is 0, which programs read differently; remove it");
    if (*tag != '$')
        return draw_cells(reader, pen, tag, run);
    pen->at = (struct point){pen->corner.x, MIN(pen->at.y + run, INT64_MAX / 2)};
    pen->has_ended_row = true;
    return true;
}

static bool read_runs(struct reader *reader, struct pen *pen)
{
    const uint32_t before = pen->alphabet;
    const char *at = reader->line;
    for (; *at && *at != '!' && *at != '#'; at++) {
        if (g_ascii_isdigit(*at)) {
            pen->count = pen->count * 10 + (*at - '0');
            pen->has_count = true;
            if (pen->count > LONGEST_RUN)
                return reader_fail(reader, "a run count is too large for the 32-bit plane");
        } else if (!g_ascii_isspace(*at) && !draw(reader, pen, at)) {
            return false;
        }
    }
    pen->is_done = *at == '!';
    const bool has_first_rare_letter = pen->alphabet & ~before & USES_RARE_LETTER;
    if (has_first_rare_letter && pen->lines > 0 &&
        !memchr(reader->line, '$', (size_t)(at - reader->line)) &&
        !g_ascii_isdigit(reader->line[0]))
        return reader_fail(reader, "'%.40s' may be cells or text; end the pattern with '!' first",
                           reader->line);
    reader->prose_may_follow = !(pen->alphabet & USES_RARE_LETTER);
    pen->lines++;
    return true;
}

/* The '!' is optional, where nothing else is in doubt. */
static bool check_open_end(struct reader *reader, const struct pen *pen)
{
    if (pen->lines == 0 || pen->has_count)
        return reader_fail(reader, "the file is cut short: it ends %s",
                           pen->has_count ? "in a run count" : "after its header");
    if (pen->alphabet & USES_RARE_LETTER || (pen->lines > 1 && !pen->has_ended_row))
        return reader_fail(reader, "this does not look like RLE, whose rows of b and o end with "
                                   "'$' and the last with '!'");
    return true;
}

static bool read_rle(struct reader *reader)
{
    struct pen pen = {0};
    reader->bang_is_data = true;
    do {
        if (is_header(reader->line) && pen.lines > 0)
            return reader_fail(reader, "a second header comes before the first pattern's '!'");
        if (is_header(reader->line) && !read_header(reader))
            return false;
        if (pen.lines == 0)
            pen.at = pen.corner = reader->corner;
        if (*reader->line && !read_runs(reader, &pen))
            return false;
    } while (!pen.is_done && reader_next(reader));
    return pen.is_done || check_open_end(reader, &pen);
}

/* Without a header, only the usual letters: nearly any word is RLE in the wider sense. */
static bool recognises(const char *line)
{
    const size_t length = strspn(line, "0123456789bo$" SPACE);
    const size_t wider = strspn(line, "0123456789boBOxyzA.$" SPACE);
    return is_header(line) ||
           ((!line[length] || line[length] == '!') && strcspn(line, "bo$") < length) ||
           ((!line[wider] || line[wider] == '!') && strcspn(line, "$") < wider);
}

const struct pattern_format rle_format = {recognises, read_rle};
