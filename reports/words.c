#include "reports/words.h"

#include <math.h>

struct words words_printf(const char *format, ...)
{
    struct words words;
    va_list arguments;
    va_start(arguments, format);
    g_vsnprintf(words.text, sizeof words.text, format, arguments);
    va_end(arguments);
    return words;
}

struct words words_number(double number)
{
    if (!isfinite(number))
        return (struct words){""};
    const double size = fabs(number);
    return words_printf("%.*f", (size < 99.95) + (size < 9.995), number);
}

/* `units` are a thousand apart and end with NULL. */
static struct words scaled(double number, const char *const *units)
{
    if (!isfinite(number))
        return (struct words){""};
    for (; number >= 999.5 && units[1]; units++)
        number /= 1000;
    return words_printf("%s %s", words_number(number).text, units[0]);
}

struct words words_time(double nanoseconds)
{
    return scaled(nanoseconds, (const char *const[]){"ns", "us", "ms", "s", NULL});
}

struct words words_bytes(double bytes)
{
    if (bytes < 1000)
        return words_printf("%.0f B", bytes);
    return scaled(bytes, (const char *const[]){"B", "kB", "MB", "GB", "TB", NULL});
}

struct words words_about(double count)
{
    if (count < 999500)
        return words_count(count);
    return scaled(count / 1e6, (const char *const[]){"million", "billion", "trillion", NULL});
}

struct words words_count(double count)
{
    if (!isfinite(count))
        return (struct words){""};
    count = round(count);
    if (fabs(count) < 1000)
        return words_printf("%.0f", count);
    return words_printf("%s,%03.0f", words_count(trunc(count / 1000)).text,
                        fmod(fabs(count), 1000));
}

struct words words_factor(double ratio)
{
    if (!isfinite(ratio))
        return (struct words){""};
    const double factor = ratio < 1 ? 1 / ratio : ratio;
    return words_printf(
        "%.*fx", (factor < 19.95) + (factor < 1.995) + (factor > 1.0005 && factor < 1.01), factor);
}

struct words words_interval(struct ratio ratio, int decimals)
{
    decimals = ratio.estimate < 0.1 ? 3 : decimals;
    if (isnan(ratio.low))
        return words_printf("%.*f", decimals, ratio.estimate);
    return words_printf("%.*f (%.*f to %.*f)", decimals, ratio.estimate, decimals, ratio.low,
                        decimals, ratio.high);
}

struct words words_ratio(const struct result *result)
{
    const double *figures = result->figures;
    if (!result_has(result, FIGURE_RATIO) || result->verdict == VERDICT_BASELINE)
        return (struct words){""};
    return words_interval((struct ratio){figures[FIGURE_RATIO], figures[FIGURE_RATIO_LOW],
                                         figures[FIGURE_RATIO_HIGH]},
                          negligible_ratio(result) < 1.02 ? 3 : 2);
}

struct words words_verdict(const struct result *result)
{
    if (result->status != STATUS_OK)
        return words_printf("%s", status_names[result->status]);
    if (!verdict_differs(result->verdict))
        return words_printf("%s", verdict_names[result->verdict]);
    const enum clock clock = result_deciding_clock(result);
    return words_printf("%s%s", words_change(result_ratio(result, clock).estimate).text,
                        !result_clocks_disagree(result) ? ""
                        : clock == CLOCK_WALL           ? " (elapsed)"
                                                        : " (CPU)");
}

struct words words_plural(const char *unit)
{
    if (g_str_has_suffix(unit, "y"))
        return words_printf("%.*sies", (int)strlen(unit) - 1, unit);
    return words_printf("%s%s", unit, g_str_has_suffix(unit, "sh") ? "es" : "s");
}

struct words words_percent(double share)
{
    if (!isfinite(share))
        return (struct words){""};
    if (share > 0 && share < 0.001)
        return (struct words){"<0.1%"};
    return words_printf("%.*f%%", share > 0 && share < 0.0095, 100 * share);
}

char *words_list(const GPtrArray *texts, guint most)
{
    const guint shown = texts->len > most + 1 ? most : texts->len;
    GString *list = g_string_new(NULL);
    for (guint i = 0; i < shown; i++) {
        if (i > 0)
            g_string_append(list, i + 1 == texts->len ? " and " : ", ");
        g_string_append(list, texts->pdata[i]);
    }
    if (shown < texts->len)
        g_string_append_printf(list, " and %u more", texts->len - shown);
    return g_string_free(list, false);
}

struct words words_judged(struct ratio ratio, enum verdict verdict)
{
    if (verdict == VERDICT_SAME)
        return words_printf("no different");
    if (verdict == VERDICT_INCONCLUSIVE)
        return words_printf(isnan(ratio.low) ? "undecided" : "not clearly different");
    return words_change(ratio.estimate);
}

struct words words_outcome(const struct result *result)
{
    if (!result || (result->status == STATUS_OK && !result_has(result, FIGURE_RATIO)))
        return words_printf("not measured");
    if (result->verdict == VERDICT_SAME || result->verdict == VERDICT_INCONCLUSIVE)
        return words_judged(result_ratio(result, CLOCK_CPU), result->verdict);
    return words_verdict(result);
}

struct words words_change(double ratio)
{
    return words_printf("%s %s", words_factor(ratio).text, ratio < 1 ? "faster" : "slower");
}

/* The title itself stays as saved runs have it, since `lab diff` knows their inputs by it. */
char *trial_title_in_words(const struct trial *trial)
{
    GString *title = g_string_new(trial->title);
    g_string_replace(title, "the counts keys of ", "the cells that Life counts in the pattern ", 1);
    g_string_replace(title, "the field keys of ", "the live cells of the pattern ", 1);
    return g_string_free(title, false);
}
