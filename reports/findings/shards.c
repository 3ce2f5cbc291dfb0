#include "reports/findings/shards.h"

#include "reports/finding_kind.h"

FINDING_KIND(shards_merged, FIELD(shards))
{
    return text_new("this is merged from %u shards; each ratio is against the baseline of its own "
                    "shard, so compare ratios and not times",
                    it->shards);
}

FINDING_KIND(shards_differ, FIELD(shard), FIELD(other_shard), FIELD(difference))
{
    return text_new("shards %u and %u ran on different set-ups (%s)", it->shard, it->other_shard,
                    it->difference);
}

char *words_missing_shards(const GPtrArray *shards)
{
    g_autoptr(GString) list = g_string_new(NULL);
    EACH (const char, shard, shards)
        g_string_append_printf(list, "%s%s", list->len ? ", " : "", shard);
    return text_new(shards->len > 1 ? "shards %s are missing" : "shard %s is missing", list->str);
}

FINDING_KIND(shards_missing, FIELD(shards))
{
    g_autofree char *missing = words_missing_shards(it->shards);
    return text_new("this is only part of the run: %s", missing);
}
