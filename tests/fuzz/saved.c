/* A saved run is refused with a message, or can be written in every format. */
#include "reports/saved/saved.h"

#include <jansson.h>

#include "jit/support/random.h"
#include "reports/formats/format.h"

size_t LLVMFuzzerMutate(uint8_t *bytes, size_t size, size_t room);

static json_t *odd_value(GRand *random)
{
    static const char values[] =
        "[0, 1, -1, 0.5, -0.0, 1e-320, 1e308, -1e308, 4294967296, 9223372036854775807, null, "
        "[], [0], [0, 0, 0], [-1, 1e308], {}, \"\", \"<\\\"%s\\n\\u001b|\\u00e9\", \"failed\", "
        "\"pathological\", \"baseline\", \"faster\", \"slower\", \"life\", \"quality\"]";
    json_auto_t *all = json_loads(values, 0, NULL);
    return json_incref(json_array_get(all, random_below(random, json_array_size(all))));
}

/* Removes, repeats or replaces about one value in `rarity`. */
static void disturb(json_t *parent, GRand *random, uint32_t rarity)
{
    const char *key;
    void *next;
    json_t *value;
    json_object_foreach_safe(parent, next, key, value)
    {
        const uint32_t choice = random_below(random, 2 * rarity);
        if (choice == 0)
            json_object_del(parent, key);
        else if (choice == 1)
            json_object_set_new(parent, key, odd_value(random));
        else
            disturb(value, random, rarity);
    }
    for (size_t i = json_array_size(parent); i-- > 0;) {
        const uint32_t choice = random_below(random, 3 * rarity);
        if (choice == 0)
            json_array_remove(parent, i);
        else if (choice == 1)
            json_array_set_new(parent, i, odd_value(random));
        else if (choice == 2)
            json_array_append_new(parent, json_deep_copy(json_array_get(parent, i)));
        else
            disturb(json_array_get(parent, i), random, rarity);
    }
}

/* Changed bytes seldom leave JSON, and would test little but its parser. */
size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t size, size_t room, unsigned seed)
{
    json_auto_t *root = seed % 8 ? json_loadb((const char *)bytes, size, 0, NULL) : NULL;
    if (!root)
        return LLVMFuzzerMutate(bytes, size, room);
    g_autoptr(GRand) random = seeded_random(seed, "mutation");
    disturb(root, random, 1 + (uint32_t)size / 32);
    const size_t length = json_dumpb(root, (char *)bytes, room, JSON_COMPACT);
    return MIN(length, room);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(Run) run = saved_parse((const char *)bytes, size, &error);
    g_assert(!run != !error);
    for (const struct format *const *format = formats; run && *format; format++) {
        g_autoptr(GString) text = g_string_new(NULL);
        (*format)->write(text, run, (struct style){.colour = false});
    }
    return 0;
}
