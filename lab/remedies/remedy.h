/*
 * A remedy is one way to make a program faster. It proposes itself for the sites that it could
 * help, and drafts the change that tries it there. lab/tune decides what is built, and what is
 * advised.
 */
#pragma once

#include "lab/prediction/prediction.h"
#include "lab/programs/change.h"

/* A recorded site that takes enough of the time to matter. */
struct busy_map {
    struct recorded_site recorded;
    const struct trial *replay; /* on its own library, and on the remedies' tables */
};

/* What lab has learned of the program before it changes anything. */
struct survey {
    GPtrArray *maps; /* struct busy_map, the costliest first */
};

/* One remedy at one site. It points into the survey. */
struct proposal {
    const char *site; /* its name */
    double share;
    struct prediction prediction;
    const void *subject; /* the remedy's own, such as a struct busy_map */
};

/* A change in the making. */
struct draft {
    const GPtrArray *proposals;
    const char *folder; /* new and empty */
    const char *proofs; /* a folder that is there for the first runs, and not for the build */
    bool is_for_check;  /* under AddressSanitizer, and never timed */
    uint32_t way;       /* counts the builds that have failed before */

    const char *headers;
    GStrvBuilder *flags, *libraries;
};

struct remedy {
    const char *name, *summary;
    const char *table; /* optional: the one that stands for it in a replay */
    uint32_t ways;     /* in which it can be drafted */

    /* Adds a struct proposal for each site, the costliest first. An error says what it lacks. */
    bool (*propose)(const struct remedy *remedy, const struct survey *survey, GPtrArray *proposals,
                    GError **error);
    bool (*draft)(const struct remedy *remedy, struct draft *draft, GError **error);
    /* After a run: fails if the change did not reach the program that ran. */
    bool (*confirm)(const struct draft *draft, GError **error);
    /* Optional: whether references can go stale, which only a checking build shows. */
    bool (*moves_entries)(const struct remedy *remedy);
    /* Optional: tells the user how to make the change by hand. */
    void (*instruct)(const struct remedy *remedy, const struct proposal *proposal,
                     struct findings *findings);
};

extern const struct remedy *const remedies[]; /* ends with NULL */
extern const struct remedy boost_remedy, abseil_remedy, boost_node_remedy;
