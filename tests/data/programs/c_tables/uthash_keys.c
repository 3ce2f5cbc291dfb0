/* A table for each form that uthash's keys can have. */
#include <stdio.h>
#include <uthash.h>

struct item {
    char name[8];
    void *address;
    short triple[3];
    UT_hash_handle hh;
};

int main(void)
{
    static struct item items[] = {{"four"}, {"seven"}, {""}, {""}, {""}, {""}, {"own"}, {"Own"}};
    struct item *names = NULL, *addresses = NULL, *triples = NULL, *mixed = NULL, *hashed = NULL,
                *compared = NULL, *found;
    HASH_ADD_STR(names, name, &items[0]);
    HASH_ADD_STR(names, name, &items[1]);
    HASH_FIND_STR(names, "seven", found);
    puts(found->name);

    HASH_ADD_PTR(addresses, address, &items[2]);
    HASH_FIND_PTR(addresses, &items[3].address, found);
    HASH_ADD(hh, triples, triple, sizeof items->triple, &items[3]);
    HASH_FIND(hh, triples, "longer than a triple", 20, found);
    printf("%d\n", found != NULL);

    HASH_ADD_KEYPTR(hh, mixed, "if", 2, &items[4]);
    HASH_ADD_KEYPTR(hh, mixed, "while", 5, &items[5]);

#undef HASH_KEYCMP
#define HASH_KEYCMP(a, b, length) strcmp(a, b)
    HASH_ADD_STR(compared, name, &items[6]);
#undef HASH_KEYCMP
#define HASH_KEYCMP(a, b, length) memcmp(a, b, length)
#undef HASH_FUNCTION
#define HASH_FUNCTION(key, length, hash) ((hash) = (length))
    HASH_ADD_STR(hashed, name, &items[7]);
    return 0;
}
