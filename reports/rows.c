#include "reports/rows.h"

GArray *run_rows(const struct run *run)
{
    GArray *rows = g_array_new(false, false, sizeof(struct row));
    for (guint i = 0; i < run->experiments->len; i++) {
        const struct experiment *experiment = run->experiments->pdata[i];
        for (guint j = 0; j < experiment->trials->len; j++) {
            const struct trial *trial = experiment->trials->pdata[j];
            for (guint k = 0; k < trial->results->len; k++)
                g_array_append_vals(rows,
                                    &(struct row){experiment, trial, trial->results->pdata[k]}, 1);
        }
    }
    return rows;
}

char *row_place(const struct row *row)
{
    const char *study = row->experiment->study;
    return study ? g_strjoin("/", study, row->trial->name, NULL) : g_strdup(row->trial->name);
}

struct experiment *experiment_named(const struct run *run, const char *study)
{
    for (guint i = 0; i < run->experiments->len; i++) {
        struct experiment *experiment = run->experiments->pdata[i];
        if (g_strcmp0(experiment->study, study) == 0)
            return experiment;
    }
    return NULL;
}

struct trial *trial_named(const struct experiment *experiment, const char *name)
{
    for (guint i = 0; i < experiment->trials->len; i++) {
        struct trial *trial = experiment->trials->pdata[i];
        if (g_str_equal(trial->name, name))
            return trial;
    }
    return NULL;
}
