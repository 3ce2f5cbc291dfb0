// Every peer is fully inlined, looks each neighbour up once, erases through the iterator that it
// already has, and gets the hashes that suit it.
#include "tests/bench/peers.h"

#include <malloc.h>

#include <absl/container/flat_hash_map.h>
#include <absl/container/flat_hash_set.h>
#include <algorithm>
#include <boost/unordered/unordered_flat_map.hpp>
#include <boost/unordered/unordered_flat_set.hpp>
#include <vector>

namespace
{

// Allocators have no context to carry these in.
int64_t held_bytes, peak_bytes, bytes_at_reset;

void *track(void *block)
{
    held_bytes += static_cast<int64_t>(malloc_usable_size(block));
    peak_bytes = std::max(peak_bytes, held_bytes);
    return block;
}

void *untrack(void *block)
{
    held_bytes -= static_cast<int64_t>(malloc_usable_size(block));
    return block;
}

template <class T> struct Tracked {
    using value_type = T;
    Tracked() = default;
    template <class U> Tracked(const Tracked<U> &)
    {
    }
    T *allocate(size_t count)
    {
        return static_cast<T *>(track(malloc(count * sizeof(T))));
    }
    void deallocate(T *block, size_t)
    {
        free(untrack(block));
    }
    template <class U> bool operator==(const Tracked<U> &) const
    {
        return true;
    }
    template <class U> bool operator!=(const Tracked<U> &) const
    {
        return false;
    }
};

constexpr uint64_t FACTOR = 0xC13FA9A991E10DA5;

// lab's own hash. Boost takes the top bits, and is told not to mix them again.
struct Fib {
    using is_avalanching = void;
    size_t operator()(uint64_t key) const
    {
        return key * FACTOR;
    }
};

// Good in every bit, as Abseil needs.
struct Fold {
    using is_avalanching = void;
    size_t operator()(uint64_t key) const
    {
        const unsigned __int128 product = static_cast<unsigned __int128>(key) * FACTOR;
        return static_cast<uint64_t>(product) ^ static_cast<uint64_t>(product >> 64);
    }
};

using Equal = std::equal_to<uint64_t>;
template <class V> using Entries = Tracked<std::pair<const uint64_t, V>>;

template <class Hash> struct Boost {
    static constexpr double MAX_LOAD = 0.875;
    using Set = boost::unordered_flat_set<uint64_t, Hash, Equal, Tracked<uint64_t>>;
    template <class V> using Map = boost::unordered_flat_map<uint64_t, V, Hash, Equal, Entries<V>>;
};

struct Abseil {
    static constexpr double MAX_LOAD = 0.875;
    using Set = absl::flat_hash_set<uint64_t, Fold, Equal, Tracked<uint64_t>>;
    template <class V> using Map = absl::flat_hash_map<uint64_t, V, Fold, Equal, Entries<V>>;
};

} // namespace

#include "tests/bench/khash_adapter.hh"

namespace
{

constexpr uint64_t DX = uint64_t{1} << 32;
constexpr uint64_t STEPS[] = {-DX - 1, -DX, -DX + 1, UINT64_MAX, 1, DX - 1, DX, DX + 1};

template <class Library> struct World {
    typename Library::Set field;
    typename Library::template Map<uint8_t> counts;
    std::vector<uint64_t, Tracked<uint64_t>> births, deaths;

    void add(uint64_t cell)
    {
        for (const uint64_t step : STEPS)
            counts[cell + step]++;
        field.insert(cell);
    }

    void remove(uint64_t cell)
    {
        for (const uint64_t step : STEPS) {
            auto found = counts.find(cell + step);
            if (--(*found).second == 0)
                counts.erase(found);
        }
        field.erase(cell);
    }

    __attribute__((flatten)) void step()
    {
        births.clear();
        deaths.clear();
        for (const uint64_t cell : field) {
            auto found = counts.find(cell);
            if (found == counts.end() || ((*found).second | 1) != 3)
                deaths.push_back(cell);
        }
        for (const auto &entry : counts)
            if (entry.second == 3 && !field.contains(entry.first))
                births.push_back(entry.first);
        // As the bulk engine does, since births come in hash order. reserve() could also shrink.
        if (field.size() + births.size() > field.bucket_count() * Library::MAX_LOAD)
            field.reserve(field.size() + births.size());
        for (const uint64_t cell : births)
            add(cell);
        for (const uint64_t cell : deaths)
            remove(cell);
    }
};

template <class Library> constexpr peer peer_of(const char *name)
{
    using Life = World<Library>;
    return {
        name,
        [](const uint64_t *cells, uint64_t count) -> void * {
            auto *world = new Life;
            std::for_each(cells, cells + count, [&](uint64_t cell) { world->add(cell); });
            return world;
        },
        [](void *state, uint64_t generations) -> uint64_t {
            auto *world = static_cast<Life *>(state);
            while (generations--)
                world->step();
            return world->field.size();
        },
        [](void *world) { delete static_cast<Life *>(world); },
    };
}

} // namespace

const peer peers[] = {
    peer_of<Boost<Fib>>("Boost, fib hash"),
    peer_of<Boost<Fold>>("Boost, folded multiply"),
    peer_of<Abseil>("Abseil, folded multiply"),
    peer_of<Khash>("khash, folded multiply"),
    {},
};

void peers_reset_peak(void)
{
    bytes_at_reset = peak_bytes = held_bytes;
}

uint64_t peers_peak_bytes(void)
{
    return static_cast<uint64_t>(peak_bytes - bytes_at_reset);
}
