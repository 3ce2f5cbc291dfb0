/* The registry of studies. */
#include "lab/studies/study.h"

const struct study *const studies[] = {NULL};

const struct study *study_named(const char *name)
{
    for (const struct study *const *study = studies; *study; study++)
        if (g_strcmp0((*study)->name, name) == 0)
            return *study;
    return NULL;
}

void study_conclude(struct experiment *experiment)
{
    const struct study *study = study_named(experiment->study);
    if (!study)
        return;
    g_ptr_array_set_size(experiment->findings, 0);
    study->conclude(experiment);
}
