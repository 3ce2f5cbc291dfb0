/* How far the search of `lab pick` got. final.h has what it found. */
#pragma once

#include "reports/finding.h"

/* Counts of variants. `on_sample` and `too_large` are among those tried. */
struct search_coverage {
    uint32_t tried, on_sample, too_large, ruled_out, missed;
};
extern const struct finding_kind search_coverage;

/* Values that no tried variant has. */
struct search_never_tried {
    const char *flag;
    const GPtrArray *values;
};
extern const struct finding_kind search_never_tried;

/* There was time for only a part of the job. A trace has no count of keys. */
struct search_shortened {
    uint64_t keys, all_keys, operations, all_operations;
};
extern const struct finding_kind search_shortened;

struct search_dropped_user_code {
    const char *variant;
};
extern const struct finding_kind search_dropped_user_code;

/* A lean variant for which the final had no time. */
struct search_missed_saving {
    const char *variant;
    double bytes;
};
extern const struct finding_kind search_missed_saving;

struct search_skipped_nearby_keys {
    const struct result *result;
};
extern const struct finding_kind search_skipped_nearby_keys;

struct search_winner_not_exported {
    const struct result *winner, *exported; /* the second may be NULL */
};
extern const struct finding_kind search_winner_not_exported;

extern const struct finding_kind search_has_no_winner;
