/* The registry of workloads, and the steps that are the same for all. */
#include "workloads/workload.h"

#include "workloads/job_file.h"

const struct workload *const workloads[] = {
    &hash_workload,  &latency_workload, &table_workload,  &pipeline_workload,
    &batch_workload, &life_workload,    &replay_workload, NULL,
};

const struct workload *workload_named(const char *name)
{
    for (const struct workload *const *workload = workloads; *workload; workload++)
        if (g_str_equal((*workload)->name, name))
            return *workload;
    return NULL;
}

struct job *job_new(const struct workload *workload, const struct inputs *inputs, GError **error)
{
    struct job *job = workload->prepare(inputs, error);
    if (!job)
        return NULL;
    job->workload = workload;
    job->fingerprint = inputs_fingerprint(inputs, workload->needs);
    g_ref_count_init(&job->references);
    job->file = job_file_new(workload, inputs);
    job->texts = inputs->keys && inputs->keys->texts ? text_store_ref(inputs->keys->texts) : NULL;
    return job;
}

struct job *job_ref(struct job *job)
{
    g_ref_count_inc(&job->references);
    return job;
}

void job_unref(struct job *job)
{
    if (!g_ref_count_dec(&job->references))
        return;
    if (job->workload->clear)
        job->workload->clear(job);
    g_clear_pointer(&job->texts, text_store_unref);
    job_file_free(job->file);
    g_free(job->title);
    g_free(job);
}

struct program job_program(const struct job *job)
{
    return (struct program){job->workload->emit, job};
}

bool attempt_start(struct attempt *attempt, GError **error)
{
    const struct workload *workload = attempt->job->workload;
    attempt->from = 0;
    attempt->until = attempt->job->work;
    return !workload->start || workload->start(attempt, error);
}

bool attempt_start_or_rewind(struct attempt *attempt, GError **error)
{
    return attempt->state ? attempt->job->workload->rewind(attempt, error)
                          : attempt_start(attempt, error);
}

void attempt_conclude(struct attempt *attempt)
{
    if (attempt->job->workload->conclude)
        attempt->job->workload->conclude(attempt);
}

void attempt_stop(struct attempt *attempt)
{
    if (attempt->state)
        attempt->job->workload->stop(attempt);
    attempt->state = NULL;
}
