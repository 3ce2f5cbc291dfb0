/* The divisors and the targets that were seen. */
#include <inttypes.h>

#include "lab/profile/hotspots.h"

enum { MOST_VALUES = 32 };

static struct seen_value *value_named(struct hotspot *hotspot, const char *text, const char *file)
{
    EACH (struct seen_value, value, hotspot->values)
        if (g_str_equal(value->text, text) && g_strcmp0(value->target.file, file) == 0)
            return value;
    struct seen_value *value = hotspot_add_value(hotspot);
    value->text = g_strdup(text);
    return value;
}

static struct seen_value *divisor_of(struct hotspot *hotspot, const struct spot *division,
                                     const struct sighting *sighting)
{
    const uint64_t divisor = sighting->operands.divisor;
    g_autofree char *text = division->at.is_signed ? g_strdup_printf("%" PRId64, (int64_t)divisor)
                                                   : g_strdup_printf("%" PRIu64, divisor);
    struct seen_value *value = value_named(hotspot, text, NULL);
    value->divisor = divisor;
    if (hotspot->operands->len < MOST_SIGHTINGS)
        g_array_append_val(hotspot->operands, sighting->operands);
    return value;
}

static struct seen_value *target_of(struct hotspot *hotspot, const struct spot *call,
                                    const struct sighting *sighting, struct symbols *symbols)
{
    const struct code_address entry = sighting->target->at.place;
    const struct frame definition = symbols_definition(symbols, entry);
    g_autofree char *module = g_path_get_basename(entry.module->path),
                    *text = definition.full_name ? text_new("%s", definition.place.function)
                                                 : text_new("%s+0x%" PRIx64, module, entry.address);
    struct seen_value *value = value_named(hotspot, text, definition.place.file);
    if (!value->target.function) {
        value->target = source_place_copy(&definition.place);
        value->linkage = definition.linkage;
        value->is_in_other_module = entry.module != call->at.place.module;
    }
    return value;
}

static int commonest_first(const void *a, const void *b)
{
    const double left = (*(struct seen_value *const *)a)->frequency,
                 right = (*(struct seen_value *const *)b)->frequency;
    return (left < right) - (left > right);
}

void hotspot_set_values(struct hotspot *hotspot, const GPtrArray *spots, struct symbols *symbols)
{
    double seen = 0;
    EACH (const struct spot, spot, spots) {
        /* Clang divides small operands of a wide type with a narrow, unsigned instruction. */
        if (spot->at.width > hotspot->width) {
            hotspot->width = spot->at.width;
            hotspot->is_signed = spot->at.is_signed;
        }
        seen += (double)spot->seen;
        for (guint i = 0; i < spot->sightings->len; i++) {
            const struct sighting *sighting = &g_array_index(spot->sightings, struct sighting, i);
            struct seen_value *value = sighting->target
                                           ? target_of(hotspot, spot, sighting, symbols)
                                           : divisor_of(hotspot, spot, sighting);
            value->frequency += (double)spot->seen / spot->sightings->len;
        }
    }
    EACH (struct seen_value, value, hotspot->values)
        value->frequency = MIN(value->frequency / seen, 1);
    g_ptr_array_sort(hotspot->values, commonest_first);
    g_ptr_array_set_size(hotspot->values, (gint)MIN(hotspot->values->len, MOST_VALUES));
}
