/* Uses each of uthash's macros at random. This is C89, and C++ too. */
#include "steps.h"

#include "uthash.h"

struct item {
    int number;
    const char *text;
    UT_hash_handle hh, by_text, chosen;
};

static struct item *numbers, *words;

static struct item *new_item(unsigned key)
{
    struct item *item = (struct item *)calloc(1, sizeof *item);
    item->number = (int)key;
    item->text = new_text(key);
    return item;
}

static int by_number(const struct item *a, const struct item *b)
{
    return a->number - b->number;
}

static struct item *find(int key)
{
    struct item *found;
    unsigned hash;
    if (numbers)
        expect("find", key, HASH_COUNT(numbers));
    HASH_VALUE(&key, sizeof key, hash);
    if (below(2))
        HASH_FIND_INT(numbers, &key, found);
    else
        HASH_FIND_BYHASHVALUE(hh, numbers, &key, sizeof key, hash, found);
    return found;
}

static void add(struct item *item)
{
    const unsigned choice = numbers ? below(4) : 0;
    unsigned hash;
    HASH_VALUE(&item->number, sizeof(int), hash);
    expect("insert", item->number, HASH_COUNT(numbers));
    if (choice == 0)
        HASH_ADD_INT(numbers, number, item);
    else if (choice == 1)
        HASH_ADD_BYHASHVALUE(hh, numbers, number, sizeof(int), hash, item);
    else if (choice == 2)
        HASH_ADD_INORDER(hh, numbers, number, sizeof(int), item, by_number);
    else
        HASH_ADD_BYHASHVALUE_INORDER(hh, numbers, number, sizeof(int), hash, item, by_number);
}

static void replace(struct item *item)
{
    const unsigned size = HASH_COUNT(numbers);
    struct item *replaced;
    expect("find", item->number, size);
    expect("erase", item->number, size);
    expect("insert", item->number, size - 1);
    if (below(2))
        HASH_REPLACE_INT(numbers, number, item, replaced);
    else
        HASH_REPLACE_INORDER(hh, numbers, number, sizeof(int), item, replaced, by_number);
    printf("%s\n", replaced->text);
}

#define IS_EVEN(entry) (((struct item *)(entry))->number % 2 == 0)

static void choose(void)
{
    struct item *even = NULL;
    unsigned held;
    expect("walk", HASH_COUNT(numbers), HASH_COUNT(numbers));
    HASH_SELECT(chosen, even, hh, numbers, IS_EVEN);
    for (held = 0; held < HASH_CNT(chosen, even); held++)
        printf("> hold  %u\n", held);
    HASH_CLEAR(chosen, even);
}

static void walk(int empties)
{
    struct item *item, *next;
    expect("walk", HASH_COUNT(numbers), HASH_COUNT(numbers));
    HASH_ITER(hh, numbers, item, next)
    {
        printf("%d\n", item->number);
        if (!empties)
            continue;
        expect("erase", item->number, HASH_COUNT(numbers));
        HASH_DEL(numbers, item);
        free(item);
    }
}

static void step_on_numbers(void)
{
    const unsigned key = below(KEYS), choice = below(100);
    struct item *found = find((int)key);
    if (!found) {
        add(new_item(key));
    } else if (choice < 40) {
        expect("erase", key, HASH_COUNT(numbers));
        HASH_DEL(numbers, found);
    } else if (choice < 80 && HASH_COUNT(numbers) > 1) {
        replace(new_item(key));
    } else if (choice < 85) {
        walk(choice == 84);
    } else if (choice == 85) {
        choose();
    } else if (choice == 86) {
        HASH_SORT(numbers, by_number);
    } else if (choice == 87) {
        HASH_CLEAR(hh, numbers);
    }
    printf("%lu\n", (unsigned long)HASH_OVERHEAD(hh, numbers));
}

/* A key is freed before its entry is deleted. */
static void step_on_words(void)
{
    const unsigned key = below(KEYS), size = HASH_CNT(by_text, words);
    struct item *item = new_item(key), *found;
    if (words)
        expect("find", key, size);
    HASH_FIND(by_text, words, item->text, strlen(item->text), found);
    expect(found ? "erase" : "insert", key, size);
    if (found) {
        free_text(found->text);
        HASH_DELETE(by_text, words, found);
    } else {
        HASH_ADD_KEYPTR(by_text, words, item->text, strlen(item->text), item);
    }
}

int main(void)
{
    int step;
    for (step = 0; step < STEPS; step++) {
        step_on_numbers();
        step_on_words();
    }
    return 0;
}
