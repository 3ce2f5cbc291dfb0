/* The timer on subjects whose times are scripted: its looks, its errors, its turns and its heaps.
 */
#include <math.h>
#include <xxhash.h>

#include "jit/support/child.h"
#include "lab/measure/timer/timer.h"
#include "tests/support/support.h"

enum { MOST_SUBJECTS = 8, MOST_CALLS = 256, COPIES = 4 };

struct call {
    uint32_t subject, copy, slice;
};

/* Shared with the runners. */
struct script {
    uint64_t seed, calls;
    double noise; /* a run takes up to this share longer, and one in twenty three times as long */
    struct call log[MOST_CALLS];
};

struct scripted {
    struct subject subject;
    struct script *script;
    uint32_t number;
    double ratio;
};

struct race {
    struct run *run;
    struct script *script;
    struct scripted subjects[MOST_SUBJECTS];
    uint32_t count;
};

static bool run_slice(struct subject *base, uint32_t copy, struct slice slice,
                      struct timing *timing, uint64_t *digest, GError **error G_GNUC_UNUSED)
{
    const struct scripted *subject = (const struct scripted *)base;
    struct script *script = subject->script;
    const uint64_t call = script->calls++;
    if (call < MOST_CALLS)
        script->log[call] = (struct call){subject->number, copy, slice.index};
    const uint64_t random = XXH3_64bits_withSeed(&call, sizeof call, script->seed);
    const double wild = script->noise > 0 && random % 20 == 0 ? 3 : 1;
    const double drift = 1 + script->noise * (double)call / 20;
    timing->cpu_ns = 1e6 * subject->ratio * (1 + copy) / slice.count * wild * drift *
                     (1 + script->noise * ldexp((double)random, -64));
    timing->wall_ns = timing->cpu_ns;
    *digest = 0;
    return true;
}

static bool run(struct subject *subject, uint32_t copy, struct timing *timing, uint64_t *digest,
                GError **error)
{
    return run_slice(subject, copy, (struct slice){0, 1}, timing, digest, error);
}

/* The ratios end with 0. */
static struct race *race_new(const double *ratios, double noise, uint64_t seed)
{
    struct race *race = g_new0(struct race, 1);
    race->run = run_new();
    race->script = child_shared_new(sizeof *race->script);
    *race->script = (struct script){.seed = seed, .noise = noise};
    struct trial *trial = experiment_add_trial(run_add_experiment(race->run));
    for (uint32_t i = 0; ratios[i] > 0; i = ++race->count)
        race->subjects[i] = (struct scripted){
            {trial_add_result(trial, ""), .copies = 1, .run = run, .run_slice = run_slice},
            race->script,
            i,
            ratios[i]};
    return race;
}

static void race_free(struct race *race)
{
    run_free(race->run);
    child_shared_free(race->script, sizeof *race->script);
    g_free(race);
}
typedef struct race Race;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Race, race_free)

static void race_run(struct race *race, struct method method)
{
    g_autoptr(GPtrArray) subjects = g_ptr_array_new();
    for (uint32_t i = 0; i < race->count; i++)
        g_ptr_array_add(subjects, &race->subjects[i]);
    method.comparisons = race->count - 1;
    struct workspace workspace = {.seed = race->script->seed, .progress.terminal = -1};
    ck_assert(timer_run(subjects, &method, &workspace, "", NULL));
}

static const struct result *result_of(const struct race *race, uint32_t index)
{
    return race->subjects[index].subject.result;
}

static const struct {
    double ratios[MOST_SUBJECTS + 1], threshold;
    enum verdict verdict; /* of the first candidate */
    double rounds, baseline_rounds;
} LOOKS[] = {
    {{1, 2}, 0, VERDICT_SLOWER, 10, 10},
    {{1, 1.01}, 0, VERDICT_SAME, 10, 10},
    {{1, 1.01}, 0.5, VERDICT_SLOWER, 10, 10},
    {{1, 0.96}, 0, VERDICT_FASTER, 10, 10},
    {{1, 0.96}, 5, VERDICT_SAME, 10, 10},
    {{1, 2, 2, 2, 2, 2, 2, 2}, 0, VERDICT_SLOWER, 30, 30}, /* ten rounds serve six at most */
};

