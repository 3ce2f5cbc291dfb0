/* ---- Hashing ---- */

namespace detail
{

/* Both halves of a product, in which every bit of each factor counts. */
inline uint64_t fold(uint64_t a, uint64_t b) noexcept
{
    const __uint128_t product = static_cast<__uint128_t>(a) * b;
    return static_cast<uint64_t>(product) ^ static_cast<uint64_t>(product >> 64);
}

/*
 * Every hash is mixed, since many are weak: std::hash leaves an integer as it is. After only one
 * fold, the multiples of some powers of two would still crowd together.
 */
inline uint32_t mix(uint64_t hash) noexcept
{
    const uint64_t golden_ratio = 0x9E3779B97F4A7C15U;
    return static_cast<uint32_t>(fold(fold(hash, golden_ratio), golden_ratio));
}

template <class Word> inline uint64_t load(const char *bytes) noexcept
{
    Word word;
    __builtin_memcpy(&word, bytes, sizeof word);
    return word;
}

/* The constants are the fractions of the square roots of 3 and 5. */
inline uint64_t hash_bytes(const char *bytes, size_t length) noexcept
{
    const uint64_t root_3 = 0xBB67AE8584CAA73BU, root_5 = 0x3C6EF372FE94F82BU;
    const char *end = bytes + length;
    uint64_t state = root_5, a = 0, b = 0;
    if (length > 16) {
        for (; end - bytes > 16; bytes += 16)
            state = fold(load<uint64_t>(bytes) ^ root_3, load<uint64_t>(bytes + 8) ^ state);
        a = load<uint64_t>(end - 16);
        b = load<uint64_t>(end - 8);
    } else if (length >= 4) {
        /* Four loads that overlap cover any of these lengths, with no branch to mispredict. */
        const size_t inner = length / 8 * 4;
        a = load<uint32_t>(bytes) | load<uint32_t>(bytes + inner) << 32;
        b = load<uint32_t>(end - 4 - inner) | load<uint32_t>(end - 4) << 32;
    } else if (length > 0) {
        a = load<uint8_t>(bytes) | load<uint8_t>(bytes + length / 2) << 8 |
            load<uint8_t>(end - 1) << 16;
    }
    return fold(a ^ root_3, b ^ state) + length;
}

template <class Hash, class Key> inline uint32_t hash_of(const Hash &hash, const Key &key)
{
    return detail::mix(static_cast<size_t>(hash(key)));
}

/* No program can define these hashes or see them called, so a quicker one stands in. */
inline uint32_t hash_of(const std::hash<std::string> &, const std::string &key) noexcept
{
    return mix(hash_bytes(key.data(), key.size()));
}

#if __cplusplus >= 201703L
inline uint32_t hash_of(const std::hash<std::string_view> &, const std::string_view &key) noexcept
{
    return mix(hash_bytes(key.data(), key.size()));
}
#endif

} // namespace detail
