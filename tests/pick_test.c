/* The search space, the ranking, and `lab pick` from end to end. */
#include "jit/tables/table.h"
#include "lab/pick/pick.h"
#include "reports/findings/findings.h"
#include "reports/findings/ranking.h"
#include "reports/statistics.h"
#include "tests/support/invented.h"
#include "tests/support/process.h"
#include "tests/support/traces.h"

START_TEST(the_space_is_the_product_of_what_is_possible)
{
    g_auto(Matrix) given = {0};
    ck_assert(matrix_parse(&given, AXIS(key_type), "text", NULL) &&
              matrix_parse(&given, AXIS(load), "0.6,0.6", NULL) &&
              matrix_parse(&given, AXIS(reserve), "9", NULL));
    g_autoptr(GPtrArray) candidates = candidates_new(&given, NULL);
    int plain = 0;
    EACH (const struct candidate, candidate, candidates)
        plain += candidate->parts[PART_MEMORY] == 0;
    ck_assert_int_eq(plain, 2 * 5 * count_of(tables)); /* hashes, indexes */
    g_autofree char *command = candidate_export_command(candidates->pdata[0], &given);
    ck_assert_str_eq(command, "lab export --key-type=text --hash=xxh3 --table=linear --index=fib "
                              "--load=0.6 --reserve=9");
}

struct finalist {
    double ns, noise, bytes;
    const char *place;
    bool is_fragile;
};

static const struct {
    uint32_t rounds;
    struct finalist finalists[3];
    const char *finding;
    bool is_against;
} FINALS[] = {
    {20,
     {{90, 0, 8, "fragile", true}, {100, 0, 8, "winner"}, {120, 0, 8, "slower"}},
     "a is 1.11x faster here, but fragile"},
    {20,
     {{90, 0, 8, "winner", true}, {100, 0, 8, "slower", true}, {120, 0, 8, "slower", true}},
     "It is fragile"},
    {20,
     {{200, 0, 9, "slower"}, {100, 0, 8, "winner"}, {120, 0, 8, "slower"}},
     "Switch from a: the best of lab's own, b, is 2.0x faster",
     true},
    {20,
     {{50, 0, 8, "winner"}, {120, 0, 8, "slower"}, {100, 0, 8, "slower"}},
     "Keep a: the best of lab's own, c, is 2.0x slower",
     true},
    {20,
     {{100, 0, 800, "winner"}, {101, 0, 800, "tie"}, {150, 0, 200, "slower"}},
     "Memory: c needs 200 B instead of 800 B, and is 1.50x slower."},
    {20,
     {{100, 0, 100, "winner"}, {120, 0, 89, "slower"}, {150, 0, 81, "slower"}},
     "Memory: c needs 81 B"},
    {20,
     {{100, 0, 8, "winner"}, {50, 0, 8, "fragile", true}, {60, 0, 8, "fragile", true}},
     "Keep a: the best of lab's own, b, is fragile",
     true},
    {20,
     {{100, 0, 8, "winner"}, {50, 0, 8, "fragile", true}, {60, 0, 8, "fragile", true}},
     "b is 2.0x faster here, but fragile",
     true},
    /* A lower median alone does not unseat the leader. */
    {20,
     {{100, 0, 800, "winner"}, {95, 30, 800, "tie"}, {150, 0, 900, "slower"}},
     "Tie: b could not be told from the winner"},
    {20,
     {{100, 0, 800, "slower"}, {80.5, 0, 800, "tie"}, {80, 0, 800, "winner"}},
     "Tie: b is as fast as the winner"},
    {20,
     {{100, 0, 8, "winner"}, {110, 0, 8, "slower"}, {120, 0, 8, "slower"}},
     "It is 1.20x faster than c."},
    {3, {{100, 0, 8, "leader"}, {95, 0, 8, NULL}, {120, 0, 8, NULL}}, "Unconfirmed leader: a"},
    {3, {{100, 0, 8, NULL}, {50, 0, 8, "leader"}, {120, 0, 8, NULL}}, "Unconfirmed leader: b"},
};

