/* When a replay gives a prediction, and when it must not. */
#include "lab/prediction/prediction.h"

#include <math.h>

#include "reports/findings/predictions.h"
#include "tests/support/findings.h"
#include "tests/support/invented.h"
#include "tests/support/traces.h"

/* The site takes half of a program of 20 us, and its own library replays in 10 us. */
enum { OPERATIONS = 1000, PROGRAM_NS = 20000, OWN_NS = 10000 };

static const struct replay_case {
    double ratio;       /* of the other table, in the replay */
    double predicted;   /* 0 for none */
    const char *reason; /* why there is none */
    double slowdown;    /* of the program's time at the site, over the replay's; 0 for 1 */
    struct trace_site site;
    uint64_t unplayed;
    bool follows_order;
    bool has_other_texts;     /* its own library was not replayed as it keeps them in the program */
    const char *axis, *value; /* of the other table */
} CASES[] = {
    {0.5, 0.75},
    {4, 2.5},
    {0.8, 0, "too-close"},
    {1.2, 0, "too-close"},
    {0.5, 0.75, .slowdown = 1.8},
    {0.5, 0, "replay-too-fast", .slowdown = 2.2},
    {0.5, 0, "replay-too-slow", .slowdown = 0.3},
    {0.5, 0.75, .site.is_opaque = true},
    {0.5, 0, "too-close", .slowdown = 1.8, .site.is_opaque = true},
    {0.5, 0, "partial", .unplayed = 1},
    {0.5, 0, "follows-order", .follows_order = true},
    {0.5, 0.75, .site.value_size = MAX_VALUE_BYTES},
    {0.5, 0, "large-values", .site.value_size = MAX_VALUE_BYTES + 1},
    {0.5, 0, "large-values", .site = {.is_opaque = true, .key_size = 400}},
    {0.5, 0, "other-settings", .axis = "value-size", .value = "64"},
    {0.5, 0, "other-settings", .has_other_texts = true},
    {0.5, 0.75, .site.usage.owns_texts = true, .axis = "text-keys", .value = "inline"},
    {0.5, 0, "borrowed-texts", .site.usage.owns_texts = true, .axis = "table", .value = "khash"},
    {0.5, 0, "borrowed-texts", .site.usage.owns_texts = true, .axis = "text-keys", .value = "view"},
};

START_TEST(a_prediction_is_given_or_its_absence_explained)
{
    const struct replay_case *row = &CASES[_i];
    g_autoptr(Run) run = run_new();
    struct experiment *experiment = run_add_experiment(run);
    struct trial *replay = invented_trial(experiment, "replay");
    replay->follows_order = row->follows_order;
    struct result *own = invented_result(replay, "std", OWN_NS);
    pairs_add(own->axes, "text-keys",
              row->site.usage.owns_texts != row->has_other_texts ? "copy" : "view");
    struct result *other = invented_result(replay, "other", row->ratio * OWN_NS);
    if (row->axis)
        pairs_add(other->axes, row->axis, row->value);
    struct trace_site site = row->site;
    site.name = (char[]){"cells"};
    site.operations = OPERATIONS + row->unplayed;
    site.share = 0.5;
    const struct recorded_site recorded = {&site, PROGRAM_NS * (row->slowdown ? row->slowdown : 1)};
    prediction_record(&recorded, replay);
    if (row->reason) {
        ck_assert(!result_has(other, FIGURE_PREDICTED_RATIO));
        ck_assert_str_eq(text_at(fields_of(experiment->notes, &prediction_withheld), "reason"),
                         row->reason);
        ck_assert_int_eq(prediction_of(&recorded, replay, other).flaw == NOT_WITHHELD,
                         g_str_equal(row->reason, "too-close"));
        /* So that tune goes on to measure it. */
        ck_assert_double_lt(prediction_of(&recorded, replay, other).low, 1);
    } else {
        ck_assert_double_eq_tol(other->figures[FIGURE_PREDICTED_RATIO], row->predicted, 1e-9);
        ck_assert_ptr_null(findings_find(experiment->notes, &prediction_withheld));
    }
}

START_TEST(sites_add_up_and_so_do_their_doubts)
{
    const struct prediction gain = {0.8, 0.7, 0.9}, slight = {0.98, 0.97, 0.98},
                            loss = {1.2, 1.1, 1.3}, unknown = {NAN, 0.99, INFINITY};
    ck_assert_double_eq_tol(prediction_ratio(prediction_combine(NOTHING_CHANGED, gain)), 0.8, 1e-9);
    ck_assert_double_nan(prediction_ratio(slight));
    ck_assert_double_eq_tol(prediction_ratio(prediction_combine(gain, slight)), 0.78, 1e-9);
    ck_assert_double_nan(prediction_ratio(prediction_combine(gain, loss)));
    ck_assert_double_nan(prediction_ratio(prediction_combine(gain, unknown)));
}

static char *trace_of_owned_texts(void)
{
    char *path = test_file("texts.trace", "");
    struct lab_trace trace;
    ck_assert(lab_trace_open_sites(&trace, path));
    test_trace_site(&trace, "text", LAB_TRACE_OWNS_TEXTS_);
    lab_trace_create(&trace, 0, 1);
    for (uint32_t i = 0; i < OPERATIONS; i++) {
        g_autofree char *text = g_strdup_printf("page %u", i % 300);
        lab_trace_key(&trace, 0, LAB_TRACE_UPDATE, text, strlen(text));
    }
    ck_assert(lab_trace_close(&trace));
    return path;
}

START_TEST(the_search_gives_the_variant_that_it_timed)
{
    g_autofree char *path = trace_of_owned_texts(), *folder = test_new_folder();
    g_autoptr(GPtrArray) sites = trace_sites(path, false, NULL);
    struct workspace workspace = {folder};
    const struct recorded_site recorded = {sites->pdata[0], PROGRAM_NS, path, 1,
                                           {.rounds = 1},   &workspace};
    g_auto(Matrix) allowed = {0};
    ck_assert(matrix_parse(&allowed, AXIS(table), "swiss", NULL) &&
              matrix_parse(&allowed, AXIS(hash), "xxh3", NULL) &&
              matrix_parse(&allowed, AXIS(index), "fib", NULL) &&
              matrix_parse(&allowed, AXIS(load), "0.75", NULL));
    g_autoptr(Run) run = run_new();
    struct experiment *experiment = run_add_experiment(run);
    struct own_table best;
    g_autoptr(GError) error = NULL;
    ck_assert_msg(prediction_search(&recorded, &allowed, 600, experiment, &best, &error), "%s",
                  error->message);
    ck_assert_str_eq(trial_baseline(best.result->trial)->variant, "std");
    ck_assert_str_eq(best.variant.name, best.result->variant);
    ck_assert_int_ne(best.variant.text_keys, TEXT_VIEW);
    assert_contains(best.result->texts[TEXT_PICK_EXPORT], "--table=swiss");
    ck_assert_uint_eq(experiment->findings->items->len, 0);
    ck_assert_double_nan(prediction_ratio(best.prediction)); /* the trace has no share */
}

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, a_prediction_is_given_or_its_absence_explained, 0,
                        G_N_ELEMENTS(CASES));
    tcase_add_test(tests, sites_add_up_and_so_do_their_doubts);
    tcase_add_test(tests, the_search_gives_the_variant_that_it_timed);
}
