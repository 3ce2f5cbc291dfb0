#include "reports/saved/saved.h"

#include <jansson.h>
#include <math.h>

#include "reports/finding.h"
#include "reports/rows.h"
#include "reports/saved/profile.h"

/* Beyond anything that a run writes. Formats look names up in these lists one by one. */
enum { MAX_LIST = 1024, MAX_ROUNDS = 10000 };

static bool unpack(json_t *object, GError **error, const char *format, ...)
{
    json_error_t problem;
    va_list arguments;
    va_start(arguments, format);
    const int outcome = json_vunpack_ex(object, &problem, 0, format, arguments);
    va_end(arguments);
    return outcome == 0 || report_fail(error, "%s", problem.text);
}

static bool check_size(const char *what, size_t size, size_t most, GError **error)
{
    return size <= most || report_fail(error, "more than %zu %s, which is the limit", most, what);
}

/* A list that is absent is empty. */
static bool check_list(json_t *list, const char *name, GError **error)
{
    return !list || json_is_array(list) || report_fail(error, "'%s' is not a list", name);
}

static bool read_texts(json_t *object, const char *name, GPtrArray *texts, GError **error)
{
    json_t *list = json_object_get(object, name), *text;
    size_t i;
    json_array_foreach (list, i, text) {
        if (!json_is_string(text))
            return report_fail(error, "'%s' holds something other than text", name);
        sentences_add(texts, "%s", json_string_value(text));
    }
    return check_list(list, name, error);
}

/* Releases up to 0.2.0 saved no records. */
static void restore_sentence(struct findings *findings, const char *sentence)
{
    if (g_str_has_prefix(sentence, "lab export "))
        finding_restore(findings, command_to_run.name, json_pack("{ss}", "command", sentence),
                        sentence);
    else
        finding_restore(findings, KIND_OF_BARE_SENTENCE, json_object(), sentence);
}

static bool restore_record(struct findings *findings, json_t *record, const char *sentence,
                           GError **error)
{
    const char *kind;
    int is_detail = false;
    if (!unpack(record, error, "{ss s?b}", "kind", &kind, "detail", &is_detail))
        return false;
    json_t *fields = json_copy(record);
    json_object_del(fields, "kind");
    json_object_del(fields, "detail");
    finding_restore(findings, kind, fields, sentence)->is_detail = is_detail;
    return true;
}

static bool read_findings(json_t *object, const char *name, const char *name_of_records,
                          struct findings *findings, GError **error)
{
    g_autoptr(GPtrArray) sentences = texts_new();
    json_t *records = json_object_get(object, name_of_records);
    if (!read_texts(object, name, sentences, error) || !check_list(records, name_of_records, error))
        return false;
    if (records && json_array_size(records) != sentences->len)
        return report_fail(error, "'%s' does not have one record for each of the '%s'",
                           name_of_records, name);
    for (guint i = 0; i < sentences->len; i++) {
        if (!records) {
            restore_sentence(findings, sentences->pdata[i]);
        } else if (!restore_record(findings, json_array_get(records, i), sentences->pdata[i],
                                   error)) {
            g_prefix_error(error, "%s[%u]: ", name_of_records, i);
            return false;
        }
    }
    return true;
}

/* Releases up to 0.2.0 saved the explanation as the last note. */
static void take_why_from_notes(struct result *result)
{
    static const char PREFIX[] = "Why: ";
    GPtrArray *notes = result->notes->items;
    const struct finding *last = notes->len > 0 ? notes->pdata[notes->len - 1] : NULL;
    if (last && g_str_has_prefix(last->sentence, PREFIX)) {
        result->why = g_strdup(last->sentence + strlen(PREFIX));
        g_ptr_array_remove_index(notes, notes->len - 1);
    }
}

static bool read_notes(json_t *object, struct result *result, GError **error)
{
    const char *why = NULL;
    if (!unpack(object, error, "{s?s}", "why", &why) ||
        !read_findings(object, "notes", "note_records", result->notes, error))
        return false;
    result->why = g_strdup(why);
    if (!why && !json_object_get(object, "note_records"))
        take_why_from_notes(result);
    return true;
}

static bool read_attribution(json_t *object, struct result *result, GError **error)
{
    json_t *list = json_object_get(object, "attribution"), *item;
    size_t i;
    json_array_foreach (list, i, item) {
        struct share share;
        if (!unpack(item, error, "{ss sF ss s[FF]}", "axis", &share.axis, "ratio", &share.ratio,
                    "of", &share.noun, "by_order", &share.by_order[0], &share.by_order[1]))
            return false;
        share.axis = g_intern_string(share.axis);
        share.noun = g_intern_string(share.noun);
        g_array_append_vals(result->attribution, &share, 1);
    }
    return check_list(list, "attribution", error) &&
           check_size("shares", result->attribution->len, MAX_LIST, error);
}

