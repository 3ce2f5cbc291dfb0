// khash behind the few container methods that peers.cc uses. It needs that file's track and Fold.
#pragma once

#define kcalloc(count, size) track(calloc(count, size))
#define kmalloc(size) track(malloc(size))
#define krealloc(block, size) track(realloc(untrack(block), size))
#define kfree(block) free(untrack(block))
#include <htslib/khash.h>

#define FOLD(key) static_cast<khint_t>(Fold()(key))

// Names one of khash's generated families, so that a template can take it.
#define KHASH_FAMILY(Name, Value, is_map)                                \
    KHASH_INIT(Name, uint64_t, Value, is_map, FOLD, kh_int64_hash_equal) \
    struct Name {                                                        \
        static constexpr auto init = kh_init_##Name;                     \
        static constexpr auto destroy = kh_destroy_##Name;               \
        static constexpr auto resize = kh_resize_##Name;                 \
        static constexpr auto get = kh_get_##Name;                       \
        static constexpr auto put = kh_put_##Name;                       \
        static constexpr auto del = kh_del_##Name;                       \
    }

KHASH_FAMILY(KhashSet, uint8_t, 0);
KHASH_FAMILY(KhashBytes, uint8_t, 1);
KHASH_FAMILY(KhashWords, uint64_t, 1);

template <class Family, class Value, bool is_map> class KhashTable
{
    decltype(Family::init()) table = Family::init();

  public:
    struct Iterator {
        decltype(Family::init()) table;
        khint_t slot;

        auto operator*() const
        {
            if constexpr (is_map)
                return std::pair<uint64_t, Value &>(kh_key(table, slot), kh_val(table, slot));
            else
                return kh_key(table, slot);
        }
        Iterator &operator++()
        {
            while (++slot != kh_end(table) && !kh_exist(table, slot))
                ;
            return *this;
        }
        bool operator==(const Iterator &other) const
        {
            return slot == other.slot;
        }
        bool operator!=(const Iterator &other) const
        {
            return slot != other.slot;
        }
    };

    ~KhashTable()
    {
        Family::destroy(table);
    }
    Iterator begin() const
    {
        return ++Iterator{table, static_cast<khint_t>(-1)};
    }
    Iterator end() const
    {
        return {table, kh_end(table)};
    }
    size_t size() const
    {
        return kh_size(table);
    }
    size_t bucket_count() const
    {
        return kh_n_buckets(table);
    }
    void reserve(size_t entries)
    {
        Family::resize(table, static_cast<khint_t>(entries * 4 / 3));
    }
    Iterator find(uint64_t key) const
    {
        return {table, Family::get(table, key)};
    }
    bool contains(uint64_t key) const
    {
        return find(key) != end();
    }
    void insert(uint64_t key)
    {
        int is_new;
        Family::put(table, key, &is_new);
    }
    Value &operator[](uint64_t key)
    {
        int is_new;
        const khint_t slot = Family::put(table, key, &is_new);
        if (is_new)
            kh_val(table, slot) = 0;
        return kh_val(table, slot);
    }
    void erase(Iterator found)
    {
        Family::del(table, found.slot);
    }
    bool erase(uint64_t key)
    {
        const Iterator found = find(key);
        if (found == end())
            return false;
        erase(found);
        return true;
    }
};

struct Khash {
    static constexpr double MAX_LOAD = 0.77;
    using Set = KhashTable<KhashSet, uint8_t, false>;
    template <class V>
    using Map = KhashTable<std::conditional_t<sizeof(V) == 1, KhashBytes, KhashWords>, V, true>;
};
