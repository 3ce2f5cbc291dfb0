/*
 * Checks an exported map against an array, over a seeded sequence of operations. lab compiles this
 * text beside the header. Include it once for each map, with
 *
 *   MODEL_MAP        the prefix
 *   MODEL_HAS_TEXT   1 or 0
 *   MODEL_BORROWS    1 or 0
 *
 * and call PREFIX_check(seed), which says on standard error what went wrong, if anything did.
 */
#if defined MODEL_MAP && !defined MODEL_NAME
#include <stdio.h>

#define MODEL_JOIN(prefix, name) prefix##_##name
#define MODEL_EXPAND(prefix, name) MODEL_JOIN(prefix, name)
#define MODEL_NAME(name) MODEL_EXPAND(MODEL_MAP, name)
#define MODEL_EXPECT(fact)                                         \
    do {                                                           \
        if (!(fact)) {                                             \
            fprintf(stderr, "the map broke the rule %s\n", #fact); \
            return false;                                          \
        }                                                          \
    } while (0)

enum { MODEL_KEYS = 2048, MODEL_PHASES = 8, MODEL_STEPS = 8192, MODEL_LONGEST = 300 };

/* A value is 0 where the key is absent. Otherwise its remainder by MODEL_KEYS names the key. */
struct lab_model {
    uint64_t random, size, values[MODEL_KEYS];
    uint64_t key, word; /* the key that was chosen last: its number, and its two forms */
    char text[MODEL_LONGEST];
    size_t length;
};

static uint64_t model_draw(struct lab_model *model, uint64_t limit)
{
    model->random = model->random * UINT64_C(6364136223846793005) + 1;
    return (model->random >> 33) % limit;
}

/* Words near both ends, words without low bits and scattered words; texts with zero bytes. */
static void model_choose(struct lab_model *model, uint64_t key)
{
    const uint64_t n = key / 4;
    const uint64_t words[] = {n, ~n, (n + 1) << 40, (n + 1) * UINT64_C(0xD1342543DE82EF95)};
    model->key = key;
    model->word = words[key % 4];
    model->length = key == 0 ? 0 : 2 + key % (key % 8 ? 23 : MODEL_LONGEST - 2);
    memset(model->text, key % 3 ? 'a' : 0, sizeof model->text);
    if (key > 0) {
        model->text[key % 2 ? 0 : model->length - 2] = (char)(key >> 7 | (key % 2) << 6);
        model->text[model->length - 1] = (char)(key % 128);
    }
}
#endif

#ifdef MODEL_MAP
#if MODEL_HAS_TEXT
#define MODEL_KEY model->text, model->length
#else
#define MODEL_KEY model->word
#endif

static uint64_t *MODEL_NAME(check_upsert)(struct MODEL_MAP *map, struct lab_model *model)
{
#if MODEL_BORROWS
    static struct MODEL_NAME(text) texts[MODEL_KEYS];
    static uint8_t bytes[MODEL_KEYS][MODEL_LONGEST];
    struct MODEL_NAME(text) *lent = &texts[model->key];
    lent->data = (uint8_t *)memcpy(bytes[model->key], model->text, model->length);
    lent->length = model->length;
    return MODEL_NAME(upsert)(map, lent);
#else
    return MODEL_NAME(upsert)(map, MODEL_KEY);
#endif
}

static bool MODEL_NAME(check_step)(struct MODEL_MAP *map, struct lab_model *model, uint64_t upserts)
{
    const uint64_t key = model_draw(model, MODEL_KEYS), expected = model->values[key];
    model_choose(model, key);
    const uint64_t *found = MODEL_NAME(find)(map, MODEL_KEY);
    MODEL_EXPECT(expected ? found && *found == expected : !found);
    if (model_draw(model, 10) < upserts) {
        uint64_t *stored = MODEL_NAME(check_upsert)(map, model);
        MODEL_EXPECT(stored && *stored == expected);
        *stored = model->values[key] = (model->random | MODEL_KEYS) / MODEL_KEYS * MODEL_KEYS + key;
        model->size += expected == 0;
    } else {
        const bool erased = MODEL_NAME(erase)(map, MODEL_KEY);
        MODEL_EXPECT(erased == (expected != 0));
        model->values[key] = 0;
        model->size -= erased;
    }
    const size_t size = MODEL_NAME(size)(map);
    MODEL_EXPECT(size == model->size);
    return true;
}

static bool MODEL_NAME(check_entries)(struct MODEL_MAP *map, struct lab_model *model)
{
    bool seen[MODEL_KEYS] = {false};
    uint64_t cursor = 0, visits = 0, *value;
#if MODEL_HAS_TEXT
    const char *text = NULL;
    size_t length = 0;
    while ((value = MODEL_NAME(next)(map, &cursor, &text, &length))) {
        model_choose(model, *value % MODEL_KEYS);
        MODEL_EXPECT(length == model->length && !memcmp(text, model->text, length) &&
                     !text[length]);
#else
    uint64_t word = 0;
    while ((value = MODEL_NAME(next)(map, &cursor, &word))) {
        model_choose(model, *value % MODEL_KEYS);
        MODEL_EXPECT(word == model->word);
#endif
        const uint64_t key = *value % MODEL_KEYS;
        MODEL_EXPECT(*value == model->values[key] && !seen[key]);
        seen[key] = true;
        visits++;
    }
    MODEL_EXPECT(visits == model->size);
    return true;
}

/* The map fills, churns and empties by turns. */
static bool MODEL_NAME(check)(uint64_t seed)
{
    static const uint64_t upserts_in_ten[MODEL_PHASES] = {1, 5, 9, 5, 0, 10, 2, 7};
    struct lab_model model;
    memset(&model, 0, sizeof model);
    model.random = seed;
    struct MODEL_MAP *map = MODEL_NAME(new)();
    bool right = map != NULL;
    for (int phase = 0; right && phase < MODEL_PHASES; phase++) {
        for (int step = 0; right && step < MODEL_STEPS; step++)
            right = MODEL_NAME(check_step)(map, &model, upserts_in_ten[phase]);
        right = right && MODEL_NAME(reserve)(map, phase == 6 ? 4 * MODEL_KEYS : 0) &&
                MODEL_NAME(check_entries)(map, &model);
    }
    MODEL_NAME(free)(map);
    return right;
}

#undef MODEL_KEY
#undef MODEL_BORROWS
#undef MODEL_HAS_TEXT
#undef MODEL_MAP
#endif
