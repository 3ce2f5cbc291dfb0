#include "reports/saved/profile.h"

#include "reports/saved/saved.h"

static json_t *text_json(const char *text)
{
    g_autofree char *valid = text ? text_new("%s", text) : NULL;
    return valid ? json_string(valid) : NULL;
}

static json_t *unless_zero(uint64_t number)
{
    return number ? json_integer((json_int_t)number) : NULL;
}

static json_t *hotspot_json(const struct profile *profile, const struct hotspot *hotspot)
{
    json_t *values = json_array(), *frequencies = json_array();
    EACH (const struct seen_value, value, hotspot->values) {
        json_array_append_new(values, text_json(value->text));
        json_array_append_new(frequencies, json_real(value->frequency));
    }
    g_autofree char *file = file_name_from(profile->folder, hotspot->place.file),
                    *module = file_name_from(profile->folder, hotspot->module);
    const struct source_place *place = &hotspot->place;
    json_t *object =
        json_pack("{ss so ss? so? so* sf sf sf so so}", "kind", hotspot_kind_names[hotspot->kind],
                  "function", text_json(place->function), "file", file, "line",
                  unless_zero(place->line), "column", unless_zero(place->column), "share",
                  hotspot->share.estimate, "share_low", hotspot->share.low, "share_high",
                  hotspot->share.high, "values", values, "frequencies", frequencies);
    if (hotspot->kind == HOTSPOT_DIVISION)
        json_object_update_new(
            object, json_pack("{si sb}", "width", hotspot->width, "signed", hotspot->is_signed));
    json_object_update_new(
        object,
        json_pack("{so* so* ss* so* so* so* so*}", "library", text_json(hotspot->library), "type",
                  text_json(hotspot->type), "module", module, "symbol", text_json(hotspot->symbol),
                  "address", unless_zero(hotspot->address), "source", text_json(hotspot->source),
                  "machine_code", text_json(hotspot->machine_code)));
    return object;
}

void profile_save(json_t *root, const struct profile *profile)
{
    json_t *list = json_array();
    EACH (const struct hotspot, hotspot, profile->hotspots)
        json_array_append_new(list, hotspot_json(profile, hotspot));
    json_object_update_new(root,
                           json_pack("{so s{sI si sf sf}}", "profile", list, "sampling", "samples",
                                     (json_int_t)profile->samples, "runs", profile->runs, "cpu_ns",
                                     profile->cpu_ns, "kernel_share", profile->kernel_share));
}

static char *text_at(const json_t *object, const char *name)
{
    return g_strdup(json_string_value(json_object_get(object, name)));
}

static uint64_t count_at(const json_t *object, const char *name)
{
    return (uint64_t)json_integer_value(json_object_get(object, name));
}

static bool is_share(double number)
{
    return number >= 0 && number <= 1;
}

static bool restore_values(const json_t *object, struct hotspot *hotspot)
{
    const json_t *values = json_object_get(object, "values"),
                 *frequencies = json_object_get(object, "frequencies");
    for (size_t i = 0; i < json_array_size(values); i++) {
        struct seen_value *value = hotspot_add_value(hotspot);
        value->text = g_strdup(json_string_value(json_array_get(values, i)));
        value->frequency = json_number_value(json_array_get(frequencies, i));
        if (!value->text || !is_share(value->frequency))
            return false;
    }
    return json_is_array(values);
}

static bool restore_hotspot(json_t *object, struct profile *profile)
{
    const char *name, *function;
    struct time_share share;
    if (json_unpack(object, "{ss ss sF sF sF}", "kind", &name, "function", &function, "share",
                    &share.estimate, "share_low", &share.low, "share_high", &share.high) != 0)
        return false;
    enum hotspot_kind kind = 0;
    while (kind < HOTSPOT_KINDS && !g_str_equal(hotspot_kind_names[kind], name))
        kind++;
    if (kind == HOTSPOT_KINDS || !is_share(share.estimate) || !is_share(share.low) ||
        !is_share(share.high))
        return false;
    struct hotspot *hotspot = profile_add_hotspot(profile, kind);
    hotspot->place = (struct source_place){g_strdup(function), text_at(object, "file"),
                                           (uint32_t)count_at(object, "line"),
                                           (uint32_t)count_at(object, "column")};
    hotspot->share = share;
    hotspot->width = (uint32_t)count_at(object, "width");
    hotspot->is_signed = json_is_true(json_object_get(object, "signed"));
    hotspot->library = text_at(object, "library");
    hotspot->type = text_at(object, "type");
    hotspot->module = text_at(object, "module");
    hotspot->symbol = text_at(object, "symbol");
    hotspot->address = count_at(object, "address");
    hotspot->source = text_at(object, "source");
    hotspot->machine_code = text_at(object, "machine_code");
    return restore_values(object, hotspot);
}

bool profile_restore(json_t *root, struct profile **profile, GError **error)
{
    json_t *list = json_object_get(root, "profile"), *totals = json_object_get(root, "sampling");
    if (!list)
        return true;
    struct profile *restored = *profile = profile_new();
    restored->samples = count_at(totals, "samples");
    restored->runs = (uint32_t)count_at(totals, "runs");
    if (!json_is_array(list) || json_unpack(totals, "{sF sF}", "cpu_ns", &restored->cpu_ns,
                                            "kernel_share", &restored->kernel_share) != 0)
        return report_fail(error, "'profile' is not a list with its totals in 'sampling'");
    for (size_t i = 0; i < json_array_size(list); i++)
        if (!restore_hotspot(json_array_get(list, i), restored))
            return report_fail(error, "profile[%zu] lacks a kind, a function, shares or values", i);
    return true;
}
