/*
 * What every adapter starts from. Each is compiled once for each type of map, with MAP as its name,
 * and defines struct MAP, struct ITERATOR and the OPERATIONs that jit/foreign/map.c calls.
 */
#include <string.h>

#define JOINED(a, b) a##b
#define JOIN(a, b) JOINED(a, b)
#define NAMED(name) JOIN(MAP, _peer_##name)
#define ITERATOR JOIN(MAP, _iterator)
#define OPERATION static inline __attribute__((always_inline))

/* As in lab's own tables, a text stays where it is. */
struct peer_text {
    const char *data;
    size_t length;
};

/* A struct's padding is zeros. */
#if KEY_IS_TEXT
typedef const struct peer_text *peer_key;
#elif KEY_IS_NUMBER
typedef KEY_PART peer_key;
#elif defined __cplusplus
#include <array>
typedef std::array<KEY_PART, KEY_SIZE / sizeof(KEY_PART)> peer_key;
#else
typedef struct {
    KEY_PART parts[KEY_SIZE / sizeof(KEY_PART)];
} peer_key;
#endif

#define KEY_AT(address) (*(peer_key *)(address))
#define VALUE_PARTS (VALUE_SIZE / sizeof(VALUE_PART))

static inline struct peer_text peer_bytes(const peer_key *key)
{
#if KEY_IS_TEXT
    return **key;
#else
    return (struct peer_text){(const char *)key, sizeof *key};
#endif
}

static inline bool peer_equal(const peer_key *one, const peer_key *other)
{
    const struct peer_text a = peer_bytes(one), b = peer_bytes(other);
    return a.length == b.length && memcmp(a.data, b.data, a.length) == 0;
}
