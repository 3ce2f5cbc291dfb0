/*
 * Whether a text has all that some runs of a baseline agree on. A line that each of them has
 * equally often is steady, and must be there, in their order if they have one. The other lines are
 * compared word by word, so that a time excuses only itself.
 */
#include <math.h>
#include <xxhash.h>

#include "lab/programs/transcript.h"

enum { LONGEST_TIMING_LINE = 400 };

static bool are_equal(struct span one, struct span other)
{
    return one.length == other.length && memcmp(one.bytes, other.bytes, one.length) == 0;
}

static bool is_in_word(char byte)
{
    return g_ascii_isalnum(byte) || (byte & 0x80) || (byte && strchr("._+-", byte));
}

/* A colon belongs to a word only as in 12:30. */
static bool continues_word(const char *at, const char *end)
{
    return is_in_word(*at) ||
           (*at == ':' && g_ascii_isdigit(at[-1]) && at + 1 < end && g_ascii_isdigit(at[1]));
}

/* Takes a word, or one other byte, from the start. Spaces only pad. Empty at the end. */
static struct span take_word(struct span *rest)
{
    const char *at = rest->bytes, *end = at + rest->length;
    while (at < end && g_ascii_isspace(*at))
        at++;
    const char *start = at;
    while (at < end && (at == start || (is_in_word(*start) && continues_word(at, end))))
        at++;
    *rest = (struct span){at, (size_t)(end - at)};
    return (struct span){start, (size_t)(at - start)};
}

static size_t count_words(struct span line)
{
    size_t count = 0;
    while (take_word(&line).length)
        count++;
    return count;
}

/* ---- Lines ---- */

struct line {
    struct span text;
    uint64_t digest;
};

struct reader {
    GRegex *timing, *duration;
    GStringChunk *masked;
    double longest; /* in seconds, of all the runs */
};

/* Less its last digit, which may have been rounded up. */
static gboolean mask_if_measured(const GMatchInfo *match, GString *out, void *context)
{
    static const char PREFIXES[] = "mun";
    const struct reader *reader = context;
    g_autofree char *whole = g_match_info_fetch(match, 0), *decimals = g_match_info_fetch(match, 1),
                    *unit = g_match_info_fetch(match, 2);
    const char *prefix =
        strchr(PREFIXES, g_ascii_strncasecmp(unit, "micro", 5) ? g_ascii_tolower(*unit) : 'u');
    const double number = g_ascii_strtod(whole, NULL) - pow(10, -(double)strlen(decimals));
    const double seconds = number * pow(1000, prefix ? (double)(PREFIXES - prefix - 1) : 0);
    g_string_append(out, seconds <= reader->longest ? "?" : whole);
    return false;
}

/*
 * "took 0.2 s" can be the same in every run of a baseline, and is meant to change. A duration that
 * is longer than any run, or whose line says nothing of time being taken, is a result, and stays.
 */
static struct span without_durations(const struct reader *reader, struct span line)
{
    const gssize length = (gssize)line.length;
    if (length > LONGEST_TIMING_LINE || memchr(line.bytes, '\0', line.length) ||
        !g_regex_match_full(reader->timing, line.bytes, length, 0, 0, NULL, NULL))
        return line;
    g_autofree char *masked = g_regex_replace_eval(reader->duration, line.bytes, length, 0, 0,
                                                   mask_if_measured, (void *)reader, NULL);
    return (struct span){g_string_chunk_insert(reader->masked, masked), strlen(masked)};
}

static GArray *lines_of(const struct reader *reader, struct span text)
{
    GArray *lines = g_array_new(false, false, sizeof(struct line));
    for (const char *at = text.bytes, *end = at + text.length; at < end;) {
        const char *next = memchr(at, '\n', (size_t)(end - at));
        next = next ? next + 1 : end;
        struct line line = {without_durations(reader, (struct span){at, (size_t)(next - at)})};
        line.digest = XXH3_64bits(line.text.bytes, line.text.length);
        g_array_append_val(lines, line);
        at = next;
    }
    return lines;
}

#define LINE_AT(lines, index) (&g_array_index(lines, struct line, index))

/* How often each digest occurs. */
static GHashTable *tally(const GArray *lines)
{
    GHashTable *counts = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < lines->len; i++) {
        void *key = (void *)LINE_AT(lines, i)->digest;
        g_hash_table_insert(counts, key, (void *)((uintptr_t)g_hash_table_lookup(counts, key) + 1));
    }
    return counts;
}

static gboolean has_another_count(void *digest, void *count, void *other)
{
    return g_hash_table_lookup(other, digest) != count;
}

/* A text's steady lines, as two digests. */
struct parted {
    uint64_t in_order, in_any_order;
};

/* Leaves the other lines. */
static struct parted take_steady(GArray *lines, GHashTable *steady)
{
    struct parted parted = {0};
    guint kept = 0;
    for (guint i = 0; i < lines->len; i++) {
        const struct line *line = LINE_AT(lines, i);
        if (!g_hash_table_contains(steady, (void *)line->digest)) {
            *LINE_AT(lines, kept++) = *line;
            continue;
        }
        parted.in_order = XXH3_64bits_withSeed(&line->digest, sizeof line->digest, parted.in_order);
        parted.in_any_order += line->digest;
    }
    g_array_set_size(lines, kept);
    return parted;
}

