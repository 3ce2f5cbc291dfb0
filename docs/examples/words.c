/*
 * Counts the words on standard input, and prints how many differ and which is the commonest.
 * The end of docs/walkthrough.md records its trace and then gives it a better map.
 */
#include <ctype.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "lab_trace.h"

#ifdef WITH_MAP_H

#include "map.h"

static struct map *counts;

static bool counts_open(void)
{
    counts = map_new();
    return counts != NULL;
}

static uint64_t *count_of(char *word, size_t length)
{
    return map_upsert(counts, word, length);
}

#else /* the map that the program began with: the C library's, which cannot grow */

#include <search.h>

static bool counts_open(void)
{
    return hcreate(1000000) != 0;
}

static uint64_t *count_of(char *word, size_t length)
{
    const ENTRY *found = hsearch((ENTRY){word, NULL}, FIND);
    if (found)
        return found->data;
    const ENTRY entry = {strndup(word, length), calloc(1, sizeof(uint64_t))};
    return entry.key && entry.data && hsearch(entry, ENTER) ? entry.data : NULL;
}

#endif

enum { LONGEST = 63 };

/* The next word, in lower case; its length is 0 at the end of the input. */
static size_t read_word(char *word)
{
    size_t length = 0;
    for (int c; (c = getchar()) != EOF && (isalpha(c) || length == 0);)
        if (isalpha(c) && length < LONGEST)
            word[length++] = (char)tolower(c);
    word[length] = '\0';
    return length;
}

static int fail(const char *what)
{
    perror(what);
    return EXIT_FAILURE;
}

int main(void)
{
    struct lab_trace trace;
    if (!lab_trace_open(&trace, getenv("TRACE")))
        return fail("cannot open the trace");
    if (!counts_open())
        return fail("cannot make the map");

    char word[LONGEST + 1], commonest[LONGEST + 1] = "";
    uint64_t different = 0, most = 0;
    for (size_t length; (length = read_word(word)) > 0;) {
        lab_trace_text(&trace, 0, LAB_TRACE_UPDATE, word, length);
        uint64_t *count = count_of(word, length);
        if (!count)
            return fail("cannot add a word");
        different += ++*count == 1;
        if (*count > most) {
            most = *count;
            memcpy(commonest, word, length + 1);
        }
    }
    printf("%" PRIu64 " different words; '%s' occurs %" PRIu64 " times\n", different, commonest,
           most);
    return lab_trace_close(&trace) ? EXIT_SUCCESS : fail("cannot write the trace");
}
