/* A pattern is refused with a message, or survives being written and read again. */
#include "life/patterns/pattern.h"

static void check_round_trip(const struct pattern *pattern, GString *written)
{
    g_autoptr(GString) text = written;
    if (!text)
        return;
    g_autoptr(Pattern) again = pattern_parse("again", text->str, text->len, &DEFAULT_READING, NULL);
    g_assert(again && cells_digest(again->cells) == cells_digest(pattern->cells));
    g_assert(memcmp(&again->rule, &pattern->rule, sizeof again->rule) == 0);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    struct reading reading = DEFAULT_READING;
    reading.cell_limit.cells = 2000;
    reading.rule = size % 4 == 0 ? &CONWAY_RULE : NULL;
    g_autoptr(GError) error = NULL;
    g_autoptr(Pattern) pattern = pattern_parse("fuzz", (const char *)bytes, size, &reading, &error);
    g_assert(!pattern != !error);
    if (pattern) {
        g_assert(pattern->cells->len <= reading.cell_limit.cells);
        check_round_trip(pattern, write_rle(pattern->cells, pattern->rule));
        check_round_trip(pattern, write_plaintext(pattern->cells, pattern->rule, 2000, NULL));
    }
    return 0;
}
