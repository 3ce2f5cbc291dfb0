/* A program of steps prints a line that begins with > for each event that its trace should have. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { STEPS = 8000, KEYS = 300 };

static unsigned below(unsigned limit)
{
    static unsigned state = 1;
    state = state * 1664525 + 1013904223;
    return (state >> 12) % limit;
}

static void expect(const char *event, long number, unsigned size)
{
    printf("> %s %ld %u\n", event, number, size);
}

/* It reads as the number does, so that `expect` serves both. */
static char *new_text(unsigned number)
{
    char *text = (char *)malloc(16);
    sprintf(text, "%u", number);
    return text;
}

/* Whoever reads it afterwards gets another text. */
static void free_text(const char *text)
{
    volatile char *first = (volatile char *)text;
    *first = '?';
    free((void *)text);
}
