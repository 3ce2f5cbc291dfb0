/*
 * What every adapter starts from. An adapter is compiled once for each type of map, with MAP as its
 * name and a value of VALUE_SIZE bytes. It defines struct MAP, struct ITERATOR and these OPERATIONs,
 * which are NAMED, take a struct MAP * first, and mean what jit/tables/map.h says:
 *
 *   bool init(), on zeroed memory         void *find(const void *key)
 *   void destroy()                        void *upsert(const void *key)
 *   uint64_t size()                       bool erase(const void *key)
 *   bool reserve(uint64_t entries)        void begin(struct ITERATOR *)
 *                                         void *advance(struct ITERATOR *, void *key)
 * Its struct foreign_table says which of these it adds:
 *
 *   void clear()    void erase_at(struct ITERATOR *)    void decrement(const void *key)
 */
#include <string.h>

#define JOINED(a, b) a##b
#define JOIN(a, b) JOINED(a, b)
#define NAMED(name) JOIN(MAP, _peer_##name)
#define ITERATOR JOIN(MAP, _iterator)
#define OPERATION static inline __attribute__((always_inline))

#if HASH_IS_LABS
#ifdef __cplusplus
#define FROM_MODULE extern "C" __attribute__((always_inline, visibility("default")))
#else
#define FROM_MODULE __attribute__((always_inline, visibility("default")))
#endif
/* The variant's hash and equality, of keys at these addresses. */
FROM_MODULE uint64_t lab_hash_at(void *key);
FROM_MODULE bool lab_equal_at(void *stored, void *key);
#endif

/* A text key points to one of these, which stays where it is. */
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