static bool read_pairs(json_t *object, const char *name, GPtrArray *pairs, GError **error)
{
    json_t *members = json_object_get(object, name), *value;
    if (members && !json_is_object(members))
        return report_fail(error, "'%s' is not an object", name);
    const char *key;
    json_object_foreach (members, key, value) {
        if (!json_is_string(value))
            return report_fail(error, "'%s.%s' is not text", name, key);
        pairs_add(pairs, key, json_string_value(value));
    }
    return check_size("named values", pairs->len, MAX_LIST, error);
}

static bool read_name(const char *kind, const char *name, const char *const *names, size_t count,
                      size_t *index, GError **error)
{
    for (*index = 0; *index < count; ++*index)
        if (g_str_equal(names[*index], name))
            return true;
    return report_fail(error, "'%s' is not a %s", name, kind);
}

static json_t *field_in(json_t *object, const struct field *field)
{
    return json_object_get(field->group ? json_object_get(object, field->group) : object,
                           field->name);
}

static bool wrong_type(const struct field *field, const char *wanted, GError **error)
{
    return report_fail(error, "'%s%s%s' is not %s", field->group ? field->group : "",
                       field->group ? "." : "", field->name, wanted);
}

static bool read_series(json_t *object, struct result *result, enum series series, GError **error)
{
    json_t *list = field_in(object, &series_fields[series]), *number;
    size_t i;
    json_array_foreach (list, i, number)
        if (json_is_number(number))
            series_add(result, series, json_number_value(number));
    if (list && (!json_is_array(list) || result->series[series]->len < json_array_size(list)))
        return wrong_type(&series_fields[series], "a list of numbers", error);
    return series > SERIES_RATIOS || check_size("rounds", json_array_size(list), MAX_ROUNDS, error);
}

static bool read_fields(json_t *object, struct result *result, GError **error)
{
    for (enum text i = 0; i < TEXT_COUNT; i++) {
        const json_t *text = field_in(object, &text_fields[i]);
        if (text && !json_is_string(text))
            return wrong_type(&text_fields[i], "text", error);
        result->texts[i] = g_strdup(json_string_value(text));
    }
    for (enum figure i = 0; i < FIGURE_COUNT; i++) {
        const json_t *number = field_in(object, &figure_fields[i]);
        if (number && !json_is_number(number))
            return wrong_type(&figure_fields[i], "a number", error);
        result->figures[i] = number ? json_number_value(number) : NAN;
    }
    for (enum series i = 0; i < SERIES_COUNT; i++)
        if (!read_series(object, result, i, error))
            return false;
    return result->status == STATUS_OK || result->texts[TEXT_PROBLEM] ||
           report_fail(error, "the status is '%s', but no problem is given",
                       status_names[result->status]);
}

static bool read_result(json_t *object, void *whole, GError **error)
{
    const struct run *run = whole;
    json_int_t index;
    const char *trial_name, *variant, *status_name, *verdict_name = "";
    size_t status, verdict;
    if (!unpack(object, error, "{sI ss ss ss s?s}", "experiment", &index, "trial", &trial_name,
                "variant", &variant, "status", &status_name, "verdict", &verdict_name) ||
        !read_name("status", status_name, status_names, STATUS_COUNT, &status, error) ||
        !read_name("verdict", verdict_name, verdict_names, VERDICT_COUNT, &verdict, error))
        return false;
    struct trial *trial = index >= 0 && index < run->experiments->len
                              ? trial_named(run->experiments->pdata[index], trial_name)
                              : NULL;
    if (!trial)
        return report_fail(error, "its experiment has no trial '%s'", trial_name);
    if (trial_result(trial, variant))
        return report_fail(error, "'%s' is in the trial '%s' twice", variant, trial_name);
    struct result *result = trial_add_result(trial, variant);
    result->status = (enum status)status;
    result->verdict = (enum verdict)verdict;
    return check_size("variants in a trial", trial->results->len, MAX_LIST, error) &&
           read_pairs(object, "axes", result->axes, error) && read_notes(object, result, error) &&
           read_attribution(object, result, error) && read_fields(object, result, error);
}

/* Reads each item of a list, and says which one an error is in. */
static bool read_each(json_t *object, const char *name, void *into,
                      bool (*read)(json_t *item, void *into, GError **error), GError **error)
{
    json_t *list = json_object_get(object, name), *item;
    size_t i;
    json_array_foreach (list, i, item) {
        if (!read(item, into, error)) {
            g_prefix_error(error, "%s[%zu]: ", name, i);
            return false;
        }
    }
    return json_is_array(list) || report_fail(error, "it has no list '%s'", name);
}

