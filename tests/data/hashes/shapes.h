/* One hash, h * 131 + byte, behind the signatures that published hashes have. */
#include <stdint.h>
#include <string.h>

static inline uint64_t sum(const void *data, size_t length, uint64_t h)
{
    for (size_t i = 0; i < length; i++)
        h = h * 131 + ((const unsigned char *)data)[i];
    return h;
}

struct padded {
    uint16_t port;
    uint32_t address;
};

static uint64_t of_padded(struct padded key)
{
    return (uint64_t)key.address << 16 | key.port;
}

struct pair {
    uint32_t x, y;
};

typedef struct {
    uint64_t low, high;
} wide;

static int narrow(uint32_t key)
{
    return (int)sum(&key, 4, 0);
}
static uint64_t seed_first(uint64_t seed, uint64_t key)
{
    return sum(&key, 8, seed);
}
static uint64_t of_double(double key)
{
    return sum(&key, 8, 0);
}
static uint64_t of_pair(const struct pair *key, unsigned h)
{
    return sum(key, 8, h);
}
static uint64_t of_128(unsigned __int128 key)
{
    return sum(&key, 16, 0);
}
static uint32_t length_last(const char *p, uint32_t a, short b)
{
    return sum(p, b, a);
}
static uint64_t string_and_seed(unsigned char *s, uint32_t h)
{
    return sum(s, strlen((char *)s), h);
}
static uint64_t tiny_length(const uint8_t *p, uint8_t n)
{
    return sum(p, n, 0);
}
static wide two_words(const void *p, size_t n)
{
    return (wide){sum(p, n, 0), 1};
}

static void writes_32(const void *p, int n, uint32_t seed, void *out)
{
    *(uint32_t *)out = sum(p, n, seed);
}

static void writes_128(const void *p, int n, void *out, uint32_t seed)
{
    *(wide *)out = (wide){sum(p, n, seed), 0};
}

#define MACRO(key) ((uint32_t)seed_first(0, key))

static const uint64_t usual_secret[1] = {0};

static uint64_t with_secret(const void *p, uint64_t n, uint64_t seed, const uint64_t *secret)
{
    return sum(p, n, seed + *secret);
}

static uint64_t with_mask(uint64_t key, uint64_t mask)
{
    return key & mask;
}
static uint64_t times(uint64_t key, uint64_t factor)
{
    return key * factor;
}
static double fraction(uint64_t key)
{
    return key / 3.0;
}
