/* Maps values to places on a chart, and chooses round ones to label. */
#include "reports/charts/plot.h"

#include <math.h>

static const double LARGEST = 1e30, NARROWEST_RATIO = 1.06, NARROWEST_LOG = 2, PADDING = 0.04;

struct scale scale_new(enum scale_kind kind, struct words (*words)(double))
{
    struct scale scale = {.kind = kind, .words = words, .low = INFINITY, .high = -INFINITY};
    if (kind != SCALE_LOG)
        scale_include(&scale, kind == SCALE_RATIO ? 1 : 0);
    return scale;
}

static struct words ratio_words(double ratio)
{
    if (ratio == 1)
        return words_printf("baseline");
    return words_printf("%gx %s", ratio < 1 ? 1 / ratio : ratio, ratio < 1 ? "faster" : "slower");
}

struct scale scale_of_ratios(void)
{
    return scale_new(SCALE_RATIO, ratio_words);
}

bool scale_can_show(const struct scale *scale, double value)
{
    return value < LARGEST && (value > 1 / LARGEST || (value == 0 && scale->kind == SCALE_LINEAR));
}

void scale_include(struct scale *scale, double value)
{
    if (scale_can_show(scale, value)) {
        scale->low = MIN(scale->low, value);
        scale->high = MAX(scale->high, value);
    }
}

void scale_fit(struct scale *scale, double from, double to)
{
    scale->from = from;
    scale->to = to;
    if (scale->kind == SCALE_LINEAR) {
        scale->high = scale->high > 0 ? scale->high : 1;
        return;
    }
    if (scale->low > scale->high)
        scale->low = scale->high = 1;
    const double span = scale->high / scale->low;
    const double narrowest = scale->kind == SCALE_RATIO ? NARROWEST_RATIO : NARROWEST_LOG;
    const double margin = MAX(pow(span, PADDING), sqrt(narrowest / span));
    scale->low /= margin;
    scale->high *= margin;
}

double scale_place(const struct scale *scale, double value)
{
    const double share = scale->kind == SCALE_LINEAR
                             ? value / scale->high
                             : log(value / scale->low) / log(scale->high / scale->low);
    return scale->from + fmin(fmax(share, 0), 1) * (scale->to - scale->from);
}

static void offer(struct ticks *ticks, const struct scale *scale, double value, double gap)
{
    if (value < scale->low || value > scale->high || ticks->count == MOST_TICKS)
        return;
    for (size_t i = 0; i < ticks->count; i++)
        if (fabs(scale_place(scale, value) - scale_place(scale, ticks->values[i])) < gap)
            return;
    ticks->values[ticks->count++] = value;
}

static void offer_steps(struct ticks *ticks, const struct scale *scale, double gap)
{
    const double least = scale->high * gap / fabs(scale->to - scale->from);
    const double decade = pow(10, floor(log10(least)));
    const double step = decade * (least <= 2 * decade ? 2 : (least <= 5 * decade ? 5 : 10));
    for (int i = 0; i < MOST_TICKS; i++)
        offer(ticks, scale, i * step, 0);
}

/* The roundest values are offered first, and the others only if there are still too few. */
static void offer_decades(struct ticks *ticks, const struct scale *scale, double gap)
{
    static const double LEADS[] = {1, 2, 5, 3, 1.5, 7, 4};
    for (size_t i = 0; i < G_N_ELEMENTS(LEADS) && ticks->count < (i == 2 ? 5 : 3); i++)
        for (int power = (int)floor(log10(scale->low)); power <= log10(scale->high); power++)
            offer(ticks, scale, LEADS[i] * pow(10, power), gap);
}

static void offer_factors(struct ticks *ticks, const struct scale *scale, double gap)
{
    static const double FACTORS[] = {1,   10, 100, 1000, 10000, 2,    5,   3,
                                     1.5, 20, 50,  1.2,  1.1,   1.05, 1.02};
    for (size_t i = 0; i < G_N_ELEMENTS(FACTORS); i++) {
        offer(ticks, scale, FACTORS[i], gap);
        offer(ticks, scale, 1 / FACTORS[i], gap);
    }
}

struct ticks scale_ticks(const struct scale *scale, double gap)
{
    static void (*const offers[])(struct ticks *, const struct scale *, double) = {
        [SCALE_LINEAR] = offer_steps, [SCALE_LOG] = offer_decades, [SCALE_RATIO] = offer_factors};
    struct ticks ticks = {0};
    offers[scale->kind](&ticks, scale, gap);
    return ticks;
}

struct words scale_label(const struct scale *scale, double value)
{
    const struct words words = scale->words(value);
    const size_t number = strspn(words.text, G_CSET_DIGITS ".");
    size_t kept = number;
    while (memchr(words.text, '.', kept) && strchr("0.", words.text[kept - 1]))
        kept--;
    return words_printf("%.*s%s", (int)kept, words.text, words.text + number);
}
