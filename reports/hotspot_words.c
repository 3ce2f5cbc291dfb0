#include "reports/hotspot_words.h"

#include <inttypes.h>

enum { MOST_NAMED_VALUES = 3 };

static char *place_of(const struct profile *profile, const struct hotspot *hotspot)
{
    g_autofree char *file = file_name_from(profile->folder, hotspot->place.file);
    if (file)
        return text_new("%s:%u", file, hotspot->place.line);
    const bool is_function = hotspot->kind == HOTSPOT_FUNCTION;
    if (!hotspot->module || (is_function && *hotspot->place.function == '['))
        return g_strdup(""); /* its name is all that is known */
    g_autofree char *module = g_path_get_basename(hotspot->module);
    return is_function ? text_new("%s", module)
                       : text_new("%s+0x%" PRIx64, module, hotspot->address);
}

/* "always by 32", "to a (60%), b (30%) or others" */
static char *values_of(const struct hotspot *hotspot, const char *preposition)
{
    const GPtrArray *values = hotspot->values;
    if (values->len == 0)
        return g_strdup("");
    GString *text = g_string_new(values->len == 1 ? "always " : "");
    g_string_append(text, preposition);
    for (guint i = 0; i < MIN(values->len, MOST_NAMED_VALUES); i++) {
        const struct seen_value *value = values->pdata[i];
        g_string_append_printf(text, "%s %s",
                               i == 0                 ? ""
                               : i + 1 == values->len ? " or"
                                                      : ",",
                               value->text);
        if (values->len > 1 && hotspot->kind == HOTSPOT_INDIRECT_CALL)
            g_string_append_printf(text, " (%s)", words_percent(value->frequency).text);
    }
    if (values->len > MOST_NAMED_VALUES)
        g_string_append(text, " or others");
    return g_string_free(text, false);
}

static char *seen_at(const struct hotspot *hotspot)
{
    if (hotspot->kind == HOTSPOT_MAP)
        return g_strdup(hotspot->type ? hotspot->type : "");
    if (hotspot->kind != HOTSPOT_FUNCTION)
        return values_of(hotspot, hotspot->kind == HOTSPOT_DIVISION ? "by" : "to");
    return hotspot->symbol && !g_str_equal(hotspot->symbol, hotspot->place.function)
               ? text_new("inlined in %s", hotspot->symbol)
               : g_strdup("");
}

struct hotspot_words hotspot_words(const struct profile *profile, const struct hotspot *hotspot)
{
    const struct time_share share = hotspot->share;
    const int decimals = share.estimate < 0.095;
    struct hotspot_words words = {
        words_printf("%.*f%%", decimals, 100 * share.estimate),
        words_printf("(%.*f to %.*f)", decimals, 100 * share.low, decimals, 100 * share.high),
        place_of(profile, hotspot),
        seen_at(hotspot),
    };
    /* A function's busiest line may differ from run to run, and its name should not. */
    const char *kind = hotspot_kind_names[hotspot->kind], *function = hotspot->place.function;
    words.name = hotspot->kind == HOTSPOT_FUNCTION ? text_new("%s/%s", kind, function)
                 : hotspot->kind == HOTSPOT_MAP    ? text_new("%s/%s", kind, words.seen)
                                                : text_new("%s/%s/%s", kind, words.place, function);
    return words;
}

void hotspot_words_clear(struct hotspot_words *words)
{
    g_free(words->place);
    g_free(words->seen);
    g_free(words->name);
}
