/* What timing whole programs can find. */
#pragma once

#include "reports/finding.h"

/* The parts of a program's output are these two, and its files by their names. */
#define PART_OUTPUT "standard output"
#define PART_ERRORS "standard error"

/* The headline for one candidate. It leaves out nothing that would change what a user does. */
struct program_outcome {
    const struct result *result;
    const char *differing; /* the part of its output that is not the baseline's, or NULL */
};
extern const struct finding_kind program_outcome;

/* A note. The part is a stream or a file. */
struct output_varies {
    const char *part;
};
extern const struct finding_kind output_varies;

/* Its peak memory over the baseline's. */
double result_memory_ratio(const struct result *result);

/* For other wordings. "1.4x faster", or the outcome on each clock where they disagree. */
char *speed_in_words(const struct result *result);
/* ", in 67% more memory (9.1 MB against 5.5 MB)", or nothing for a small difference. */
char *memory_in_words(const struct result *result);
/* "standard output", or "the file out.txt" */
char *part_in_words(const char *part);