START_TEST(without_noise_the_first_look_decides_by_the_threshold)
{
    g_autoptr(Race) race = race_new(LOOKS[_i].ratios, 0, 1);
    race_run(race, (struct method){.threshold = LOOKS[_i].threshold});
    ck_assert_int_eq(result_of(race, 1)->verdict, LOOKS[_i].verdict);
    ck_assert_double_eq(result_of(race, 1)->figures[FIGURE_ROUNDS], LOOKS[_i].rounds);
    ck_assert_double_eq(result_of(race, 0)->figures[FIGURE_ROUNDS], LOOKS[_i].baseline_rounds);
}

START_TEST(a_candidate_leaves_at_its_verdict_and_the_rest_go_on)
{
    g_autoptr(Race) race = race_new((const double[]){1, 10, 1, 0}, 0.5, 1);
    race_run(race, (struct method){0});
    ck_assert_double_eq(result_of(race, 1)->figures[FIGURE_ROUNDS], 10);
    ck_assert_int_eq(result_of(race, 2)->verdict, VERDICT_INCONCLUSIVE);
    ck_assert_double_eq(result_of(race, 2)->figures[FIGURE_ROUNDS], 120);
    ck_assert_uint_eq(race->script->calls, (1 + 10) + 2 * (4 + 120)); /* a warm-up for each batch */
}

START_TEST(the_least_rounds_give_a_verdict_and_one_fewer_gives_none)
{
    const uint64_t least = timer_least_rounds(&(struct method){.rounds = 1, .comparisons = 2});
    g_autoptr(Race) race = race_new((const double[]){1, 5, 5, 0}, 0, 1);
    race_run(race, (struct method){.rounds = least - (uint64_t)_i});
    ck_assert_int_eq(result_of(race, 1)->verdict, _i ? VERDICT_INCONCLUSIVE : VERDICT_SLOWER);
}

/* The noise is far above the threshold, so only the intervals stand against false calls. */
START_TEST(equal_subjects_are_rarely_called_different)
{
    const uint64_t races = 100;
    uint32_t false_calls = 0;
    for (uint64_t seed = 0; seed < races; seed++) {
        g_autoptr(Race) race = race_new((const double[]){1, 1, 1, 0}, 0.5, seed);
        race_run(race, (struct method){.threshold = 0.01});
        false_calls += verdict_differs(result_of(race, 1)->verdict) ||
                       verdict_differs(result_of(race, 2)->verdict);
    }
    ck_assert_uint_le(false_calls, races / 20);
}

START_TEST(a_slowdown_under_the_noise_is_found_at_a_later_look)
{
    uint32_t found = 0, stops[121] = {0};
    for (uint64_t seed = 0; seed < 40; seed++) {
        g_autoptr(Race) race = race_new((const double[]){1, 1.01, 0}, 0.03, seed);
        race_run(race, (struct method){.threshold = 0.5});
        found += result_of(race, 1)->verdict == VERDICT_SLOWER;
        stops[result_of(race, 1)->series[SERIES_CPU_NS]->len]++;
    }
    ck_assert_uint_ge(found, 38);
    ck_assert_uint_eq(stops[10] + stops[30] + stops[60] + stops[120], 40);
    ck_assert(stops[30] > 0 && stops[60] > 0 && stops[120] > 0);
}

static const struct {
    uint32_t most_slices, most_turns; /* of the candidate; the baseline would allow more */
    uint32_t passes, slices, turns;
} CUTS[] = {{0, 0, 4, 1, 1}, {3, 0, 4, 1, 1}, {9, 0, 1, 8, 1}, {9, 4, 1, 8, 4}, {0, 2, 4, 2, 2}};

