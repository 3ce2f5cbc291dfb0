#include "reports/finding_kind.h"

#include <math.h>

void fields_save(json_t *fields, const struct saved_field *saved, size_t count)
{
    for (const struct saved_field *field = saved; field < saved + count; field++) {
        /* A saved record has these two beside its fields. */
        g_assert(!g_str_equal(field->name, "kind") && !g_str_equal(field->name, "detail"));
        if (field->value)
            json_object_set_new(fields, field->name, field->value);
    }
}

json_t *field_of_truth(bool truth)
{
    return json_boolean(truth);
}

json_t *field_of_count(uint64_t count)
{
    return count <= INT64_MAX ? json_integer((json_int_t)count) : json_real((double)count);
}

json_t *field_of_number(double number)
{
    return isfinite(number) ? json_real(number) : NULL;
}

json_t *field_of_ratio(struct ratio ratio)
{
    return json_pack("{so* so* so*}", "estimate", field_of_number(ratio.estimate), "low",
                     field_of_number(ratio.low), "high", field_of_number(ratio.high));
}

json_t *field_of_text(const char *text)
{
    g_autofree char *valid = text ? g_utf8_make_valid(text, -1) : NULL;
    return valid ? json_string(valid) : NULL;
}

json_t *field_of_texts(const GPtrArray *texts)
{
    if (!texts)
        return NULL;
    json_t *array = json_array();
    EACH (const char, text, texts)
        json_array_append_new(array, field_of_text(text));
    return array;
}

json_t *field_of_trial(const struct trial *trial)
{
    return trial ? field_of_text(trial->name) : NULL;
}

json_t *field_of_result(const struct result *result)
{
    return result ? json_pack("{so* so*}", "trial", field_of_trial(result->trial), "variant",
                              field_of_text(result->variant))
                  : NULL;
}
