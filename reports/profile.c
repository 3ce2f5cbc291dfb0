#include "reports/profile.h"

const char *const hotspot_kind_names[HOTSPOT_KINDS] = {"map", "division", "indirect-call",
                                                       "function"};

void source_place_clear(struct source_place *place)
{
    g_free(place->function);
    g_free(place->file);
    *place = (struct source_place){0};
}

static void value_free(void *item)
{
    struct seen_value *value = item;
    g_free(value->text);
    source_place_clear(&value->target);
    g_free(value);
}

static void hotspot_free(void *item)
{
    struct hotspot *hotspot = item;
    source_place_clear(&hotspot->place);
    g_free(hotspot->module);
    g_free(hotspot->symbol);
    g_ptr_array_unref(hotspot->values);
    g_array_unref(hotspot->operands);
    g_free(hotspot->library);
    g_free(hotspot->type);
    g_free(hotspot->source);
    g_free(hotspot->machine_code);
    g_free(hotspot);
}

struct profile *profile_new(void)
{
    struct profile *profile = g_new0(struct profile, 1);
    profile->hotspots = g_ptr_array_new_with_free_func(hotspot_free);
    return profile;
}

void profile_free(struct profile *profile)
{
    g_ptr_array_unref(profile->hotspots);
    g_free(profile->folder);
    g_free(profile);
}

struct hotspot *profile_add_hotspot(struct profile *profile, enum hotspot_kind kind)
{
    struct hotspot *hotspot = g_new0(struct hotspot, 1);
    hotspot->kind = kind;
    hotspot->values = g_ptr_array_new_with_free_func(value_free);
    hotspot->operands = g_array_new(false, false, sizeof(struct operands));
    g_ptr_array_add(profile->hotspots, hotspot);
    return hotspot;
}

struct seen_value *hotspot_add_value(struct hotspot *hotspot)
{
    struct seen_value *value = g_new0(struct seen_value, 1);
    g_ptr_array_add(hotspot->values, value);
    return value;
}

double profile_share_of(const struct profile *profile, enum hotspot_kind kind)
{
    double share = 0;
    EACH (const struct hotspot, hotspot, profile->hotspots)
        share += hotspot->kind == kind ? hotspot->share.estimate : 0;
    return share;
}

char *file_name_from(const char *folder, const char *file)
{
    if (!file)
        return NULL;
    const bool is_within = folder && g_str_has_prefix(file, folder) && file[strlen(folder)] == '/';
    return text_new("%s", is_within ? file + strlen(folder) + 1 : file);
}
