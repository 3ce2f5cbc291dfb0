// Compiled while the benchmark runs, beside a "dropin.hh". Each map has its default hash.
#include "tally.h"

#include "dropin.hh"

#include <algorithm>
#include <boost/unordered/unordered_flat_map.hpp>
#include <malloc.h>
#include <random>
#include <unordered_map>
#include <vector>

namespace
{

size_t held_bytes, most_bytes;

template <class T> struct Measuring {
    using value_type = T;
    Measuring() = default;
    template <class U> Measuring(const Measuring<U> &)
    {
    }
    T *allocate(size_t count)
    {
        T *block = std::allocator<T>().allocate(count);
        held_bytes += malloc_usable_size(block) + sizeof(size_t);
        most_bytes = std::max(most_bytes, held_bytes);
        return block;
    }
    void deallocate(T *block, size_t count)
    {
        held_bytes -= malloc_usable_size(block) + sizeof(size_t);
        std::allocator<T>().deallocate(block, count);
    }
    template <class U> bool operator==(const Measuring<U> &) const
    {
        return true;
    }
};

void invent(uint64_t &key, std::mt19937_64 &random)
{
    key = random();
}

void invent(std::string &key, std::mt19937_64 &random)
{
    key.resize(8 + random() % 17);
    for (char &letter : key)
        letter = static_cast<char>('a' + random() % 26);
}

template <class Key> void *make_stream(size_t distinct, size_t length, uint64_t seed)
{
    std::mt19937_64 random(seed);
    std::vector<Key> keys(distinct);
    for (Key &key : keys)
        invent(key, random);
    while (keys.size() < length)
        keys.push_back(keys[random() % distinct]);
    std::shuffle(keys.begin(), keys.end(), random);
    return new std::vector<Key>(keys); // a copy, so that long texts lie in the stream's order
}

template <class Key> void free_stream(void *stream)
{
    delete static_cast<std::vector<Key> *>(stream);
}

template <class Map> __attribute__((noinline, aligned(64))) uint64_t play(const void *stream)
{
    const auto &keys = *static_cast<const std::vector<typename Map::key_type> *>(stream);
    Map counts;
    for (const auto &key : keys)
        ++counts[key];
    uint64_t digest = counts.size();
    for (const auto &key : keys) {
        const auto found = counts.find(key);
        if (found != counts.end())
            digest += found->second;
    }
    return digest;
}

template <template <class...> class Map, class Key> size_t peak_bytes(const void *stream)
{
    using Usual = Map<Key, uint64_t>;
    most_bytes = 0;
    play<Map<Key, uint64_t, typename Usual::hasher, typename Usual::key_equal,
             Measuring<typename Usual::value_type>>>(stream);
    return most_bytes;
}

template <class Key, template <class...> class... Maps> constexpr tally tally_of()
{
    return {make_stream<Key>,
            free_stream<Key>,
            {play<Maps<Key, uint64_t>>...},
            {peak_bytes<Maps, Key>...}};
}

template <class Key>
constexpr tally
    TALLY = tally_of<Key, lab::unordered_map, std::unordered_map, boost::unordered_flat_map>();

} // namespace

extern "C" const tally integers = TALLY<uint64_t>, strings = TALLY<std::string>;
