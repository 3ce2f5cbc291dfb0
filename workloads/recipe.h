/*
 * A job's workload and inputs, kept so that another process of this same program can make the job
 * again. Nothing is read a second time, so inputs that came through a pipe serve as well as any.
 */
#pragma once

#include "workloads/workload.h"

/* Shares the inputs' memory. */
struct recipe *recipe_new(const struct workload *workload, const struct inputs *inputs);
void recipe_free(struct recipe *recipe);

bool recipe_save(const struct recipe *recipe, const char *path, GError **error);
struct job *recipe_load_job(const char *path, GError **error);
