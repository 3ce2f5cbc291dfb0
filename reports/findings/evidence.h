/* The ways in which a candidate's measurements, other than its time, differ from its baseline's. */
#pragma once

#include "reports/results.h"

/* An inlined hash stands this many times in the loop of a kernel that only hashes. */
enum { INLINED_HASH_COPIES = 4 };

struct result_pair {
    const struct result *baseline, *candidate; /* both NULL where there is none */
};

struct evidence {
    char text[160]; /* completes "faster with ..." */
    bool helps;     /* the candidate should be the faster for it */
    double weight;  /* the logarithm of the factor that it could account for; INFINITY if unknown */
    bool is_of_hashing;
};

/* A GArray of struct evidence. `hashing` holds the same two variants in the hash kernel. */
GArray *evidence_find(const struct trial *trial, struct result_pair pair,
                      struct result_pair hashing);