START_TEST(the_ranking_follows_the_paired_rounds)
{
    g_autoptr(Run) run = run_new();
    struct experiment *experiment = run_add_experiment(run);
    struct trial *trial = experiment_add_trial(experiment);
    trial->unit = g_strdup("operation");
    const struct finalist *finalists = FINALS[_i].finalists;
    for (size_t i = 0; i < 3; i++) {
        struct result *result = trial_add_result(trial, (char[]){(char)('a' + i), '\0'});
        result->figures[FIGURE_TABLE_BYTES] = finalists[i].bytes;
        result->texts[TEXT_PICK_FRAGILE] = g_strdup(finalists[i].is_fragile ? "" : NULL);
        result->texts[TEXT_PICK_EXPORT] = g_strdup(i == 0 && FINALS[_i].is_against ? NULL : "");
        for (uint32_t round = 0; round < FINALS[_i].rounds; round++) {
            const double ns = finalists[i].ns + (round % 2 ? 1 : -1) * finalists[i].noise;
            series_add(result, SERIES_CPU_NS, ns * (1 + round)); /* a drift that pairing cancels */
            series_add(result, SERIES_WALL_NS, ns);
        }
        result_summarise(result, 1, SIZE_MAX);
    }
    const struct ranking ranking = ranking_judge(trial, FALSE_CALL_RATE / 2);
    ranking_add_findings(experiment, &ranking, FINALS[_i].is_against);
    for (size_t i = 0; i < 3; i++)
        ck_assert_pstr_eq(((struct result *)trial->results->pdata[i])->texts[TEXT_PICK_PLACE],
                          finalists[i].place);
    g_autofree char *findings = findings_text(experiment);
    assert_contains(findings, FINALS[_i].finding);
}

/* With the null hash an operation probes thousands of slots, so the order does not hang on noise.
 */
START_TEST(a_clear_loser_and_a_table_too_large_stay_out_of_the_final)
{
    g_auto(Process) lab = run_lab("pick", "--keys=random", "--size=20000", "--ops=2000",
                                  "--hash=null,murmur3", "--table=linear", "--index=fib",
                                  "--load=0.1,0.75", "--max-memory=2000000", "--max-time=600");
    ck_assert_msg(lab.exit_code == 0, "%s", lab.err);
    assert_contains(lab.out, "Winner: murmur3 linear index=fib load=0.75,");
    assert_contains(lab.out, "did not fit in --max-memory");
    ck_assert(!strstr(lab.out, "null linear"));
    ck_assert(g_str_has_suffix(
        lab.out, "\nlab export --hash=murmur3 --table=linear --index=fib --load=0.75 > map.h\n"));
}

/* A copy holds the old table and the new at once, which is half as much again. */
START_TEST(growth_in_place_wins_where_nothing_else_fits)
{
    g_auto(Process) lab =
        run_lab("pick", "--keys=random", "--size=20000", "--ops=2000", "--hash=murmur3",
                "--table=linear", "--index=high", "--load=0.5", "--pages=normal",
                "--max-memory=1400000", "--rounds=1", "--max-time=600");
    ck_assert_msg(g_str_has_suffix(lab.out, " --growth=in-place > map.h\n"), "%s%s", lab.err,
                  lab.out);
}

START_TEST(with_no_time_it_says_what_it_left_out)
{
    g_autofree char *path = test_random_trace(false, 2, 300000 * 4 / 3);
    g_auto(Process) lab = run_lab("pick", path, "--max-time=0.001");
    ck_assert_msg(lab.exit_code == 0, "%s", lab.err);
    assert_contains(lab.out, "only the first 262144 of the 300000 operations");
    assert_contains(lab.out, "Unconfirmed leader: xxh3 linear");
    assert_contains(lab.out, "Tried 1 of");
    assert_contains(lab.out, "Never tried: --index=low,high,java7,java8.");
}

