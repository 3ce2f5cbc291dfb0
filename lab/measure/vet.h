/* The checks that a user's hash or table must pass before any workload runs on it. */
#pragma once

#include "workloads/workload.h"

struct vetting {
    struct build build;
    bool hides_memory; /* the table allocates where the ledger cannot see it */
};

/*
 * False, with the cause, if the variant's own code does not compile, crashes, hangs or answers
 * wrongly; true at once if it has none. Clear the result even after a failure.
 */
bool vet(struct vetting *vetting, const struct variant *variant, const struct job *job,
         const char *scratch, GError **error);
void vetting_clear(struct vetting *vetting);
typedef struct vetting Vetting;
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Vetting, vetting_clear)

/* The job's right digest under a user's hash, which this runs: call it only in a child. */
bool vetting_expect(const struct vetting *vetting, struct job *job, uint64_t *digest,
                    GError **error);
