#include "lab/options/inputs.h"

#include "lab/options/trace.h"
#include "workloads/keys/file.h"

enum { MAX_SIZE = 100 * 1000 * 1000, MAX_OPERATIONS = 100 * 1000 * 1000, MAX_SHARE = 1000 * 1000 };

const struct flag_group key_flags = {
    "Keys",
    (const struct flag[]){
        {"keys", "NAME|FILE",
         "the keys, or a file with one on each line (default: counts, or random with --size)",
         key_source_at},
        {0},
    },
};

const struct flag_group kernel_flags = {
    "Kernels",
    (const struct flag[]){
        {"ops", "N",
         "hashes or operations in one run (default 2097152; for a table, its size, from 262144 to "
         "that)",
         NULL},
        {"size", "LIST", "entries in the table (default: one for each key)", NULL},
        {"mix", "H:M:I:E",
         "the table kernel's shares of hits, misses, insertions and erasures, "
         "in that order or as hit=9,miss=1 (default 50:30:10:10)",
         NULL},
        {0},
    },
};

static const struct choice share_choices[] = {
    [MIX_HIT] = {"hit", NULL},
    [MIX_MISS] = {"miss", NULL},
    [MIX_INSERT] = {"insert", NULL},
    [MIX_ERASE] = {"erase", NULL},
    {NULL, NULL},
};
static CATALOGUE_OF_ROWS(share_at, share_choices)

static bool parse_mix(const char *text, uint32_t *mix, GError **error)
{
    const bool named = strchr(text, '=') != NULL;
    g_auto(GStrv) parts = g_strsplit_set(text, ":,/", -1);
    if (!named && g_strv_length(parts) != MIX_SHARES)
        return usage_fail(error,
                          "--mix: '%s' is not four shares, such as 50:30:10:10 for hit, "
                          "miss, insert and erase",
                          text);
    uint64_t total = 0;
    for (size_t i = 0; parts[i]; i++) {
        size_t which = i;
        uint64_t share;
        char *number = named ? parts[i] + strcspn(parts[i], "=") : parts[i];
        if (named && *number)
            *number++ = '\0';
        if ((named && !catalogue_find(share_at, "mix", parts[i], &which, error)) ||
            !parse_number("mix", number, 0, MAX_SHARE, &share, error))
            return false;
        mix[which] += (uint32_t)share;
        total += share;
    }
    return (total > 0 && total <= MIX_SHARES * MAX_SHARE) ||
           usage_fail(error, "--mix: the shares of '%s' must add up to between 1 and %d", text,
                      MIX_SHARES * MAX_SHARE);
}

static bool read_sizes(const struct arguments *arguments, GArray *sizes, GError **error)
{
    const bool given = arguments_has(arguments, "size");
    g_auto(GStrv) items = arguments_list(arguments, "size", "0");
    for (char **item = items; *item; item++) {
        uint64_t size;
        if (!parse_number("size", *item, given, MAX_SIZE, &size, error))
            return false;
        for (guint i = 0; i < sizes->len; i++)
            if (g_array_index(sizes, uint64_t, i) == size)
                return usage_fail(error, "--size: %s is given twice; give each size once", *item);
        g_array_append_vals(sizes, &size, 1);
    }
    return true;
}

/* A source's name wins over a file of that name, which can be given as ./NAME. */
static struct keys *load_keys(const struct arguments *arguments, const struct inputs *inputs,
                              enum key_type type, GError **error)
{
    if (inputs->trace && !arguments_has(arguments, "keys"))
        return trace_keys(inputs->trace, inputs->seed);
    const char *name =
        arguments_text(arguments, "keys", arguments_has(arguments, "size") ? "random" : "counts");
    size_t source;
    if (catalogue_find(key_source_at, "keys", name, &source, NULL)) {
        struct keys *keys = keys_new((enum key_source)source, inputs->pattern, inputs->generations,
                                     inputs->seed, error);
        if (keys && type == KEY_TEXT)
            keys_spell_out(keys);
        return keys;
    }
    if (is_meant_as_file(name))
        return key_file_read(name, type, inputs->seed, error);
    g_autofree char *names = catalogue_names(key_source_at);
    g_set_error(error, LAB_ERROR, EXIT_USAGE,
                "--keys: '%s' is unknown, and no file; choose from %s", name, names);
    return NULL;
}

bool inputs_load(struct loaded_inputs *loaded, const struct arguments *arguments, uint64_t seed,
                 uint32_t needs, GError **error)
{
    *loaded = (struct loaded_inputs){.inputs.seed = seed,
                                     .sizes = g_array_new(false, false, sizeof(uint64_t))};
    struct inputs *inputs = &loaded->inputs;
    const char *mix = arguments_text(arguments, "mix", NULL);
    size_t key_type = KEY_INTEGER;
    if (!generations_from_flags(arguments, &inputs->generations, error) ||
        !arguments_number(arguments, "ops", 1, MAX_OPERATIONS, &inputs->operations, error) ||
        !read_sizes(arguments, loaded->sizes, error) ||
        (mix && !parse_mix(mix, inputs->mix, error)) ||
        !arguments_choice(arguments, "key-type", key_type_at, &key_type, error))
        return false;
    inputs->size = g_array_index(loaded->sizes, uint64_t, 0);
    if (key_type == KEY_TEXT && needs & NEEDS_PATTERN)
        return usage_fail(error, "Life's keys are cells, so it cannot run with --key-type=text; "
                                 "use the kernels, as in `lab compare --on=hash,table`");

    if (needs & NEEDS_TRACE || arguments_has(arguments, "trace")) {
        inputs->trace = loaded->trace = trace_from_flags(arguments, error);
        if (!loaded->trace)
            return false;
    }
    inputs->pattern = loaded->pattern = pattern_from_flags(arguments, seed, error);
    if (!loaded->pattern || !(needs & NEEDS_KEYS))
        return loaded->pattern != NULL;
    inputs->keys = loaded->keys = load_keys(arguments, inputs, (enum key_type)key_type, error);
    return loaded->keys != NULL;
}

void inputs_clear(struct loaded_inputs *loaded)
{
    g_clear_pointer(&loaded->sizes, g_array_unref);
    g_clear_pointer(&loaded->pattern, pattern_free);
    g_clear_pointer(&loaded->keys, keys_free);
    g_clear_pointer(&loaded->trace, trace_free);
}
