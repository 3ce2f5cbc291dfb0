/* Makes the job as large as the time allows, judging by an ordinary variant's runs. */
#include <inttypes.h>

#include "jit/hashes/hash.h"
#include "lab/pick/pick.h"
#include "reports/findings/findings.h"

enum { SAMPLE_ENTRIES = 1 << 17, SAMPLE_OPERATIONS = 1 << 18, LEAST_RUNS = 2, MOST_RUNS = 9 };
/* The final must be able to hold so many finalists in this share of the time. */
static const double FINALISTS = 2, FINAL_SHARE = 0.6;
/* A job that must be cut is cut further, to make room for a third finalist. */
static const double CUT_TO = 0.6;
static const double SCREENING_SECONDS = 0.03, LEAST_TIME_LIMIT = 2;
/* A sample pays once a run costs more than a build does. */
static const double SAMPLE_ABOVE_SECONDS = 0.15;

struct sizing {
    struct pick *pick;
    const struct workload *workload;
    const struct inputs *inputs;
    struct candidate *ordinary;
    double least; /* the share of the whole that the sample is */
};

struct variant ordinary_variant(const struct variant *like)
{
    struct variant variant = variant_default();
    variant.hash = &xxh3_hash;
    variant.key_type = like->key_type;
    variant.value_size = like->value_size;
    return variant;
}

static uint64_t entries_of(const struct inputs *inputs)
{
    return inputs->size ? inputs->size : inputs->keys->array->len;
}

static uint64_t scaled(uint64_t whole, uint64_t least, double share)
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

static struct job *scaled_job(const struct sizing *sizing, double share, GError **error)
{
    struct inputs inputs = *sizing->inputs;
    g_autoptr(Trace) prefix = NULL;
    if (inputs.trace) {
        prefix = trace_prefix(inputs.trace, scaled(inputs.trace->timed, SAMPLE_OPERATIONS, share));
        inputs.trace = prefix;
    } else {
        inputs.size = scaled(entries_of(&inputs), SAMPLE_ENTRIES, share);
        /* Not the kernel's default, which grows with the table: here the time goes to the keys. */
        inputs.operations = inputs.operations ? scaled(inputs.operations, SAMPLE_OPERATIONS, share)
                                              : SAMPLE_OPERATIONS;
    }
    return job_new(sizing->workload, &inputs, error);
}

/* Gives the track a job of this share of the whole, and times the ordinary variant on it. */
static bool try_share(const struct sizing *sizing, enum scale scale, double share, GError **error)
{
    struct pick *pick = sizing->pick;
    struct track *track = &pick->tracks[scale];
    struct screening *screening = &sizing->ordinary->screenings[scale];
    g_clear_pointer(&track->job, job_free);
    *track = (struct track){.job = scaled_job(sizing, share, error), .runs = LEAST_RUNS};
    *screening = (struct screening){0};
    if (!track->job)
        return false;
    screen_compile(pick, &sizing->ordinary, 1, track->job);
    const double seconds = MAX((pick->deadline - pick_clock()) / 6, LEAST_TIME_LIMIT);
    if (!screen_run(pick, sizing->ordinary, scale, seconds, error))
        return false;
    if (screening->outcome == OUTCOME_FAILED || screening->outcome == OUTCOME_TOO_LARGE)
        return lab_fail(error, "cannot run %s: %s", track->job->title, sizing->ordinary->problem);
    track->best = (struct screening){0};
    if (screening->outcome == OUTCOME_TIMED)
        track->runs =
            (uint32_t)CLAMP(SCREENING_SECONDS / screening->again_seconds, LEAST_RUNS, MOST_RUNS);
    pick->reference = *screening;
    return true;
}

/* How many times as large the reference's job could be. */
static double headroom(const struct pick *pick)
{
    if (pick->reference.outcome != OUTCOME_TIMED)
        return 0.125;
    const double allowed = FINAL_SHARE * (pick->deadline - pick_clock()) / FINALISTS;
    const double fixed = pick_final_seconds(pick, &(struct screening){0}, LEAST_FINAL_ROUNDS);
    const double needed = pick_final_seconds(pick, &pick->reference, LEAST_FINAL_ROUNDS);
    return (allowed - fixed) / MAX(needed - fixed, 1e-6);
}

/* A table that is rewound between runs costs far less than the sample, which is refilled, hints. */
static double first_guess(const struct sizing *sizing)
{
    const struct pick *pick = sizing->pick;
    const double hope = sizing->inputs->trace || sizing->inputs->operations ? 1 : 16;
    const double share = sizing->least * headroom(pick) * hope;
    return share >= 1 ? 1 : CUT_TO * share;
}

static bool fit(const struct sizing *sizing, double *share, GError **error)
{
    struct pick *pick = sizing->pick;
    if (!try_share(sizing, SCALE_SAMPLE, sizing->least, error))
        return false;
    const struct screening of_sample = pick->reference;
    *share = first_guess(sizing);
    while (*share > sizing->least) {
        if (!try_share(sizing, SCALE_FULL, *share, error))
            return false;
        if (headroom(pick) >= 1) {
            if (pick->reference.first_seconds < SAMPLE_ABOVE_SECONDS)
                g_clear_pointer(&pick->tracks[SCALE_SAMPLE].job, job_free);
            return true;
        }
        *share *= CUT_TO * headroom(pick);
    }
    *share = sizing->least;
    pick->reference = of_sample;
    g_clear_pointer(&pick->tracks[SCALE_FULL].job, job_free);
    pick->tracks[SCALE_FULL] = pick->tracks[SCALE_SAMPLE];
    pick->tracks[SCALE_SAMPLE].job = NULL;
    return of_sample.outcome == OUTCOME_TIMED ||
           lab_fail(error, "--max-time leaves no time for one run of %s; raise it",
                    pick->tracks[SCALE_FULL].job->title);
}

static void note_shortening(const struct sizing *sizing)
{
    const struct inputs *inputs = sizing->inputs;
    const struct job *job = sizing->pick->tracks[SCALE_FULL].job;
    g_autoptr(GString) part = g_string_new(NULL);
    if (!inputs->trace && job->entries < entries_of(inputs))
        g_string_printf(part, "the first %" PRIu64 " of the %" PRIu64 " keys", job->entries,
                        entries_of(inputs));
    const uint64_t operations = inputs->trace ? inputs->trace->timed : inputs->operations;
    if (job->work < operations)
        g_string_append_printf(part, "%sthe first %" PRIu64 " of the %" PRIu64 " operations",
                               part->len ? " and " : "", job->work, operations);
    finding_add_sentence(sizing->pick->experiment,
                         "There was time for only %s. The whole may have another winner; raise "
                         "--max-time to use more.",
                         part->str);
}

bool pick_size_jobs(struct pick *pick, const struct workload *workload, const struct inputs *inputs,
                    GError **error)
{
    struct candidate *ordinary = g_new0(struct candidate, 1);
    const struct candidate *any = pick->space.candidates->pdata[0];
    ordinary->variant = ordinary_variant(&any->variant);
    const struct sizing sizing = {pick, workload, inputs, ordinary, sample_share(inputs)};

    /* --max-memory is a condition on the winner, which the ordinary variant need not meet. */
    const uint64_t max_memory = pick->method.max_memory;
    pick->method.max_memory = 0;
    progress_show(&pick->workspace->progress, "pick: sizing the job");
    double share;
    const bool fitted = fit(&sizing, &share, error);
    pick->method.max_memory = max_memory;
    candidate_free(ordinary);
    if (fitted && share < 1)
        note_shortening(&sizing);
    return fitted;
}
