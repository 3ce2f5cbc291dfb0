/*
 * A job's workload and inputs, kept so that another process of this same program can make the job
 * again. Nothing is read a second time, so inputs that came through a pipe serve as well as any.
 */
#pragma once

#include "workloads/workload.h"

/* Shares the inputs' memory. */
struct job_file *job_file_new(const struct workload *workload, const struct inputs *inputs);
void job_file_free(struct job_file *job_file);

bool job_file_save(const struct job_file *job_file, const char *path, GError **error);
struct job *job_file_load_job(const char *path, GError **error);
