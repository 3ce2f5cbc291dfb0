/* The right digests, worked out on the side. They are never waited for if no variant runs. */
#include "lab/measure/comparison.h"

#include "jit/hashes/hash.h"

/* Shared with the child. */
struct reference {
    struct server server;
    const GPtrArray *subjects;
    size_t bytes;
    uint64_t digests[];
};

bool follows_user_hash(const struct variant_subject *subject)
{
    return subject->variant.hash->file && subject->job->workload->only_hashes;
}

static bool expect_all(void *context, GError **error)
{
    struct reference *reference = context;
    for (guint i = 0; i < reference->subjects->len; i++) {
        const struct variant_subject *subject = reference->subjects->pdata[i];
        if (!follows_user_hash(subject) &&
            !subject->job->workload->expect(subject->job, &subject->variant, &reference->digests[i],
                                            error))
            return false;
    }
    return true;
}

bool reference_start(struct comparison *comparison, GError **error)
{
    const size_t bytes = sizeof(struct reference) + comparison->subjects->len * sizeof(uint64_t);
    struct reference *reference = comparison->reference = child_shared_new(bytes);
    *reference = (struct reference){
        {.child = {.work = expect_all, .context = reference}}, comparison->subjects, bytes};
    if (!server_start(&reference->server, error))
        return false;
    server_request(&reference->server);
    return true;
}

bool reference_digest(struct comparison *comparison, struct variant_subject *subject,
                      GError **error)
{
    struct reference *reference = comparison->reference;
    if (reference->server.pid && !server_await(&reference->server, error))
        return false;
    server_stop(&reference->server);
    guint index;
    g_ptr_array_find(comparison->subjects, subject, &index);
    subject->subject.digest = reference->digests[index];
    return true;
}

void reference_stop(struct comparison *comparison)
{
    struct reference *reference = g_steal_pointer(&comparison->reference);
    if (!reference)
        return;
    server_stop(&reference->server);
    child_shared_free(reference, reference->bytes);
}
