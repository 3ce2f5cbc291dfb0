#include "tests/support/findings.h"

json_t *fields_of(const struct findings *findings, const struct finding_kind *kind)
{
    const struct finding *finding = findings_find(findings, kind);
    ck_assert_msg(finding, "there is no finding of the kind %s", kind->name);
    return finding->fields;
}

json_t *record_at(json_t *run, const char *path, const struct finding_kind *kind)
{
    size_t i;
    json_t *records = json_at(run, path), *record;
    json_array_foreach (records, i, record)
        if (g_str_equal(text_at(record, "kind"), kind->name))
            return record;
    return NULL;
}

json_t *required_record_at(json_t *run, const char *path, const struct finding_kind *kind)
{
    json_t *record = record_at(run, path, kind);
    ck_assert_msg(record, "%s has no record of the kind %s", path, kind->name);
    return record;
}

char *findings_text(const struct experiment *experiment)
{
    GString *text = g_string_new(NULL);
    EACH (const struct finding, finding, experiment->findings->items)
        g_string_append_printf(text, "%s\n", finding->sentence);
    return g_string_free(text, false);
}
