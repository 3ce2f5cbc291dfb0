/* How the finalists of a search stand to each other. ranking.c decides which apply. */
#pragma once

#include "reports/finding.h"

struct final_winner {
    const struct result *result;
    bool is_confirmed; /* false if the final had too few rounds for a verdict */
};
extern const struct finding_kind final_winner;

/* The winner does not collapse on nearby keys. */
struct final_holds {
    const struct result *result;
};
extern const struct finding_kind final_holds;

/* In each of the others, `ratio` is the time of `result` over that of the other result. */

/* The best of lab's own tables, against the user's. */
struct final_switch {
    const struct result *result, *against;
    struct ratio ratio;
};
extern const struct finding_kind final_switch;

struct final_beaten {
    const struct result *result, *winner;
    struct ratio ratio;
};
extern const struct finding_kind final_beaten;

struct final_tie {
    const struct result *result, *winner;
    struct ratio ratio;
};
extern const struct finding_kind final_tie;

/* `result` may be the winner itself. */
struct final_fragile {
    const struct result *result, *winner;
    struct ratio ratio;
};
extern const struct finding_kind final_fragile;

struct final_leanest {
    const struct result *result, *winner;
    struct ratio ratio;
};
extern const struct finding_kind final_leanest;
