/* Makes the job as large as the time allows, judging by an ordinary variant's runs. */
#include "jit/tables/table.h"
#include "lab/pick/pick.h"

enum { SAMPLE_ENTRIES = 1 << 17, SAMPLE_OPERATIONS = 1 << 18, MOST_RUNS = 9 };
/* The job is cut only if the smallest final would take more than this share of the time. */
static const double FINAL_SHARE = 0.7;
/* Of what seems to fit, since time grows faster than a table does. */
static const double CUT_TO = 0.75;
static const double SCREENING_SECONDS = 0.03, LEAST_TIME_LIMIT = 2;
/* Once a run costs more than a build does, a sample pays and a second run does not. */
static const double LONG_RUN_SECONDS = 0.15;

struct sizing {
    struct pick *pick;
    const struct workload *workload;
    const struct inputs *inputs;
    double least; /* the share of the whole that the sample is */
};

static uint64_t entries_of(const struct inputs *inputs)
{
    return inputs->size ? inputs->size : inputs->keys->array->len;
}

static uint64_t share_of(uint64_t whole, uint64_t least, double share)
{
    return MAX(MIN(whole, least), (uint64_t)((double)whole * share));
}

static double sample_share(const struct inputs *inputs)
{
    if (inputs->trace)
        return MIN(1, SAMPLE_OPERATIONS / (double)inputs->trace->timed);
    return MIN(MIN(1, SAMPLE_ENTRIES / (double)entries_of(inputs)),
               SAMPLE_OPERATIONS / (double)MAX(inputs->operations, 1));
}

static struct job *job_of_share(const struct sizing *sizing, double share, GError **error)
{
    struct inputs inputs = *sizing->inputs;
    g_autoptr(Trace) prefix = NULL;
    if (inputs.trace) {
        prefix =
            trace_prefix(inputs.trace, share_of(inputs.trace->timed, SAMPLE_OPERATIONS, share));
        inputs.trace = prefix;
    } else {
        inputs.size = share_of(entries_of(&inputs), SAMPLE_ENTRIES, share);
        /* Not the kernel's default, which grows with the table: here the time goes to the keys. */
        inputs.operations = inputs.operations
                                ? share_of(inputs.operations, SAMPLE_OPERATIONS, share)
                                : SAMPLE_OPERATIONS;
    }
    return job_new(sizing->workload, &inputs, error);
}

static bool screen_reference(struct pick *pick, struct pick_candidate *reference, GError **error)
{
    struct scaled_job *full = &pick->jobs[SCALE_FULL];
    struct screening *screening = &reference->screenings[SCALE_FULL];
    *screening = (struct screening){0};
    screen_compile(pick, &reference, 1, full->job);
    const double seconds = MAX((pick->deadline - pick_clock()) / 6, LEAST_TIME_LIMIT);
    const bool ran = screen_run(pick, reference, SCALE_FULL, seconds, error);
    full->best = (struct screening){0};
    return ran && ((screening->end != SCREENING_FAILED && screening->end != SCREENING_TOO_LARGE) ||
                   lab_fail(error, "%s cannot run %s: %s", reference->variant.table->name,
                            full->job->title, reference->problem));
}

/* Makes the full job this share of the whole, and times the ordinary variant and the one to beat.
 */
static bool try_share(const struct sizing *sizing, double share, GError **error)
{
    struct pick *pick = sizing->pick;
    struct scaled_job *full = &pick->jobs[SCALE_FULL];
    const struct screening *screening = &pick->ordinary->screenings[SCALE_FULL];
    const bool is_long = sizing->inputs->trace && full->job &&
                         screening->again_seconds * share * (double)sizing->inputs->trace->timed >
                             LONG_RUN_SECONDS * (double)full->job->work;
    g_clear_pointer(&full->job, job_unref);
    *full = (struct scaled_job){.job = job_of_share(sizing, share, error), .runs = is_long ? 1 : 2};
    if (!full->job || !screen_reference(pick, pick->ordinary, error) ||
        (pick->against && !screen_reference(pick, pick->against, error)))
        return false;
    if (screening->end == SCREENING_TIMED && !is_long)
        full->runs = (uint32_t)CLAMP(SCREENING_SECONDS / screening->again_seconds, 2, MOST_RUNS);
    return true;
}

/* How many times as large the job could be. */
static double headroom(const struct pick *pick)
{
    struct pick_candidate *finalists[] = {pick->against ? pick->against : pick->ordinary,
                                          pick->ordinary};
    if (finalists[0]->screenings[SCALE_FULL].end != SCREENING_TIMED ||
        finalists[1]->screenings[SCALE_FULL].end != SCREENING_TIMED)
        return 0.125;
    struct pick_candidate idle = {.variant = pick->ordinary->variant, .build = finalists[0]->build};
    const double fixed = final_seconds(pick, (struct pick_candidate *[]){&idle, &idle}, 2, 0);
    const double allowed = FINAL_SHARE * (pick->deadline - pick_clock());
    return (allowed - fixed) / MAX(final_seconds(pick, finalists, 2, 0) - fixed, 1e-6);
}

/* The sample runs several times in a round, and is refilled, so the whole costs less than it hints.
 */
static double first_guess(const struct sizing *sizing)
{
    const double hope = sizing->inputs->trace || sizing->inputs->operations ? ALIGNMENTS : 16;
    return MIN(sizing->least * headroom(sizing->pick) * hope, 1);
}

static bool fit(const struct sizing *sizing, double *share, GError **error)
{
    struct pick *pick = sizing->pick;
    struct scaled_job *full = &pick->jobs[SCALE_FULL], *sample = &pick->jobs[SCALE_SAMPLE];
    const struct screening *ordinary = &pick->ordinary->screenings[SCALE_FULL];
    if (!try_share(sizing, sizing->least, error))
        return false;
    *sample = (struct scaled_job){job_ref(full->job), full->runs};
    bool has_grown = false;
    *share = first_guess(sizing);
    while (*share > sizing->least) {
        has_grown = true;
        if (!try_share(sizing, *share, error))
            return false;
        if (headroom(pick) >= 1)
            break;
        *share *= CUT_TO * headroom(pick);
    }
    if (has_grown && *share <= sizing->least && !try_share(sizing, sizing->least, error))
        return false;
    if (*share <= sizing->least || ordinary->first_seconds < LONG_RUN_SECONDS)
        g_clear_pointer(&sample->job, job_unref);
    *share = MAX(*share, sizing->least);
    return ordinary->end == SCREENING_TIMED ||
           lab_fail(error, "--max-time leaves no time for one run of %s; raise it",
                    full->job->title);
}

static struct search_shortened part_in(const struct job *job, const struct inputs *inputs)
{
    if (inputs->trace)
        return (struct search_shortened){.operations = job->work,
                                         .all_operations = inputs->trace->timed};
    return (struct search_shortened){job->entries, entries_of(inputs), job->work,
                                     MAX(inputs->operations, job->work)};
}

bool pick_size_jobs(struct pick *pick, const struct workload *workload, const struct inputs *inputs,
                    GError **error)
{
    const struct sizing sizing = {pick, workload, inputs, sample_share(inputs)};

    /* --max-memory is a condition on the winner, which those two need not meet. */
    const uint64_t max_memory = pick->method.max_memory;
    pick->method.max_memory = 0;
    progress_show(&pick->workspace->progress, "pick: sizing the job");
    double share;
    const bool fitted = fit(&sizing, &share, error);
    pick->method.max_memory = max_memory;

    if (fitted && share < 1)
        pick->part = part_in(pick->jobs[SCALE_FULL].job, inputs);
    return fitted;
}