/* The digests that all of the baseline's lists have equally often. */
static GHashTable *steady_in(GArray *const *lines, size_t count)
{
    GHashTable *steady = tally(lines[0]);
    for (size_t i = 1; i < count; i++) {
        g_autoptr(GHashTable) other = tally(lines[i]);
        g_hash_table_foreach_remove(steady, has_another_count, other);
    }
    return steady;
}

/* Of its words, apart from those that have a digit. */
static uint64_t shape_of(struct span line)
{
    uint64_t digest = 0;
    for (struct span word; (word = take_word(&line)).length;) {
        bool has_digit = false;
        for (size_t i = 0; i < word.length; i++)
            has_digit |= g_ascii_isdigit(word.bytes[i]);
        digest = XXH3_64bits_withSeed(word.bytes, has_digit ? 0 : word.length, digest);
    }
    return digest;
}

/* Lines of progress come any number of times. Those of the other shapes can still be paired. */
static void keep_steady_shapes(GArray *const *lines, size_t count)
{
    for (size_t i = 0; i <= count; i++)
        for (guint k = 0; k < lines[i]->len; k++)
            LINE_AT(lines[i], k)->digest = shape_of(LINE_AT(lines[i], k)->text);
    g_autoptr(GHashTable) steady = steady_in(lines, count);
    for (size_t i = 0; i <= count; i++) {
        guint kept = 0;
        for (guint k = 0; k < lines[i]->len; k++)
            if (g_hash_table_contains(steady, (void *)LINE_AT(lines[i], k)->digest))
                *LINE_AT(lines[i], kept++) = *LINE_AT(lines[i], k);
        g_array_set_size(lines[i], kept);
    }
}

/* The last of the lists is the one on trial. Lines of unlike shapes say nothing. */
static void compare_words(GArray *const *others, size_t count, guint index,
                          struct agreement *agreement)
{
    g_autofree struct span *rests = g_new(struct span, count + 1);
    for (size_t i = 0; i <= count; i++)
        rests[i] = LINE_AT(others[i], index)->text;
    const size_t words = count_words(rests[0]);
    for (size_t i = 1; i < count; i++)
        if (count_words(rests[i]) != words)
            return;
    agreement->holds &= count_words(rests[count]) == words;
    for (size_t left = words; left > 0; left--) {
        const struct span word = take_word(&rests[0]);
        bool is_steady = true;
        for (size_t i = 1; i < count; i++)
            is_steady &= are_equal(take_word(&rests[i]), word);
        agreement->holds &= are_equal(take_word(&rests[count]), word) || !is_steady;
        agreement->has_steady |= is_steady && is_in_word(*word.bytes);
    }
}

/* The texts are known to differ, so if they agree, something varies. */
static struct agreement compare_parted(const struct parted *texts, GArray *const *others,
                                       size_t count, bool has_steady)
{
    const struct parted *first = &texts[0], *tried = &texts[count];
    bool has_order = true, has_length = true;
    for (size_t i = 1; i < count; i++) {
        has_order &= texts[i].in_order == first->in_order;
        has_length &= others[i]->len == others[0]->len;
    }
    const bool varies = !has_order || !has_length || others[0]->len > 0;
    if (!has_length)
        keep_steady_shapes(others, count);
    struct agreement agreement = {
        .holds = tried->in_any_order == first->in_any_order &&
                 (!has_order || tried->in_order == first->in_order) &&
                 others[count]->len == others[0]->len,
        .has_steady = has_steady,
    };
    for (guint i = 0; agreement.holds && i < others[0]->len; i++)
        compare_words(others, count, i, &agreement);
    agreement.varies = varies || agreement.holds;
    return agreement;
}

static struct agreement compare_lines(const struct reader *reader, struct span text,
                                      const struct span *baseline, size_t count)
{
    g_autofree GArray **lines = g_new(GArray *, count + 1);
    for (size_t i = 0; i <= count; i++)
        lines[i] = lines_of(reader, i < count ? baseline[i] : text);
    g_autoptr(GHashTable) steady = steady_in(lines, count);
    g_autofree struct parted *texts = g_new(struct parted, count + 1);
    for (size_t i = 0; i <= count; i++)
        texts[i] = take_steady(lines[i], steady);
    const struct agreement agreement =
        compare_parted(texts, lines, count, g_hash_table_size(steady) > 0);
    for (size_t i = 0; i <= count; i++)
        g_array_unref(lines[i]);
    return agreement;
}

struct agreement agreement_of(struct span text, const struct span *baseline, size_t count,
                              double longest)
{
    bool are_all_equal = true;
    for (size_t i = 0; i < count; i++)
        are_all_equal = are_all_equal && are_equal(text, baseline[i]);
    if (are_all_equal)
        return (struct agreement){.holds = true, .has_steady = text.length > 0};
    const GRegexCompileFlags flags = G_REGEX_RAW | G_REGEX_CASELESS | G_REGEX_OPTIMIZE;
    g_autoptr(GRegex) timing =
        g_regex_new("\\b(elapsed|took|taken|(run|real|wall|cpu|total)[ _-]?time|^\\W*time\\b"
                    "|(done|finished|completed) in)\\b",
                    flags, 0, NULL);
    g_autoptr(GRegex) duration = g_regex_new(
        "(?<![\\w.])\\d+(?:\\.(\\d+))? ?(ns|us|ms|s|secs?|(milli|micro|nano)?seconds?)\\b", flags,
        0, NULL);
    g_autoptr(GStringChunk) masked = g_string_chunk_new(LONGEST_TIMING_LINE);
    return compare_lines(&(struct reader){timing, duration, masked, longest}, text, baseline,
                         count);
}
