/* Which headers meet Boost in which tasks, and the table of each event. */
#include "tests/bench/headers/headers.h"

#include <math.h>

#include "lab/console.h"
#include "lab/error.h"
#include "reports/words.h"

enum { MAX_CONTENDERS = 12, STREAM = 16000000, ENTRIES = 200000 };

static const char *const TASK_NAMES[] = {"insert", "erase",   "replace", "hit",
                                         "miss",   "iterate", "count",   "toggle"};

#define HUGE_PAGES " --pages=huge"
#define BATCHES " batches"
#define SWISS "--table=swiss"
#define IN_PLACE " --growth=in-place"
#define FULL_BUCKET "--table=bucket --load=0.82" IN_PLACE
#define FULL_SWISS SWISS " --load=0.82" IN_PLACE
#define INLINE_SWISS SWISS " --text-keys=inline"

/* Each list ends with NULL, and leaves out Boost with and without huge pages, which always run. */
static const char *const FOR_COUNTING[] = {FULL_BUCKET,
                                           FULL_BUCKET HUGE_PAGES,
                                           FULL_BUCKET BATCHES,
                                           FULL_BUCKET HUGE_PAGES BATCHES,
                                           FULL_BUCKET HUGE_PAGES " upsert",
                                           FULL_SWISS,
                                           FULL_SWISS HUGE_PAGES,
                                           NULL};
static const char *const FOR_TOGGLING[] = {FULL_SWISS, FULL_SWISS HUGE_PAGES, FULL_BUCKET,
                                           FULL_BUCKET HUGE_PAGES, NULL};
static const char *const FOR_NUMBERS[] = {SWISS, SWISS HUGE_PAGES, SWISS BATCHES, NULL};
static const char *const FOR_TEXT[] = {INLINE_SWISS, INLINE_SWISS HUGE_PAGES, INLINE_SWISS BATCHES,
                                       SWISS, NULL};
static const char *const FOR_WIDE_VALUES[] = {SWISS, SWISS IN_PLACE, SWISS IN_PLACE HUGE_PAGES,
                                              SWISS BATCHES, NULL};

static const struct event {
    const char *title;
    uint32_t key_bytes, value_bytes;
    enum task first, last;
    uint32_t rounds;
    const char *const *contenders;
} EVENTS[] = {
    {"counting: u32 to 4 bytes", 4, 4, TASK_COUNT, TASK_COUNT, 12, FOR_COUNTING},
    {"toggling: u32 to 4 bytes", 4, 4, TASK_TOGGLE, TASK_TOGGLE, 12, FOR_TOGGLING},
    {"operations: u32 to 4 bytes", 4, 4, TASK_INSERT, TASK_ITERATE, 16, FOR_NUMBERS},
    {"operations: u64 to 8 bytes", 8, 8, TASK_INSERT, TASK_ITERATE, 16, FOR_NUMBERS},
    {"operations: text to 8 bytes", 0, 8, TASK_INSERT, TASK_ITERATE, 10, FOR_TEXT},
    {"operations: u64 to 56 bytes", 8, 56, TASK_INSERT, TASK_ITERATE, 12, FOR_WIDE_VALUES},
};

struct race {
    const struct event *event;
    struct contender contenders[2 + MAX_CONTENDERS];
    size_t count;
    struct experiment *experiment; /* with a trial for each task */
};

static bool time_task(struct race *race, enum task task, const struct method *method,
                      struct workspace *workspace, GError **error)
{
    struct trial *trial = experiment_add_trial(race->experiment);
    trial->name = g_strdup(TASK_NAMES[task]);
    g_autoptr(GPtrArray) subjects = g_ptr_array_new();
    for (struct contender *each = race->contenders; each < race->contenders + race->count; each++) {
        each->task = task;
        if (!contender_prepare(each, error))
            return false;
        each->subject.digest = race->contenders->subject.digest;
        each->subject.result = trial_add_result(trial, each->flags);
        each->subject.result->figures[FIGURE_TABLE_BYTES] = each->peak_bytes;
        g_ptr_array_add(subjects, each);
    }
    if (!timer_run(subjects, method, workspace, race->event->title, error))
        return false;
    EACH (const struct result, result, trial->results)
        if (result->status != STATUS_OK)
            return lab_fail(error, "%s: %s", result->variant, result->texts[TEXT_PROBLEM]);
    return true;
}