static bool read_trial(json_t *object, void *whole, GError **error)
{
    struct experiment *experiment = whole;
    const char *name, *workload, *title, *unit, *where, *fingerprint = NULL;
    int is_kernel;
    json_int_t work, entries = 0;
    if (!unpack(object, error, "{ss ss ss ss ss sb sI s?I s?s}", "name", &name, "workload",
                &workload, "title", &title, "unit", &unit, "where", &where, "kernel", &is_kernel,
                "work", &work, "entries", &entries, "fingerprint", &fingerprint))
        return false;
    if (trial_named(experiment, name))
        return report_fail(error, "an earlier trial is also called '%s'", name);
    struct trial *trial = experiment_add_trial(experiment);
    trial->name = g_strdup(name);
    trial->workload = g_strdup(workload);
    trial->title = g_strdup(title);
    trial->unit = g_strdup(unit);
    trial->where = g_strdup(where);
    trial->fingerprint = g_strdup(fingerprint);
    trial->is_kernel = is_kernel;
    trial->work = (uint64_t)work;
    trial->entries = (uint64_t)entries;
    return check_size("trials", experiment->trials->len, MAX_LIST, error) &&
           read_texts(object, "picture", trial->picture, error);
}

static bool read_experiment(json_t *object, void *whole, GError **error)
{
    struct run *run = whole;
    const char *study = NULL, *question = NULL;
    if (!unpack(object, error, "{s?s s?s}", "study", &study, "question", &question))
        return false;
    if (study && !question)
        return report_fail(error, "the study '%s' has no question", study);
    struct experiment *experiment = run_add_experiment(run);
    experiment->study = g_strdup(study);
    experiment->question = g_strdup(question);
    return check_size("experiments", run->experiments->len, MAX_LIST, error) &&
           read_findings(object, "findings", "finding_records", experiment->findings, error) &&
           read_findings(object, "notes", "note_records", experiment->notes, error) &&
           read_texts(object, "no_effect", experiment->no_effect, error) &&
           read_each(object, "trials", experiment, read_trial, error);
}

static bool read_shard(json_t *object, struct run *run, GError **error)
{
    if (!object)
        return true;
    json_int_t index, count;
    if (!unpack(object, NULL, "{sI sI}", "index", &index, "of", &count) || index < 1 ||
        index > count || count > MAX_LIST)
        return report_fail(error, "'shard' is not one of up to %d, counted from 1", MAX_LIST);
    run->shard = (uint32_t)index;
    run->shards = (uint32_t)count;
    return true;
}

static bool check_baselines(const struct run *run, GError **error)
{
    EACH (const struct experiment, experiment, run->experiments) {
        EACH (const struct trial, trial, experiment->trials)
            if (trial->results->len == 0)
                return report_fail(error, "the trial '%s' has no results", trial->name);
    }
    return true;
}

static bool read_run(json_t *root, struct run *run, GError **error)
{
    const char *version, *date, *seed;
    if (!unpack(root, error, "{ss ss ss}", "version", &version, "date", &date, "seed", &seed))
        return false;
    run->version = g_strdup(version);
    run->date = g_strdup(date);
    if (!g_ascii_string_to_unsigned(seed, 10, 0, UINT64_MAX, &run->seed, NULL))
        return report_fail(error, "'%s' is not a seed", seed);
    return read_texts(root, "command", run->command, error) &&
           read_shard(json_object_get(root, "shard"), run, error) &&
           read_pairs(root, "machine", run->machine, error) &&
           read_findings(root, "warnings", "warning_records", run->warnings, error) &&
           profile_restore(root, &run->profile, error) &&
           read_each(root, "experiments", run, read_experiment, error) &&
           read_each(root, "results", run, read_result, error) && check_baselines(run, error);
}

static bool check_syntax(const json_t *root, const json_error_t *problem, size_t length,
                         GError **error)
{
    if (root)
        return true;
    if (length == 0)
        return report_fail(error, "it is empty; save the run again");
    const enum json_error_code code = json_error_code(problem);
    if (code == json_error_premature_end_of_input ||
        (problem->line > 1 && (size_t)problem->position >= length))
        return report_fail(error, "it is cut short at line %d; save the run again", problem->line);
    return report_fail(error, "it is not JSON (line %d: %s); give a run's report.json",
                       problem->line, problem->text);
}

static bool check_schema(json_t *root, GError **error)
{
    const json_t *stated = json_object_get(root, "schema");
    if (stated && !json_is_integer(stated))
        return report_fail(error, "its 'schema' is not an integer; give the file as lab wrote it");
    const json_int_t schema = json_integer_value(stated);
    if (schema > SAVED_SCHEMA)
        return report_fail(error,
                           "it has schema %lld, and this lab reads up to %d; use a newer lab",
                           schema, SAVED_SCHEMA);
    return schema > 0 ||
           report_fail(error, "it is JSON, but has no 'schema' of lab's; give a run's report.json");
}

struct run *saved_parse(const char *text, size_t length, GError **error)
{
    json_error_t problem;
    json_auto_t *root = json_loadb(text, length, JSON_REJECT_DUPLICATES, &problem);
    if (!check_syntax(root, &problem, length, error) || !check_schema(root, error))
        return NULL;
    g_autoptr(Run) run = run_new();
    if (read_run(root, run, error))
        return g_steal_pointer(&run);
    g_prefix_error(error, "it is not a run as lab saves it: ");
    return NULL;
}
