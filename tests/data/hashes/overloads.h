/* The same hash as C++ offers it, in a header whose name does not say so. */
#include "shapes.h"

namespace lib
{
inline uint64_t Hash(uint64_t key)
{
    return sum(&key, 8, 0);
}
inline uint32_t Hash(const char *data, size_t length)
{
    return sum(data, length, 0);
}

struct point {
    uint32_t x, y;
};

struct Hasher {
    size_t operator()(const point &key) const noexcept
    {
        return sum(&key, 8, 0);
    }
};
} // namespace lib

template <class T> T of_any(T key)
{
    return sum(&key, sizeof key, 0);
}
inline uint64_t by_reference(const uint64_t &key)
{
    return of_any(key);
}
