#include "reports/rows.h"

GArray *run_rows(const struct run *run)
{
    GArray *rows = g_array_new(false, false, sizeof(struct row));
    EACH (const struct experiment, experiment, run->experiments) {
        EACH (const struct trial, trial, experiment->trials)
            for (guint k = 0; k < trial->results->len; k++)
                g_array_append_vals(rows,
                                    &(struct row){experiment, trial, trial->results->pdata[k]}, 1);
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
    EACH (struct experiment, experiment, run->experiments)
        if (g_strcmp0(experiment->study, study) == 0)
            return experiment;
    return NULL;
}

struct trial *trial_named(const struct experiment *experiment, const char *name)
{
    EACH (struct trial, trial, experiment->trials)
        if (g_str_equal(trial->name, name))
            return trial;
    return NULL;
}

const struct trial *trial_twin(const struct run *run, const struct row *row)
{
    const struct experiment *experiment = experiment_named(run, row->experiment->study);
    return experiment ? trial_named(experiment, row->trial->name) : NULL;
}

static bool all_have(const struct trial *trial, const struct pair *axis)
{
    for (guint i = 1; i < trial->results->len; i++) {
        const struct result *other = trial->results->pdata[i];
        if (g_strcmp0(pairs_value(other->axes, axis->name), axis->value) != 0)
            return false;
    }
    return true;
}

char *trial_common_axes(const struct trial *trial, const char *last)
{
    const GPtrArray *axes = trial_baseline(trial)->axes;
    GString *common = g_string_new(NULL);
    for (guint i = 0; i < axes->len; i++) {
        const struct pair *axis = axes->pdata[i];
        if (!all_have(trial, axis))
            continue;
        g_string_append_printf(common, " %s=%s", axis->name, axis->value);
        if (g_strcmp0(axis->name, last) == 0)
            break;
    }
    return g_string_free(common, false);
}
