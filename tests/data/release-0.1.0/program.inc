/* Written against the headers of release 0.1.0: every function that remains, by its exact type. */
#include <assert.h>
#include <stdio.h>

#include "ids.h"
#include "lent.h"
#include "words.h"

enum { COUNT = 1000 };

static void use_integers(void)
{
    struct ids *(*make)(void) = ids_new;
    void (*drop)(struct ids *) = ids_free;
    uint64_t *(*find)(struct ids *, uint64_t) = ids_find;
    uint64_t *(*upsert)(struct ids *, uint64_t) = ids_upsert;
    bool (*erase)(struct ids *, uint64_t) = ids_erase;
    size_t (*size)(const struct ids *) = ids_size;
    bool (*reserve)(struct ids *, size_t) = ids_reserve;

    struct ids *map = make();
    for (uint64_t i = 0; i < COUNT; i++)
        *upsert(map, i - 2) += i;
    assert(erase(map, 0) && !erase(map, 0) && !find(map, 0) && *find(map, UINT64_MAX) == 1);
    assert(reserve(map, 5 * COUNT) && !reserve(map, SIZE_MAX) && size(map) == COUNT - 1);
    uint64_t key, *value, visits = 0;
    for (struct ids_iterator at = ids_begin(map); (value = ids_advance(map, &at, &key));)
        visits += *value == key + 2;
    assert(visits == COUNT - 1);
    drop(map);
    drop(NULL);
}

static void use_copied_texts(void)
{
    bool (*init)(struct words *) = words_init;
    void (*destroy)(struct words *) = words_destroy;
    uint64_t *(*find)(struct words *, const void *, size_t) = words_find;
    uint64_t *(*upsert)(struct words *, const void *, size_t) = words_upsert;
    bool (*erase)(struct words *, const void *, size_t) = words_erase;

    struct words map;
    memset(&map, 0xFF, sizeof map);
    assert(init(&map));
    char text[16] = "first!";
    *upsert(&map, text, 5) = 7;
    struct words_iterator at = words_begin(&map);
    const char *first = "";
    size_t length = 0;
    assert(*words_advance(&map, &at, &first, &length) == 7 && length == 5);
    for (int i = 0; i < COUNT; i++)
        ++*upsert(&map, text, (size_t)sprintf(text, "%d", i % 900));
    assert(erase(&map, "5", 1) && !find(&map, "", 0) && *find(&map, "6", 1) == 2);
    assert(strcmp(first, "first") == 0);
    destroy(&map);
}

static void use_viewed_texts(void)
{
    uint64_t *(*upsert)(struct lent *, const void *, size_t) = lent_upsert;
    uint8_t bytes[] = "abc";
    struct lent *map = lent_new();
    *upsert(map, bytes, 2) = 3;
    struct lent_iterator at = lent_begin(map);
    const char *key = NULL;
    size_t length = 0;
    assert(lent_advance(map, &at, &key, &length) == lent_find(map, "ab", 2));
    assert(key == (const char *)bytes && length == 2 && lent_erase(map, "ab", 2));
    lent_free(map);
}

int main(void)
{
    use_integers();
    use_copied_texts();
    use_viewed_texts();
    puts("all is well");
}
