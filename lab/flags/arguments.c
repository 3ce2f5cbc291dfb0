#include "lab/flags/arguments.h"

#include <inttypes.h>

#include "lab/error.h"

/* GOption does not say which flag a value is for except by the name that it was typed under. */
static gboolean take_value(const char *typed, const char *value, void *values,
                           GError **error G_GNUC_UNUSED)
{
    const char *name = g_str_equal(typed, "-h") ? "help" : typed + strlen("--");
    /* A shell leaves the tilde of --flag=~/file alone. */
    const bool is_in_home = value && g_str_has_prefix(value, "~/");
    if (!g_hash_table_contains(values, name))
        g_hash_table_insert(values, g_strdup(name),
                            g_ptr_array_new_null_terminated(1, g_free, true));
    g_ptr_array_add(g_hash_table_lookup(values, name),
                    is_in_home ? g_build_filename(g_get_home_dir(), value + 1, NULL)
                               : g_strdup(value ? value : ""));
    return true;
}

static void add_flag(GOptionGroup *group, const char *name, char letter, bool has_argument)
{
    /* As a file name, a value keeps its bytes whatever the locale. */
    const GOptionEntry entries[] = {
        {name, letter, has_argument ? G_OPTION_FLAG_FILENAME : G_OPTION_FLAG_NO_ARG,
         G_OPTION_ARG_CALLBACK, (void *)take_value, NULL, NULL},
        G_OPTION_ENTRY_NULL,
    };
    g_option_group_add_entries(group, entries);
}

const struct flag *flag_at(const struct flag_group *group, size_t index)
{
    if (group->flag_at)
        return group->flag_at(index);
    return group->flags[index].name ? &group->flags[index] : NULL;
}

struct arguments *arguments_parse(const struct flag_group *const *groups, char **words,
                                  GError **error)
{
    g_autoptr(Arguments) arguments = g_new0(struct arguments, 1);
    arguments->values =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_ptr_array_unref);

    GOptionGroup *all = g_option_group_new("lab", "", "", arguments->values, NULL);
    add_flag(all, "help", 'h', false);
    for (; *groups; groups++)
        for (size_t i = 0; flag_at(*groups, i); i++)
            add_flag(all, flag_at(*groups, i)->name, 0, flag_at(*groups, i)->argument != NULL);
    const GOptionEntry operands[] = {
        {G_OPTION_REMAINING, 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &arguments->operands, NULL, NULL},
        G_OPTION_ENTRY_NULL,
    };
    g_option_group_add_entries(all, operands);
    g_autoptr(GOptionContext) context = g_option_context_new(NULL);
    g_option_context_set_help_enabled(context, false);
    g_option_context_set_main_group(context, all);

    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_add(builder, "lab");
    g_strv_builder_addv(builder, (const char **)words);
    g_auto(GStrv) argv = g_strv_builder_end(builder);
    if (!g_option_context_parse_strv(context, &argv, error))
        return NULL;
    if (!arguments->operands)
        arguments->operands = g_new0(char *, 1);
    return g_steal_pointer(&arguments);
}

void arguments_free(struct arguments *arguments)
{
    g_hash_table_unref(arguments->values);
    g_strfreev(arguments->operands);
    g_free(arguments);
}

bool arguments_has(const struct arguments *arguments, const char *flag)
{
    return g_hash_table_contains(arguments->values, flag);
}

const char *arguments_text(const struct arguments *arguments, const char *flag,
                           const char *fallback)
{
    const GPtrArray *texts = g_hash_table_lookup(arguments->values, flag);
    return texts ? texts->pdata[texts->len - 1] : fallback;
}

const char *const *arguments_all(const struct arguments *arguments, const char *flag)
{
    static const char *const none[] = {NULL};
    const GPtrArray *texts = g_hash_table_lookup(arguments->values, flag);
    return texts ? (const char *const *)texts->pdata : none;
}

char **parse_list(const char *text)
{
    char **items = *text ? g_strsplit(text, ",", -1) : g_strdupv((char *[]){(char *)text, NULL});
    for (char **item = items; *item; item++)
        g_strstrip(*item);
    return items;
}

char **arguments_names(const struct arguments *arguments, const char *flag, const char *fallback,
                       catalogue *choices, GError **error)
{
    if (g_str_equal(arguments_text(arguments, flag, fallback), "all"))
        return catalogue_all(choices);
    g_auto(GStrv) names = parse_list(arguments_text(arguments, flag, fallback));
    size_t index;
    for (char **name = names; *name; name++)
        if (!catalogue_find(choices, flag, *name, &index, error))
            return NULL;
    return g_steal_pointer(&names);
}

bool parse_number(const char *flag, const char *text, uint64_t least, uint64_t most,
                  uint64_t *value, GError **error)
{
    return g_ascii_string_to_unsigned(text, 10, least, most, value, NULL) ||
           usage_fail(error, "--%s: '%s' is not a whole number from %" PRIu64 " to %" PRIu64, flag,
                      text, least, most);
}

bool parse_real(const char *flag, const char *text, double least, double most, double *value,
                GError **error)
{
    char *end;
    *value = g_ascii_strtod(text, &end);
    return (end != text && !*end && *value >= least && *value <= most) ||
           usage_fail(error, "--%s: '%s' is not a number from %g to %g", flag, text, least, most);
}

bool parse_percent(const char *flag, const char *text, double least, double most, double *value,
                   GError **error)
{
    g_autofree char *number = g_strndup(text, strlen(text) - (g_str_has_suffix(text, "%") ? 1 : 0));
    return parse_real(flag, number, least, most, value, error);
}

bool is_meant_as_file(const char *text)
{
    return g_str_equal(text, "-") || strpbrk(text, "./") || g_file_test(text, G_FILE_TEST_EXISTS);
}

bool arguments_number(const struct arguments *arguments, const char *flag, uint64_t least,
                      uint64_t most, uint64_t *value, GError **error)
{
    const char *text = arguments_text(arguments, flag, NULL);
    return !text || parse_number(flag, text, least, most, value, error);
}

bool arguments_real(const struct arguments *arguments, const char *flag, double least, double most,
                    double *value, GError **error)
{
    const char *text = arguments_text(arguments, flag, NULL);
    return !text || parse_real(flag, text, least, most, value, error);
}

bool arguments_size(const struct arguments *arguments, const char *flag, uint64_t *bytes,
                    GError **error)
{
    static const char units[] = "KMGT";
    const char *text = arguments_text(arguments, flag, NULL);
    if (!text)
        return true;
    char *rest;
    double size = g_ascii_strtod(text, &rest);
    const char *unit = strpbrk(rest, "KMGTkmgt");
    if (unit)
        size *= (double)(UINT64_C(1024) << 10 * (strchr(units, g_ascii_toupper(*unit)) - units));
    if (!g_regex_match_simple("^(\\d+ ?B?|\\d+(\\.\\d+)? ?[KMGT](i?B)?)$", text,
                              G_REGEX_CASELESS | G_REGEX_RAW, 0) ||
        size < 1 || size > (double)INT64_MAX)
        return usage_fail(error, "--%s: '%s' is not a size such as 4096, 512M or 1.5G", flag, text);
    *bytes = (uint64_t)size;
    return true;
}

bool arguments_choice(const struct arguments *arguments, const char *flag, catalogue *choices,
                      size_t *index, GError **error)
{
    const char *text = arguments_text(arguments, flag, NULL);
    return !text || catalogue_find(choices, flag, text, index, error);
}