START_TEST(a_broken_hash_fails_alone_and_a_sound_one_reaches_the_final)
{
    g_autofree char *trace = test_random_trace(false, 1, 2000);
    g_autofree char *source =
        test_file("my hash.c", "#include <stdint.h>\n#include <stdlib.h>\n"
                               "uint64_t sound(uint64_t key) { return key * 0x9e3779b97f4a7c15; }\n"
                               "uint64_t broken(uint64_t key) { abort(); }\n");
    g_autofree char *hashes = g_strdup_printf("--hash=%s:broken,%s:sound", source, source);
    g_auto(Process) lab = run_lab("pick", trace, hashes, "--table=linear", "--index=fib",
                                  "--load=0.5", "--max-time=600", "--format=json");
    ck_assert_int_eq(lab.exit_code, 1);
    json_auto_t *run = json_loads(lab.out, 0, NULL);
    assert_contains(text_at(run, "results.0.axes.hash"), ":sound");
    ck_assert_str_eq(text_at(run, "results.0.pick.place"), "winner");
    assert_contains(text_at(run, "results.0.pick.export"), "my hash.c:sound' --table=linear");
    ck_assert_str_eq(text_at(run, "results.1.status"), "failed");
    assert_contains(lab.err, "it crashed");
}

/* Consecutive numbers fill consecutive slots under xor, and nothing else does. */
START_TEST(a_fragile_variant_is_never_exported_beside_one_that_holds)
{
    g_autofree char *folder = test_new_folder(),
                    *page = g_build_filename(folder, "report.html", NULL), *html = NULL;
    json_auto_t *run =
        lab_json("pick", "--keys=sequential", "--size=3000", "--ops=3000", "--mix=hit=1",
                 "--hash=xor,murmur3", "--table=linear", "--index=low", "--load=0.5",
                 "--against=swiss", "--rounds=7", "--max-time=600", "--out", folder);
    ck_assert_str_eq(text_at(run, "results.0.variant"), "swiss");
    ck_assert_str_eq(text_at(run, "results.1.axes.hash"), "murmur3");
    ck_assert_double_lt(number_at(run, "results.1.pick.nearby_probes"), 1.5);
    json_t *results = json_at(run, "results"), *findings = json_at(run, "experiments.0.findings");
    json_t *last = json_array_get(results, json_array_size(results) - 1);
    ck_assert_str_eq(text_at(last, "pick.place"), "fragile");
    assert_contains(json_string_value(json_array_get(findings, json_array_size(findings) - 1)),
                    "lab export --hash=murmur3 ");
    ck_assert(g_file_get_contents(page, &html, NULL, NULL));
    assert_contains(html, "chart memory");
}

static const char *const MISTAKES[][3] = {
    {"--spec=generic,jit", NULL, "does not search --spec"},
    {"--against=cuckoo", NULL, "'cuckoo' is unknown"},
    {"--hash=mod,xxh3", "--key-type=text", "mod"},
    {"--table=cuckoo", NULL, "'cuckoo' is unknown"},
    {"--size=10,20", NULL, "one size"},
    {"some.trace", "--mix=1:1:1:1", "its own keys and operations"},
    {"some.trace", "--misses=some.txt", "its own keys and operations"},
    {"--fail-on=slower", NULL, "no baseline to guard"},
};

START_TEST(a_mistake_is_named)
{
    g_auto(Process) lab = run_lab("pick", MISTAKES[_i][0], MISTAKES[_i][1]);
    assert_contains(lab.err, MISTAKES[_i][2]);
    ck_assert_int_eq(lab.exit_code, 2);
}

void add_tests(TCase *tests)
{
    tcase_add_test(tests, the_space_is_the_product_of_what_is_possible);
    tcase_add_loop_test(tests, the_ranking_follows_the_paired_rounds, 0, G_N_ELEMENTS(FINALS));
    tcase_add_test(tests, a_clear_loser_and_a_table_too_large_stay_out_of_the_final);
    tcase_add_test(tests, a_fragile_variant_is_never_exported_beside_one_that_holds);
    tcase_add_test(tests, growth_in_place_wins_where_nothing_else_fits);
    tcase_add_test(tests, with_no_time_it_says_what_it_left_out);
    tcase_add_test(tests, a_broken_hash_fails_alone_and_a_sound_one_reaches_the_final);
    tcase_add_loop_test(tests, a_mistake_is_named, 0, G_N_ELEMENTS(MISTAKES));
}
