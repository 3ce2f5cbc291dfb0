/* The checks that a user's hash or table must pass before any workload runs on it. */
#pragma once

#include "workloads/workload.h"

struct user_check {
    struct build build;
    bool hides_memory; /* the table allocates where the account cannot see it */
};

/*
 * False, with the cause, if the variant's own code does not compile, crashes, hangs or answers
 * wrongly; true at once if it has none. Clear the result even after a failure.
 */
bool check_user_code(struct user_check *check, const struct variant *variant, const struct job *job,
                     const char *scratch, GError **error);
void user_check_clear(struct user_check *check);
typedef struct user_check UserCheck;
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(UserCheck, user_check_clear)

/* The job's right digest under a user's hash, which this runs: call it only in a child. */
bool user_check_expect(const struct user_check *check, struct job *job, uint64_t *digest,
                       GError **error);
