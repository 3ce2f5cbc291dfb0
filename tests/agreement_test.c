/* What a baseline's runs agree on, and so what a candidate's output must have. */
#include "lab/programs/transcript.h"
#include "tests/support/support.h"

static const struct {
    const char *baseline[3]; /* two or three runs */
    const char *text;
    bool holds, varies;
} CASES[] = {
    {{"a\nb\n", "a\nb\n"}, "a\nb\n", true, false},
    {{"a\nb\n", "a\nb\n"}, "b\na\n", false, false},
    {{"a\nb\n", "a\nb\n"}, "a\nb", false, false},
    {{"a\nb\n", "a\nb\n"}, "a\nb\nb\n", false, false},
    {{"a b\n", "a b\n"}, "a  b\n", false, false},
    {{"", ""}, "a", false, false},
    /* A time excuses itself, and neither its line nor the others. */
    {{"at 10:01\nsum 7\n", "at 10:02\nsum 7\n"}, "at 10:09\nsum 7\n", true, true},
    {{"at 10:01\nsum 7\n", "at 10:02\nsum 7\n"}, "at 10:09\nsum 8\n", false, true},
    {{"sum 7 in  9.5\n", "sum 7 in 10.5\n"}, "sum 7 in 3.25\n", true, true},
    {{"sum 7 in  9.5\n", "sum 7 in 10.5\n"}, "sum 8 in 3.25\n", false, true},
    {{"{\"t\":1,\"sum\":7}", "{\"t\":2,\"sum\":7}"}, "{\"t\":3,\"sum\":7}", true, true},
    {{"{\"t\":1,\"sum\":7}", "{\"t\":2,\"sum\":7}"}, "{\"t\":3,\"sum\":6}", false, true},
    {{"1 a\n2 b\n", "3 a\n4 b\n"}, "5 b\n6 a\n", false, true},
    {{"at 1\n", "at 2\n"}, "at 3\nerror\n", false, true},
    {{"at 1\n", "at 1\n", "at 2\n"}, "at 3\n", true, true},
    /* A faster program reports less time, though the baseline's never varied. */
    {{"took 0.2 s\n", "took 0.2 s\n"}, "took 90 ms\n", true, true},
    {{"7 found, done in 2s\n", "7 found, done in 2s\n"}, "8 found, done in 1s\n", false, false},
    {{"latency 5 ms\n", "latency 5 ms\n"}, "latency 6 ms\n", false, false},
    {{"total time 125 s\n", "total time 125 s\n"}, "total time 999 s\n", false, false},
    {{"0:01.5:sum:1", "0:02.5:sum:1"}, "0:03.5:sum:2", false, true},
    /* Threads print in any order, and progress takes any number of lines. */
    {{"a\nb\nc\n", "b\na\nc\n"}, "c\nb\na\n", true, true},
    {{"a\nb\nc\n", "b\na\nc\n"}, "a\nb\nd\n", false, true},
    {{"10%\n60%\nsum 7\n", "50%\nsum 7\n"}, "sum 7\n", true, true},
    {{"10%\n60%\nsum 7\n", "50%\nsum 7\n"}, "50%\nsum 8\n", false, true},
    {{"10%\n60%\nsum 7 in 3.1\n", "50%\nsum 7 in 2.2\n"}, "sum 7 in 1.3\n", true, true},
    {{"10%\n60%\nsum 7 in 3.1\n", "50%\nsum 7 in 2.2\n"}, "sum 8 in 1.3\n", false, true},
};

static struct span span_of(const char *text)
{
    return (struct span){text, text ? strlen(text) : 0};
}

START_TEST(only_what_varies_is_excused)
{
    const char *const *runs = CASES[_i].baseline;
    const struct span baseline[] = {span_of(runs[0]), span_of(runs[1]), span_of(runs[2])};
    const struct agreement agreement =
        agreement_of(span_of(CASES[_i].text), baseline, runs[2] ? 3 : 2, 1.5);
    ck_assert_int_eq(agreement.holds, CASES[_i].holds);
    ck_assert_int_eq(agreement.varies, CASES[_i].varies);
}

START_TEST(an_output_that_is_all_chance_has_nothing_steady)
{
    const struct span chance[] = {span_of("123\n"), span_of("456\n")},
                      labelled[] = {span_of("sum 123\n"), span_of("sum 456\n")};
    ck_assert(!agreement_of(span_of("7\n"), chance, 2, 1).has_steady);
    ck_assert(agreement_of(span_of("sum 7\n"), labelled, 2, 1).has_steady);
}

/* Lines of words, with a stamp that differs in each run at some places. */
static GString *report_of(uint32_t seed, uint32_t run, int32_t spoiled_word)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    GString *text = g_string_new(NULL);
    for (int32_t word = 0; word < 200; word++) {
        if (g_rand_int_range(random, 0, 8) == 0)
            g_string_append_printf(text, "t%u.%d ", run, word);
        g_string_append_printf(text, "%d%c",
                               g_rand_int_range(random, 0, 5) + (word == spoiled_word),
                               g_rand_int_range(random, 0, 3) ? ' ' : '\n');
    }
    return text;
}

START_TEST(any_one_changed_word_is_found_among_stamps)
{
    g_autoptr(GString) first = report_of(_i, 1, -1), second = report_of(_i, 2, -1);
    const struct span baseline[] = {span_of(first->str), span_of(second->str)};
    for (int32_t spoiled = -1; spoiled < 200; spoiled++) {
        g_autoptr(GString) text = report_of(_i, 3, spoiled);
        ck_assert_int_eq(agreement_of(span_of(text->str), baseline, 2, 1).holds, spoiled < 0);
    }
}

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, only_what_varies_is_excused, 0, G_N_ELEMENTS(CASES));
    tcase_add_test(tests, an_output_that_is_all_chance_has_nothing_steady);
    tcase_add_loop_test(tests, any_one_changed_word_is_found_among_stamps, 0, 3);
}
