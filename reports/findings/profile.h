/* What a profile shows, and what limits it. */
#pragma once

#include "reports/finding.h"
#include "reports/profile.h"

/* The text report lists the hotspots of that kind beneath it. */
struct profile_share {
    enum hotspot_kind of;
    double share;
    bool is_rest;  /* some other kind was named before */
    bool is_least; /* much of the program has no lines, and more maps may be inlined there */
};

struct profile_sampled {
    uint64_t samples;
    uint32_t runs;
    double cpu_ns;
};

/* A program or library that takes this share, and has no lines. */
struct profile_lacks_lines {
    const char *module;
    double share;
    bool is_stripped, is_installed, is_built;
};

struct profile_of_script {
    const char *script;
};

extern const struct finding_kind profile_share, profile_has_no_target, profile_shows_no_target,
    profile_sampled, profile_lacks_lines, profile_of_script;

/* From this share on, code without lines is worth a word. */
#define NOTED_LINELESS_SHARE 0.1

/* Whether so much of it has no lines that its share for maps may be far too small. */
bool profile_may_hide_maps(const struct profile *profile);
void profile_add_findings(const struct profile *profile, struct experiment *experiment);
