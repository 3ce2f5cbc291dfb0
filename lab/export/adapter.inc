/* Follows a header, and gives its functions the signatures of struct model_map. */
#define LAB_MAP ((struct $ *)map)
#define LAB_ITERATOR ((struct $_iterator *)iterator)
@if text
#define LAB_TEXT (*(struct $_text *const *)key)
#define LAB_KEY LAB_TEXT->data, LAB_TEXT->length
#define LAB_KEY_OUT &$_model_data, &$_model_length
static const char *$_model_data;
static size_t $_model_length;
static inline void *$_model_give(void *value, void *key)
{
    static struct $_text text;
    text.data = (uint8_t *)$_model_data;
    text.length = $_model_length;
    *(struct $_text **)key = &text;
    return value;
}
@else
#define LAB_KEY $_model_take(key)
#define LAB_KEY_OUT (@K@ *)key
static inline @K@ $_model_take(const void *key)
{
    @K@ taken;
    memcpy(&taken, key, sizeof taken);
    return taken;
}
static inline void *$_model_give(void *value, void *key) { (void)key; return value; }
@end
@if text
#define LAB_KEYS $_model_split(keys, count), $_model_lengths
static size_t $_model_lengths[LAB_MAX_BATCH];
static inline const char **$_model_split(const void *keys, uint64_t count)
{
    static const char *starts[LAB_MAX_BATCH];
    for (uint64_t i = 0; i < count; i++) {
        starts[i] = (const char *)((struct $_text *const *)keys)[i]->data;
        $_model_lengths[i] = ((struct $_text *const *)keys)[i]->length;
    }
    return starts;
}
@else
#define LAB_KEYS (const @K@ *)keys
@end

LAB_ADAPTER void *$_model_create(void) { return $_new(); }
LAB_ADAPTER void $_model_destroy(void *map) { $_free(LAB_MAP); }
LAB_ADAPTER bool $_model_reserve(void *map, uint64_t entries) { return $_reserve(LAB_MAP, entries); }
LAB_ADAPTER uint64_t $_model_size(void *map) { return $_size(LAB_MAP); }
LAB_ADAPTER void *$_model_find(void *map, const void *key) { return $_find(LAB_MAP, LAB_KEY); }
LAB_ADAPTER void *$_model_upsert(void *map, const void *key) { return $_upsert(LAB_MAP, LAB_KEY); }
LAB_ADAPTER bool $_model_erase(void *map, const void *key) { return $_erase(LAB_MAP, LAB_KEY); }
LAB_ADAPTER bool $_model_contains(void *map, const void *key) { return $_contains(LAB_MAP, LAB_KEY); }
LAB_ADAPTER int $_model_insert(void *map, const void *key) { return $_insert(LAB_MAP, LAB_KEY); }
LAB_ADAPTER void $_model_clear(void *map) { $_clear(LAB_MAP); }
LAB_ADAPTER void $_model_begin(void *map, void *iterator) { *LAB_ITERATOR = $_begin(LAB_MAP); }
LAB_ADAPTER void $_model_erase_at(void *map, void *iterator) { $_erase_at(LAB_MAP, LAB_ITERATOR); }
LAB_ADAPTER void *$_model_advance(void *map, void *iterator, void *key)
{
    return $_model_give($_advance(LAB_MAP, LAB_ITERATOR, LAB_KEY_OUT), key);
}
LAB_ADAPTER void $_model_find_many(void *map, const void *keys, uint64_t count, void **found)
{
    $_find_many(LAB_MAP, LAB_KEYS, count, (@V@ **)found);
}
@if numbers
LAB_ADAPTER bool $_model_put(void *map, const void *key, uint64_t value)
{
    return $_put(LAB_MAP, LAB_KEY, (@V@)value);
}
LAB_ADAPTER bool $_model_add(void *map, const void *key, uint64_t amount, void *total)
{
    return $_add(LAB_MAP, LAB_KEY, (@V@)amount, (@V@ *)total);
}
LAB_ADAPTER bool $_model_add_many(void *map, const void *keys, uint64_t count, uint64_t amount,
                                  void *totals)
{
    return $_add_many(LAB_MAP, LAB_KEYS, count, (@V@)amount, (@V@ *)totals);
}
@end

#undef LAB_KEYS
#undef LAB_MAP
#undef LAB_ITERATOR
#undef LAB_TEXT
#undef LAB_KEY
#undef LAB_KEY_OUT
