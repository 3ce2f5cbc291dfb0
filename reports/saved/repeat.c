#include "reports/saved/saved.h"

static const char *const OUTPUT_FLAGS[] = {"--format", "--out", "--fail-on", "--shard", NULL};
/* The machine's other entries, such as its load, differ from one minute to the next. */
static const char *const LASTING_FACTS[] = {"cpu", "cores", "libgccjit", "compiler"};

GPtrArray *repeat_words(const struct run *run)
{
    GPtrArray *words = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; i < run->command->len; i++) {
        const char *word = run->command->pdata[i];
        g_autofree char *flag = g_strndup(word, strcspn(word, "="));
        if (!g_strv_contains(OUTPUT_FLAGS, flag))
            sentences_add(words, "%s", word);
        else if (!strchr(word, '='))
            i++; /* its value is the next word */
    }
    return words;
}

char *repeat_command(const struct run *run)
{
    g_autoptr(GPtrArray) words = repeat_words(run);
    if (run->shards > 0)
        sentences_add(words, "--shard=%u/%u", run->shard, run->shards);
    GString *line = g_string_new(NULL);
    for (guint i = 0; i < words->len; i++) {
        const char *word = words->pdata[i];
        const size_t plain = strspn(word, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "-_=,./:+");
        g_autofree char *quoted = plain > 0 && !word[plain] ? NULL : g_shell_quote(word);
        g_string_append_printf(line, "%s%s", i ? " " : "", quoted ? quoted : word);
    }
    return g_string_free(line, false);
}

static void add_difference(GString *list, const char *name, const char *one, const char *other)
{
    if (one && other && !g_str_equal(one, other))
        g_string_append_printf(list, "%s%s: %s, then %s", list->len ? "; " : "", name, one, other);
}

char *machine_difference(const struct run *one, const struct run *other)
{
    GString *list = g_string_new(NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(LASTING_FACTS); i++)
        add_difference(list, LASTING_FACTS[i], pairs_value(one->machine, LASTING_FACTS[i]),
                       pairs_value(other->machine, LASTING_FACTS[i]));
    add_difference(list, "lab", one->version, other->version);
    return g_string_free(list, list->len == 0);
}