static const double *figures_of(const struct trial *trial, size_t contender)
{
    return ((const struct result *)trial->results->pdata[contender])->figures;
}

static void print_contender(GString *out, const struct race *race, size_t index)
{
    const GPtrArray *trials = race->experiment->trials;
    double logarithms = 0;
    g_string_append_printf(out, "  %s\n", race->contenders[index].flags);
    EACH (const struct trial, trial, trials) {
        const double *figures = figures_of(trial, index);
        g_string_append_printf(out, "    %-8s %9s", trial->name,
                               words_time(figures[FIGURE_CPU_MEDIAN]).text);
        if (index > 0)
            g_string_append_printf(out, "   %.2f", 1 / figures[FIGURE_RATIO]);
        if (index > 0 && !isnan(figures[FIGURE_RATIO_LOW])) /* too few rounds give no interval */
            g_string_append_printf(out, " (%.2f to %.2f)", 1 / figures[FIGURE_RATIO_HIGH],
                                   1 / figures[FIGURE_RATIO_LOW]);
        g_string_append_c(out, '\n');
        logarithms -= log(figures[FIGURE_RATIO]);
    }
    if (index > 0 && trials->len > 1)
        g_string_append_printf(out, "    %-18s   %.2f\n", "geometric mean",
                               exp(logarithms / trials->len));
    const double bytes = figures_of(trials->pdata[0], index)[FIGURE_TABLE_BYTES];
    g_string_append_printf(out, "    %-8s %9s   %.0f%%\n", "memory", words_bytes(bytes).text,
                           100 * bytes / figures_of(trials->pdata[0], 0)[FIGURE_TABLE_BYTES]);
}

static bool run_event(const struct event *event, const struct course *course,
                      const struct bench_options *options, struct workspace *workspace,
                      GError **error)
{
    g_autoptr(Run) run = run_new();
    struct race race = {
        event, {{.flags = "Boost"}, {.flags = "Boost on huge pages"}}, 2, run_add_experiment(run)};
    const char *const *flags =
        options->tries ? (const char *const *)options->tries : event->contenders;
    for (size_t i = 0; i < MAX_CONTENDERS && flags[i]; i++)
        race.contenders[race.count++].flags = flags[i];
    for (size_t i = 0; i < race.count; i++) {
        race.contenders[i].course = course;
        if (!contender_build(&race.contenders[i], event->value_bytes, error))
            return false;
    }
    const struct method method = {.rounds =
                                      options->rounds ? (uint32_t)options->rounds : event->rounds,
                                  .heap = HEAP_COLD,
                                  .comparisons = 1};
    for (enum task task = event->first; task <= event->last; task++)
        if ((!options->tasks || strstr(options->tasks, TASK_NAMES[task])) &&
            !time_task(&race, task, &method, workspace, error))
            return false;
    if (race.experiment->trials->len == 0)
        return true;
    g_autoptr(GString) out = g_string_new(NULL);
    g_string_printf(out, "%s, %s keys (median, and Boost's time over this)\n", event->title,
                    words_count((double)course->count).text);
    for (size_t i = 0; i < race.count; i++)
        print_contender(out, &race, i);
    return console_write(g_string_append_c(out, '\n'), error);
}

bool headers_run(const struct bench_options *options, struct workspace *workspace, GError **error)
{
    bool ran = true;
    for (const struct event *event = EVENTS; ran && event < EVENTS + G_N_ELEMENTS(EVENTS);
         event++) {
        if (!bench_is_chosen(event->title, options->filters))
            continue;
        struct course course =
            event->first >= TASK_COUNT
                ? course_of_stream((size_t)(options->scale * STREAM), workspace->seed)
                : course_of_operations(event->key_bytes, (size_t)(options->scale * ENTRIES),
                                       workspace->seed);
        ran = run_event(event, &course, options, workspace, error);
        course_clear(&course);
    }
    return ran;
}
