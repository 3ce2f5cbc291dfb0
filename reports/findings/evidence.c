/* The ways in which a candidate's measurements, other than its time, differ from its baseline's. */
#include "reports/findings/findings.h"

#include <math.h>

#include "reports/words.h"

/* Tables that are both smaller than this fit the nearest caches either way. */
static const double SMALL_TABLE_BYTES = 64e3;

/* A difference that could not change the time by this share is no evidence. */
static const double LEAST_EFFECT = 0.03;

/* A count of which less is better. It is evidence if it differs by a factor of `least` or more. */
struct measure {
    const char *noun;
    struct words (*words)(double);
    double least;
    enum figure figure;
    /* For events that are only part of the work: one costs about `cost` of those in `whole`. */
    enum figure whole;
    double cost;
};

static const struct measure MEASURES[] = {
    {"probes an operation", words_number, 1.1, .figure = FIGURE_PROBES_PER_OPERATION},
    {"table operations", words_about, 1.1, .figure = FIGURE_OPERATIONS},
    {"entries rehashed", words_about, 1.5, FIGURE_REHASHES, FIGURE_OPERATIONS, 1},
    {"moved by growth", words_bytes, 1.5, FIGURE_BYTES_MOVED, FIGURE_OPERATIONS, 1.0 / 16},
    {"instructions", words_about, 1.03, .figure = FIGURE_INSTRUCTIONS},
    {"simulated L1 misses", words_about, 1.25, FIGURE_SIMULATED_L1_MISSES, FIGURE_INSTRUCTIONS, 10},
    {"simulated last-level misses", words_about, 1.25, FIGURE_SIMULATED_LL_MISSES,
     FIGURE_INSTRUCTIONS, 100},
    {"simulated branch misses", words_about, 1.25, FIGURE_SIMULATED_BRANCH_MISSES,
     FIGURE_INSTRUCTIONS, 30},
    {"cache misses", words_about, 1.25, FIGURE_HARDWARE_CACHE_MISSES, FIGURE_HARDWARE_CYCLES, 50},
    {"branch misses", words_about, 1.25, FIGURE_HARDWARE_BRANCH_MISSES, FIGURE_HARDWARE_CYCLES, 15},
};

static struct evidence *add_evidence(GArray *evidence, bool helps, double weight,
                                     const char *format, ...) G_GNUC_PRINTF(4, 5);
static struct evidence *add_evidence(GArray *evidence, bool helps, double weight,
                                     const char *format, ...)
{
    struct evidence item = {.helps = helps, .weight = weight};
    va_list arguments;
    va_start(arguments, format);
    g_vsnprintf(item.text, sizeof item.text, format, arguments);
    va_end(arguments);
    g_array_append_vals(evidence, &item, 1);
    return &g_array_index(evidence, struct evidence, evidence->len - 1);
}

static double larger(struct result_pair pair, enum figure figure)
{
    return fmax(pair.baseline->figures[figure], pair.candidate->figures[figure]);
}

static void add_measure(GArray *evidence, struct result_pair pair, const struct measure *measure)
{
    const double before = pair.baseline->figures[measure->figure],
                 after = pair.candidate->figures[measure->figure];
    const double gap = fabs(log(after / before)); /* NAN if either was not measured */
    const double weight =
        measure->cost > 0
            ? log1p(measure->cost * fabs(after - before) / larger(pair, measure->whole))
            : gap;
    if (gap >= log(measure->least) && weight >= log1p(LEAST_EFFECT))
        add_evidence(evidence, after < before, weight, "%s %s against %s",
                     measure->words(after).text, measure->noun, measure->words(before).text);
}

/* Whether one of the two has none of these instructions, and the other has some. */
static bool only_one_has(struct result_pair pair, enum figure figure)
{
    const double before = pair.baseline->figures[figure], after = pair.candidate->figures[figure];
    return (before == 0 && after > 0) || (before > 0 && after == 0);
}

static bool goes_through_pointer(const struct result *result, const char *axis)
{
    return g_strcmp0(pairs_value(result->axes, axis), "pointer") == 0;
}

