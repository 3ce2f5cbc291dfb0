#include "lab/options/shard.h"

#include "lab/error.h"
#include "lab/options/matrix.h"

const struct flag_group shard_flags = {
    "Several machines",
    (const struct flag[]){
        {"shard", "K/N", "measure the baseline and share K of N; 'lab report' merges the shares",
         NULL},
        {0},
    },
};

bool shard_from_flags(const struct arguments *arguments, struct shard *shard, GError **error)
{
    *shard = (struct shard){0};
    const char *text = arguments_text(arguments, "shard", NULL);
    if (!text)
        return true;
    g_auto(GStrv) parts = g_strsplit(text, "/", -1);
    uint64_t index, count;
    if (g_strv_length(parts) != 2 ||
        !g_ascii_string_to_unsigned(parts[1], 10, 1, MAX_VARIANTS, &count, NULL) ||
        !g_ascii_string_to_unsigned(parts[0], 10, 1, count, &index, NULL))
        return usage_fail(error, "--shard: '%s' is not K/N with 1 <= K <= N <= %d, such as 1/4",
                          text, MAX_VARIANTS);
    *shard = (struct shard){(uint32_t)index, (uint32_t)count};
    return true;
}

bool shard_takes(struct shard shard, size_t index)
{
    return shard.count == 0 || index % shard.count == shard.index - 1;
}

void shard_keep(struct shard shard, GArray *variants)
{
    for (guint i = variants->len - 1; i > 0; i--)
        if (!shard_takes(shard, i - 1))
            g_array_remove_index(variants, i);
}
