/*
 * Two hashes to copy.
 *
 *   lab micro --spec=jit --hash=murmur3,docs/examples/hash.c:finalise
 *   lab micro --spec=jit --key-type=text --hash=xxh3,docs/examples/hash.c:fnv1a
 */
#include <stddef.h>
#include <stdint.h>

uint64_t finalise(uint64_t key);
uint64_t fnv1a(const void *data, size_t length);

/* For integer keys: the finaliser of MurmurHash3. */
uint64_t finalise(uint64_t key)
{
    key = (key ^ key >> 33) * 0xFF51AFD7ED558CCD;
    key = (key ^ key >> 33) * 0xC4CEB9FE1A85EC53;
    return key ^ key >> 33;
}

/* For text keys: FNV-1a. No zero byte follows the text. */
uint64_t fnv1a(const void *data, size_t length)
{
    const uint8_t *bytes = data;
    uint64_t hash = 0xCBF29CE484222325;
    for (size_t i = 0; i < length; i++)
        hash = (hash ^ bytes[i]) * 0x100000001B3;
    return hash;
}
