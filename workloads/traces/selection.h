/* Which of a file's sites a replay plays, and where their maps lie among the replay's. */
#pragma once

#include "workloads/traces/decoder.h"

struct selection {
    const struct trace_part *part;
    GArray *places; /* struct place, in the order of the file's sites */
    uint32_t maps;  /* that the sites have taken so far */
    bool is_found[TRACE_MAX_CHOICES];
    /* Both are NULL for numbered maps. */
    struct trace_site *site;
    char *subject;
    double program_ns;
};

/*
 * Reads as far as it takes to know the sites, and leaves the decoder before the first operation.
 * Numbered maps that are not chosen by rank are chosen as they come, so they can come from a pipe.
 */
bool selection_make(struct selection *selection, const struct trace_part *part,
                    struct decoder *decoder, GError **error);
/* False if the site is not played. If it is, its maps are numbered from `first_map`. */
bool selection_place(struct selection *selection, const struct trace_site *site,
                     uint32_t *first_map);
/* Once the file has been read: fails for a name that no site had. */
bool selection_check_names(const struct selection *selection, const char *file, GError **error);
void selection_clear(struct selection *selection);
