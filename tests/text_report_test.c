/* The terminal report stays short and within its width, whatever the shape of the run. */
#include "reports/finding.h"
#include "reports/findings/findings.h"
#include "reports/formats/format.h"
#include "reports/generation_times.h"
#include "reports/writing/terminal.h"
#include "tests/support/invented.h"

/* The later a variant, the faster it is and the fewer its probes. */
static struct trial *add_trial(struct experiment *experiment, const char *workload, int variants)
{
    struct trial *trial = invented_trial(experiment, workload);
    for (int i = 0; i < variants; i++) {
        g_autofree char *name = g_strdup_printf("murmur3 robin-hood load=0.%02d", i);
        struct result *result = invented_result(trial, name, 1e6 / (i + 1));
        result->figures[FIGURE_PROBES_PER_OPERATION] = 100.0 / (i + 1);
        result->figures[FIGURE_HASH_CALLS] = result->figures[FIGURE_COMPILE_NS] = 77e6;
        result->figures[FIGURE_TABLE_BYTES] = 26e6;
        finding_restore(result->notes, KIND_OF_BARE_SENTENCE, json_object(), "A shared caveat.");
        if (g_str_equal(workload, "life"))
            generations_record(result, (struct generation[]){{10, false}, {90, true}}, 2);
    }
    return trial;
}

static char *render(struct run *run, guint most_lines)
{
    run->version = g_strdup("1");
    conclusions_add(run->experiments->pdata[0]);
    GString *out = g_string_new(NULL);
    text_format.write(out, run, (struct style){.colour = false});
    g_auto(GStrv) lines = g_strsplit(out->str, "\n", -1);
    ck_assert_msg(g_strv_length(lines) - 1 <= most_lines, "%u lines", g_strv_length(lines) - 1);
    for (char **line = lines; *line; line++)
        ck_assert_uint_le(strlen(*line), TERMINAL_WIDTH);
    return g_string_free(out, false);
}

static struct run *comparison_of(int variants)
{
    struct run *run = run_new();
    struct experiment *experiment = run_add_experiment(run);
    add_trial(experiment, "hash", variants);
    add_trial(experiment, "table", variants);
    add_trial(experiment, "life", variants);
    return run;
}

START_TEST(a_comparison_of_two_fits_one_screen)
{
    g_autoptr(Run) run = comparison_of(2);
    g_autofree char *text = render(run, 37);
    const struct experiment *experiment = run->experiments->pdata[0];
    const struct finding *headline = experiment->findings->items->pdata[0];
    g_autofree char *first_line = g_strndup(text, strcspn(text, "\n"));
    ck_assert(*first_line && g_str_has_prefix(headline->sentence, first_line));
    assert_contains(text, trial_best(experiment->trials->pdata[0], NULL)->why);
    assert_contains(text, "life, per generation");
}

START_TEST(sixty_variants_are_listed_twice_and_the_fastest_first)
{
    g_autoptr(Run) run = comparison_of(60);
    g_autofree char *text = render(run, 2 * 60 + 35);
    ck_assert(g_regex_match_simple("interval[^\n]*\n  murmur3 robin-hood load=0.59 ", text, 0, 0));
    assert_contains(text, "The other 55 are explained");
    assert_contains(text, " more: A shared caveat.");
}

START_TEST(many_sizes_share_one_table)
{
    g_autoptr(Run) run = run_new();
    struct experiment *experiment = run_add_experiment(run);
    for (uint64_t entries = 10; entries <= 100000000; entries *= 10)
        add_trial(experiment, "table", 2)->entries = entries;
    g_autofree char *text = render(run, 40);
    ck_assert_ptr_eq(strstr(text, "verdict"), g_strrstr(text, "verdict"));
    assert_contains(text, "  100,000,000  murmur3");
}

START_TEST(a_command_to_paste_is_not_wrapped)
{
    g_autoptr(Run) run = run_new();
    run->version = g_strdup("1");
    g_autofree char *command = g_strdup_printf("lab export %0120d --hash=mod", 0);
    FINDING_ADD(run_add_experiment(run)->findings, command_to_run, command);
    g_autoptr(GString) out = g_string_new(NULL);
    text_format.write(out, run, (struct style){.colour = true});
    assert_contains(out->str, command);
}

void add_tests(TCase *tests)
{
    tcase_add_test(tests, a_comparison_of_two_fits_one_screen);
    tcase_add_test(tests, sixty_variants_are_listed_twice_and_the_fastest_first);
    tcase_add_test(tests, many_sizes_share_one_table);
    tcase_add_test(tests, a_command_to_paste_is_not_wrapped);
}
