/* A whole program as a subject of the timer. */
#pragma once

#include "lab/programs/program.h"

#define PROGRAM_THRESHOLD 5 /* in percent; a macro, since the help quotes it */

struct program_subject {
    struct subject subject;
    struct user_program program;
    GPtrArray *transcripts; /* of its runs before the timing */
};

/* Adds the trial in which programs are compared. */
struct trial *program_trial_new(struct experiment *experiment, const char *title);
/* Takes over the program. `result` may be NULL for one that is never timed in rounds. */
struct program_subject *program_subject_new(struct user_program program, struct result *result);
void program_subject_free(struct program_subject *subject);
typedef struct program_subject ProgramSubject;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ProgramSubject, program_subject_free)

/* Runs it so many times, keeps the transcripts, and sets `run_ns` and `attempt_ns` to the least. */
bool program_try(struct program_subject *subject, uint32_t runs, const char *const *settings,
                 GError **error);
/*
 * Holds each of its transcripts against the baseline's. Where they differ, the baseline runs again
 * first: its earlier runs may have agreed by chance, as on a time in whole seconds.
 */
struct likeness program_compare(const struct program_subject *subject,
                                struct program_subject *baseline);

/* Times subjects that have been tried, against the first. */
bool programs_time(const GPtrArray *subjects, struct method method, struct workspace *workspace,
                   GError **error);