/* Where both have calls through pointers, the axes say which of them only one has. */
static void add_pointers(GArray *evidence, struct result_pair pair)
{
    static const struct {
        const char *axis, *callee;
    } calls[] = {
        {"hash-call", "the hash"}, {"eq-call", "equality"}, {"ops-call", "table operations"}};
    for (size_t i = 0; i < G_N_ELEMENTS(calls); i++) {
        const bool had = goes_through_pointer(pair.baseline, calls[i].axis);
        if (had != goes_through_pointer(pair.candidate, calls[i].axis))
            add_evidence(evidence, had, INFINITY, "%s pointer to %s", had ? "no" : "a",
                         calls[i].callee);
    }
}

/* Inlining multiplies call sites while it removes calls, so only none against some is evidence. */
static void add_calls(GArray *evidence, struct result_pair pair)
{
    const double *figures = pair.candidate->figures;
    if (only_one_has(pair, FIGURE_INDIRECT_CALLS)) {
        const bool gone = figures[FIGURE_INDIRECT_CALLS] == 0;
        add_evidence(evidence, gone, INFINITY, "%scalls through pointers", gone ? "no " : "");
    } else if (figures[FIGURE_INDIRECT_CALLS] > 0) {
        add_pointers(evidence, pair);
    } else if (figures[FIGURE_INDIRECT_CALLS] == 0 && only_one_has(pair, FIGURE_DIRECT_CALLS)) {
        const bool gone = figures[FIGURE_DIRECT_CALLS] == 0;
        add_evidence(evidence, gone, INFINITY, "%s", gone ? "every call inlined" : "calls left in");
    }
}

static bool add_division(GArray *evidence, struct result_pair pair)
{
    if (!only_one_has(pair, FIGURE_DIVISIONS))
        return false;
    const bool gone = pair.candidate->figures[FIGURE_DIVISIONS] == 0;
    add_evidence(evidence, gone, INFINITY, "%s division", gone ? "no" : "a")->is_of_hashing = true;
    return true;
}

static double multiplications_per_hash(const struct result *result)
{
    const bool inlined = g_strcmp0(pairs_value(result->axes, "hash-call"), "inline") == 0;
    return result->figures[FIGURE_MULTIPLICATIONS] / (inlined ? INLINED_HASH_COPIES : 1);
}

/* The code says what one hash executes only if it calls no helper and is copied whole. */
static void add_multiplications(GArray *evidence, struct result_pair pair)
{
    const double before = multiplications_per_hash(pair.baseline),
                 after = multiplications_per_hash(pair.candidate);
    if (fabs(after - before) >= 1 && after == floor(after) && before == floor(before) &&
        larger(pair, FIGURE_DIRECT_CALLS) <= INLINED_HASH_COPIES)
        add_evidence(evidence, after < before, INFINITY,
                     "%.0f multiplication%s a hash against %.0f", after, after == 1 ? "" : "s",
                     before);
}

static void add_hash_speed(GArray *evidence, struct result_pair hashing)
{
    const struct result *candidate = hashing.candidate;
    if (candidate && verdict_differs(candidate->verdict))
        add_evidence(evidence, candidate->verdict == VERDICT_FASTER,
                     fabs(log(candidate->figures[FIGURE_RATIO])), "a hash that is %s in isolation",
                     words_verdict(candidate).text)
            ->is_of_hashing = true;
}

GArray *evidence_find(const struct trial *trial, struct result_pair pair,
                      struct result_pair hashing)
{
    static const struct measure memory = {"of tables", words_bytes, 1.5,
                                          .figure = FIGURE_TABLE_BYTES};
    GArray *evidence = g_array_new(false, false, sizeof(struct evidence));
    const bool division_differs = add_division(evidence, pair);
    add_calls(evidence, pair);
    if (!division_differs && trial_only_hashes(trial))
        add_multiplications(evidence, pair);
    else if (!division_differs)
        add_hash_speed(evidence, hashing);
    for (size_t i = 0; i < G_N_ELEMENTS(MEASURES); i++)
        add_measure(evidence, pair, &MEASURES[i]);
    if (larger(pair, FIGURE_TABLE_BYTES) > SMALL_TABLE_BYTES)
        add_measure(evidence, pair, &memory);
    return evidence;
}
