// Boost for tasks.cc, with lab's hashes: one lookup for each operation, and no string built for
// one.
#define XXH_INLINE_ALL
#include <boost/unordered/unordered_flat_map.hpp>
#include <string>
#include <string_view>
#include <sys/mman.h>
#include <xxhash.h>

namespace
{

struct Hash {
    using is_avalanching = void;
    using is_transparent = void;
    size_t operator()(uint64_t key) const
    {
        key = (key ^ key >> 33) * 0xFF51AFD7ED558CCD;
        key = (key ^ key >> 33) * 0xC4CEB9FE1A85EC53;
        return key ^ key >> 33;
    }
    size_t operator()(std::string_view key) const
    {
        return XXH3_64bits(key.data(), key.size());
    }
};

#if KEY_BYTES == 0
using Stored = std::string;
std::string_view view(Key key)
{
    return {key.data, key.length};
}
uint64_t weight(const Stored &key)
{
    return key.size();
}
#else
using Stored = Key;
Key view(Key key)
{
    return key;
}
uint64_t weight(Key key)
{
    return key;
}
#endif

#ifdef HUGE_PAGES
template <class T> struct Allocator {
    static constexpr size_t HUGE_PAGE = 2 << 20;
    using value_type = T;
    Allocator() = default;
    template <class U> Allocator(const Allocator<U> &)
    {
    }
    T *allocate(size_t count)
    {
        const size_t bytes = count * sizeof(T);
        if (bytes < HUGE_PAGE)
            return static_cast<T *>(malloc(bytes));
        void *block = aligned_alloc(HUGE_PAGE, bytes);
        madvise(block, bytes, MADV_HUGEPAGE);
        return static_cast<T *>(block);
    }
    void deallocate(T *block, size_t)
    {
        free(block);
    }
    template <class U> bool operator==(const Allocator<U> &) const
    {
        return true;
    }
};
#else
template <class T> using Allocator = std::allocator<T>;
#endif

struct Map {
    boost::unordered_flat_map<Stored, Value, Hash, std::equal_to<>,
                              Allocator<std::pair<const Stored, Value>>>
        map;

    size_t size() const
    {
        return map.size();
    }
    void insert(Key key, const Value &value)
    {
        map.insert_or_assign(Stored(view(key)), value);
    }
    void replace(Key key, const Value &value)
    {
        const auto found = map.find(view(key));
        if (found != map.end())
            found->second = value;
        else
            insert(key, value);
    }
    bool erase(Key key)
    {
        return map.erase(view(key));
    }
    const Word *find(Key key)
    {
        const auto found = map.find(view(key));
        return found == map.end() ? nullptr : found->second.words;
    }
    uint64_t sum()
    {
        uint64_t total = 0;
        for (const auto &entry : map)
            total += weight(entry.first) + entry.second.words[0];
        return total;
    }
#if KEY_BYTES != 0
    Word count(Key key)
    {
        return ++map[key].words[0];
    }
    bool toggle(Key key, Word number)
    {
        const auto [at, is_new] = map.try_emplace(key, Value{{number}});
        if (!is_new)
            map.erase(at);
        return is_new;
    }
#endif
};

} // namespace
