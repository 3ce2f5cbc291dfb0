/*
 * A search for the best variant, within a time limit. Cheap single builds rank the candidates, and
 * the real method then judges the few best on fresh rounds. docs/pick.md gives the reasons.
 */
#pragma once

#include "lab/error.h"
#include "lab/experiment/matrix.h"
#include "lab/experiment/plan.h"

enum outcome {
    OUTCOME_UNTRIED,
    OUTCOME_TIMED,
    OUTCOME_TOO_SLOW, /* stopped, once it had clearly lost */
    OUTCOME_TOO_LARGE,
    OUTCOME_FAILED,
};

/* What a few runs of one build showed. It is good for ranking, and is never reported. */
struct screening {
    enum outcome outcome;
    double ns;                           /* the CPU time of the fastest run */
    double bytes;                        /* at the peak */
    double first_seconds, again_seconds; /* on the wall: the first attempt, and a later one */
    double cpu_seconds;                  /* of all that */
};

/* A search on a large job also uses a small sample of it. */
enum scale { SCALE_SAMPLE, SCALE_FULL, SCALES };

struct candidate {
    struct variant variant;
    uint32_t pair, shape;
    struct build build;
    bool hides_memory; /* its table is a user's, and allocates out of the account's sight */
    struct screening screenings[SCALES];
    char *problem; /* why it failed or was too large */
};

/* A shape is a table at a load factor. */
struct space {
    GPtrArray *candidates; /* the possible ones, by pair and then shape, the likeliest first */
    uint32_t pairs, shapes;
};

enum { SEARCHED_AXES = 4 };
/* The hash and the index, then the table and the load. */
const struct axis *searched_axis(size_t index);

/* Axes that the user gives restrict it. Clear it even after a failure. */
bool space_make(struct space *space, const struct matrix *given, GError **error);
void space_clear(struct space *space);
void candidate_free(struct candidate *candidate);

/* NULL if it has a user's code. Built-in names and numbers need no quoting in a shell. */
char *candidate_export_command(const struct candidate *candidate, const struct matrix *given);

enum { MAX_FINALISTS = 5, LEAST_FINAL_ROUNDS = 10 };

/* A job, and how candidates are screened on it. */
struct track {
    struct job *job;
    uint32_t runs;         /* of each candidate */
    struct screening best; /* untried until a candidate has been timed */
};

struct pick {
    const struct request *request;
    struct workspace *workspace;
    struct experiment *experiment;
    struct method method;
    double deadline; /* on pick_clock */
    struct space space;
    struct track tracks[SCALES]; /* the sample has no job when the full one is cheap */
    struct screening reference;  /* of an ordinary variant, on the full job */
    double compile_seconds;      /* on the wall, for each build of a batch */
    uint32_t ruled_out;          /* untried, since their parts had clearly lost */
};

static inline double pick_clock(void)
{
    return (double)g_get_monotonic_time() / G_USEC_PER_SEC;
}

/* The steps, in order. The first makes the jobs, as large as the time allows. */
bool pick_size_jobs(struct pick *pick, const struct workload *workload, const struct inputs *inputs,
                    GError **error);
void pick_check_user_code(struct pick *pick);
bool pick_search(struct pick *pick, GError **error);
/* Adds the final to the experiment as a trial. Its results begin with the finalists, in order. */
bool pick_run_final(struct pick *pick, GPtrArray *finalists, GError **error);
void pick_advise(const struct pick *pick, const GPtrArray *finalists);

/* One that does well on any keys, for entries like those of another. */
struct variant ordinary_variant(const struct variant *like);

/* Compiles those that have no build yet. */
void screen_compile(struct pick *pick, struct candidate *const *candidates, size_t count,
                    const struct job *job);
/* Checks and times a compiled candidate. It stays untried if `seconds` run out. */
bool screen_run(struct pick *pick, struct candidate *candidate, enum scale scale, double seconds,
                GError **error);

/* Those that were timed on the full job, the fastest first, less any twin of a faster one. */
GPtrArray *pick_ranking(const struct pick *pick);
/* The fastest of those that need least memory; NULL unless that is clearly less than the first. */
struct candidate *pick_leanest(const GPtrArray *ranking);
/* The wall time that one finalist with this screening is expected to take. */
double pick_final_seconds(const struct pick *pick, const struct screening *screening,
                          uint64_t rounds);
