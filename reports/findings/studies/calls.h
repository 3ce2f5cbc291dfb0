/* The findings of the studies `inlining`, `equality` and `fusion`. */
#pragma once

#include "reports/findings/studies/study.h"

enum studied_call {
    STUDIED_ALL,
    STUDIED_HASH,
    STUDIED_EQUALITY,
    STUDIED_OPERATIONS,
    STUDIED_CALLS
};
/* "all", "hash" and so on, as the study's variants begin. */
extern const char *const studied_call_names[STUDIED_CALLS];

struct inlining_call {
    enum studied_call call;
    const struct result *kernel, *life;
};
extern const struct finding_kind inlining_call;

struct inlining_direct_call {
    enum studied_call call;
    const struct result *life;
};
extern const struct finding_kind inlining_direct_call;

/* The product of the three calls' ratios, and the ratio that they have together. */
struct inlining_product {
    double apart, together;
};
extern const struct finding_kind inlining_product;

/* Generated equality against memcmp, by the size of the key. */
struct equality_in_kernel {
    const struct result *bytes_8, *bytes_16, *bytes_64, *bytes_256;
};
extern const struct finding_kind equality_in_kernel;

struct equality_in_life {
    const struct result *bytes_8, *bytes_16, *kernel_8, *kernel_16;
};
extern const struct finding_kind equality_in_life;

/* Of stages in a kernel, and of lookups in Life. */
struct fusion_gain {
    const struct result *separate, *fused;
};
extern const struct finding_kind fusion_gain;