START_TEST(every_cut_of_a_round_weighs_the_copies_alike)
{
    g_autoptr(Race) race = race_new((const double[]){1, 2, 0}, 0, 1);
    for (uint32_t i = 0; i < 2; i++) {
        struct subject *subject = &race->subjects[i].subject;
        subject->copies = COPIES;
        subject->run_ns = subject->attempt_ns = 1e8;
        subject->most_slices = i ? CUTS[_i].most_slices : 1000;
        subject->most_turns = i ? CUTS[_i].most_turns : 1000;
    }
    race_run(race, (struct method){.rounds = 1});
    ck_assert_double_eq(result_of(race, 1)->figures[FIGURE_CPU_MEDIAN], 2e6 * (1 + 2 + 3 + 4) / 4);
    const uint32_t calls = 2 * CUTS[_i].passes * CUTS[_i].slices,
                   turn = CUTS[_i].slices / CUTS[_i].turns;
    ck_assert_uint_eq(race->script->calls, 2 * calls);
    const struct call *log = race->script->log;
    for (uint32_t i = 0; i < calls; i += 2 * turn) {
        for (uint32_t j = i; j < i + turn; j++) {
            const struct call *one = &log[j], *other = &log[j + turn];
            ck_assert_uint_eq(one->slice, (i / 2 + j - i) % CUTS[_i].slices);
            ck_assert(one->subject == log[i].subject && other->subject != one->subject);
            ck_assert(other->slice == one->slice && other->copy == one->copy);
        }
    }
}

#ifndef LAB_SANITIZE /* which has a malloc of its own */
enum { NODES = 20000, NODE_BYTES = 200, NODE_PAGES = NODES * NODE_BYTES / 4096 };

/* Frees its nodes out of order, and gives a wrong digest if they did not come one after another. */
static bool run_nodes(struct subject *subject G_GNUC_UNUSED, uint32_t copy G_GNUC_UNUSED,
                      struct timing *timing, uint64_t *digest, GError **error G_GNUC_UNUSED)
{
    static char *nodes[NODES];
    uint32_t jumps = 0;
    const struct stopwatch started = stopwatch_start();
    for (size_t i = 0; i < NODES; i++) {
        nodes[i] = g_malloc0(NODE_BYTES / (i % 2 + 1) + NODE_BYTES / 4);
        jumps += i > 0 && (uintptr_t)nodes[i] - (uintptr_t)nodes[i - 1] > 2 * (size_t)NODE_BYTES;
    }
    *timing = stopwatch_stop(started);
    for (size_t i = 0; i < NODES; i++)
        g_free(nodes[i * 7919 % NODES]);
    *digest = jumps > NODES / 100;
    return true;
}

START_TEST(no_run_meets_freed_memory_and_only_a_cold_one_pays_for_pages)
{
    g_autoptr(Race) race = race_new((const double[]){1, 1, 0}, 0, 1);
    race->subjects[0].subject.run = race->subjects[1].subject.run = run_nodes;
    race_run(race, (struct method){.rounds = 3, .heap = _i ? HEAP_COLD : HEAP_WARM});
    for (uint32_t i = 0; i < 2; i++) {
        ck_assert_int_eq(result_of(race, i)->status, STATUS_OK);
        ck_assert_double_eq_tol(result_of(race, i)->figures[FIGURE_PAGE_FAULTS], _i * NODE_PAGES,
                                0.1 * NODE_PAGES);
    }
}
#endif

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, without_noise_the_first_look_decides_by_the_threshold, 0,
                        G_N_ELEMENTS(LOOKS));
    tcase_add_test(tests, a_candidate_leaves_at_its_verdict_and_the_rest_go_on);
    tcase_add_loop_test(tests, the_least_rounds_give_a_verdict_and_one_fewer_gives_none, 0, 2);
    tcase_add_test(tests, equal_subjects_are_rarely_called_different);
    tcase_add_test(tests, a_slowdown_under_the_noise_is_found_at_a_later_look);
    tcase_add_loop_test(tests, every_cut_of_a_round_weighs_the_copies_alike, 0, G_N_ELEMENTS(CUTS));
#ifndef LAB_SANITIZE
    tcase_add_loop_test(tests, no_run_meets_freed_memory_and_only_a_cold_one_pays_for_pages, 0, 2);
#endif
}
