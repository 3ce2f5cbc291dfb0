/* The adapter of an exported header, as jit/foreign/adapter.inc describes one. */
struct MAP {
    struct $ header;
};

struct ITERATOR {
    struct $_iterator at;
};

#undef LAB_KEY
@if text
#define LAB_KEY (*(struct $_text *const *)key)->data, (*(struct $_text *const *)key)->length
@else
#define LAB_KEY NAMED(take)(key)
static inline @K@ NAMED(take)(const void *key)
{
    @K@ taken;
    memcpy(&taken, key, sizeof taken);
    return taken;
}
@end

OPERATION bool NAMED(init)(struct MAP *map) { return $_init(&map->header); }
OPERATION void NAMED(destroy)(struct MAP *map) { $_destroy(&map->header); }
OPERATION void NAMED(clear)(struct MAP *map) { $_clear(&map->header); }
OPERATION uint64_t NAMED(size)(struct MAP *map) { return $_size(&map->header); }

OPERATION bool NAMED(reserve)(struct MAP *map, uint64_t entries)
{
    return $_reserve(&map->header, entries);
}

OPERATION void *NAMED(find)(struct MAP *map, const void *key)
{
    return $_find(&map->header, LAB_KEY);
}

OPERATION void *NAMED(upsert)(struct MAP *map, const void *key)
{
    return $_upsert(&map->header, LAB_KEY);
}

OPERATION bool NAMED(erase)(struct MAP *map, const void *key)
{
    return $_erase(&map->header, LAB_KEY);
}

OPERATION void NAMED(begin)(struct MAP *map, struct ITERATOR *iterator)
{
    iterator->at = $_begin(&map->header);
}

OPERATION void *NAMED(advance)(struct MAP *map, struct ITERATOR *iterator, void *key)
{
@if text
    static struct $_text text; /* for the key to point to */
    const char *data = NULL;
    size_t length = 0;
    void *value = $_advance(&map->header, &iterator->at, &data, &length);
    text.data = (uint8_t *)data;
    text.length = length;
    *(struct $_text **)key = &text;
    return value;
@else
    return $_advance(&map->header, &iterator->at, (@K@ *)key);
@end
}

OPERATION void NAMED(erase_at)(struct MAP *map, struct ITERATOR *iterator)
{
    $_erase_at(&map->header, &iterator->at);
}
