/* A whole program as a subject of the timer. */
#pragma once

#include "lab/programs/project.h"

#define PROGRAM_THRESHOLD 5 /* in percent */

/* What a run put out: on standard output, and in the files of its copy. */
enum output_part { PART_PRINTED, PART_FILES, OUTPUT_PARTS };

struct program_subject {
    struct subject subject;
    const struct project *project;
    char **argv;
    char *copy;                    /* NULL to run in the user's folder */
    double time_limit;             /* of one run, in seconds */
    const char *sanitizer_options; /* NULL for the user's own */
    const char *remedy;            /* for a run that fails; NULL where that is a swap's fault */

    uint64_t output[OUTPUT_PARTS]; /* digests, of its first run */
    bool varies[OUTPUT_PARTS];     /* its second run gave another */
};

/* Adds the trial in which programs are compared. */
struct trial *program_trial_new(struct experiment *experiment, const char *title);
/* Takes over `copy`. `result` may be NULL for one that is never timed in rounds. */
struct program_subject *program_subject_new(const struct project *project, char **argv, char *copy,
                                            struct result *result);
void program_subject_free(struct program_subject *subject);
typedef struct program_subject ProgramSubject;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ProgramSubject, program_subject_free)

/* Runs it so many times, at least once. Sets its output, and `run_ns` to the median CPU time. */
bool program_try(struct program_subject *subject, uint32_t runs, GError **error);
bool program_output_varies(const struct program_subject *subject);
/* Whether it differs in a part in which the baseline agrees with itself. */
bool program_output_differs(const struct program_subject *subject,
                            const struct program_subject *baseline);

/* Times subjects that have been tried, against the first. */
bool programs_time(const GPtrArray *subjects, struct method method, struct workspace *workspace,
                   GError **error);
