#include "reports/texts.h"

char *text_from(const char *format, va_list arguments)
{
    g_autofree char *raw = g_strdup_vprintf(format, arguments);
    return g_utf8_make_valid(raw, -1);
}

char *text_new(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = text_from(format, arguments);
    va_end(arguments);
    return text;
}

void sentences_add(GPtrArray *sentences, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_ptr_array_add(sentences, text_from(format, arguments));
    va_end(arguments);
}

GPtrArray *texts_new(void)
{
    return g_ptr_array_new_with_free_func(g_free);
}

static void pair_free(void *data)
{
    struct pair *pair = data;
    g_free(pair->name);
    g_free(pair->value);
    g_free(pair);
}

GPtrArray *pairs_new(void)
{
    return g_ptr_array_new_with_free_func(pair_free);
}

void pairs_add(GPtrArray *pairs, const char *name, const char *value)
{
    struct pair *pair = g_new(struct pair, 1);
    *pair = (struct pair){text_new("%s", name), text_new("%s", value)};
    g_ptr_array_add(pairs, pair);
}

const char *pairs_value(const GPtrArray *pairs, const char *name)
{
    EACH (const struct pair, pair, pairs)
        if (g_str_equal(pair->name, name))
            return pair->value;
    return NULL;
}
