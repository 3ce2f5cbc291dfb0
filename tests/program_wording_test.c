/* A program's verdict on two clocks, and the wording of its headline. */
#include "lab/programs/subject.h"
#include "reports/findings/programs.h"
#include "tests/support/findings.h"

/* The times stray by `noise` either way, in turn. */
struct times {
    double cpu, wall, wall_noise;
};

static struct result *program_with(struct trial *trial, const char *name, struct times times,
                                   enum clock clock)
{
    struct result *result = trial_add_result(trial, name);
    for (int round = 0; round < 30; round++) {
        series_add(result, SERIES_CPU_NS, times.cpu);
        series_add(result, SERIES_WALL_NS, times.wall + (round % 2 ? 1 : -1) * times.wall_noise);
    }
    result_set_threshold(result, PROGRAM_THRESHOLD);
    result_set_clock(result, clock);
    result_judge(result, trial->results->pdata[0], FALSE_CALL_RATE);
    result->figures[FIGURE_PEAK_RSS] = 6e6;
    return result;
}

static struct result *candidate_with(struct run *run, struct times times, enum clock clock)
{
    struct trial *trial = program_trial_new(run_add_experiment(run), "invented");
    program_with(trial, "old", (struct times){100, 100}, clock);
    return program_with(trial, "new", times, clock);
}

static const struct {
    struct times times;
    enum clock clock;
    enum verdict verdict;
    const char *words;
} CASES[] = {
    {{100, 100}, CLOCK_BOTH, VERDICT_SAME, "no different"},
    {{50, 50}, CLOCK_BOTH, VERDICT_FASTER, "2.0x faster"},
    {{100, 400},
     CLOCK_BOTH,
     VERDICT_SLOWER,
     "4.0x slower in elapsed time and no different in CPU time"},
    {{50, 400},
     CLOCK_BOTH,
     VERDICT_SLOWER,
     "4.0x slower in elapsed time and 2.0x faster in CPU time"},
    {{200, 50},
     CLOCK_BOTH,
     VERDICT_SLOWER,
     "2.0x faster in elapsed time and 2.0x slower in CPU time"},
    {{100, 50},
     CLOCK_BOTH,
     VERDICT_FASTER,
     "2.0x faster in elapsed time and no different in CPU time"},
    {{40, 90},
     CLOCK_BOTH,
     VERDICT_FASTER,
     "1.11x faster in elapsed time and 2.5x faster in CPU time"},
    /* The user probably waits longer, though that is not yet shown. */
    {{50, 150, 60}, CLOCK_BOTH, VERDICT_INCONCLUSIVE, "not clearly different in elapsed time"},
    {{50, 400},
     CLOCK_CPU,
     VERDICT_FASTER,
     "4.0x slower in elapsed time and 2.0x faster in CPU time"},
    {{200, 50},
     CLOCK_WALL,
     VERDICT_FASTER,
     "2.0x faster in elapsed time and 2.0x slower in CPU time"},
};

START_TEST(each_clock_has_its_say)
{
    g_autoptr(Run) run = run_new();
    const struct result *result = candidate_with(run, CASES[_i].times, CASES[_i].clock);
    ck_assert_int_eq(result->verdict, CASES[_i].verdict);
    ck_assert_double_eq_tol(result->figures[FIGURE_RATIO], CASES[_i].times.cpu / 100, 1e-9);
    g_autofree char *words = speed_in_words(result);
    assert_contains(words, CASES[_i].words);
    const bool is_said_faster = strstr(words_verdict(result).text, "faster") != NULL;
    ck_assert_int_eq(is_said_faster, result->verdict == VERDICT_FASTER);
}

START_TEST(a_headline_has_a_different_output_first_and_a_larger_peak)
{
    g_autoptr(Run) run = run_new();
    struct result *result = candidate_with(run, (struct times){50, 50}, CLOCK_BOTH);
    struct findings *findings = result->trial->experiment->findings;
    ck_assert_str_eq(FINDING_ADD(findings, program_outcome, result)->sentence,
                     "Against old, new is 2.0x faster.");
    result->figures[FIGURE_PEAK_RSS] = 10e6;
    const char *sentence = FINDING_ADD(findings, program_outcome, result, "out.txt")->sentence;
    ck_assert(g_str_has_prefix(sentence, "The output differs"));
    assert_contains(sentence, "the file out.txt");
    assert_contains(sentence, "2.0x faster, in 67% more memory");
}

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, each_clock_has_its_say, 0, G_N_ELEMENTS(CASES));
    tcase_add_test(tests, a_headline_has_a_different_output_first_and_a_larger_peak);
}
