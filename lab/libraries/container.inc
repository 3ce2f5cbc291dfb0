/*
 * The adapter of the C++ tables, which share one interface. LAB_MAP, LAB_SET and
 * LAB_HASH name one's templates, and its library's traits.inc has said how it differs.
 */
#ifndef PEER_CONTAINERS
#define PEER_CONTAINERS
#include <new>
#include <optional>
#include <string_view>
#include <utility>

template <class T> struct peer_allocator {
    using value_type = T;
    using is_always_equal = std::true_type;
    peer_allocator() = default;
    template <class U> peer_allocator(const peer_allocator<U> &) noexcept {}
    template <class U> bool operator==(const peer_allocator<U> &) const noexcept { return true; }
    template <class U> bool operator!=(const peer_allocator<U> &) const noexcept { return false; }

    T *allocate(size_t count)
    {
        const uint64_t size = account_size(count * sizeof(T));
        if (!account_allows(size))
            std::__throw_bad_alloc();
        try {
            T *block = std::allocator<T>().allocate(count);
            account_add(size);
            return block;
        } catch (const std::bad_alloc &) {
            account_refuse(size);
            throw;
        }
    }

    void deallocate(T *block, size_t count) noexcept
    {
        account_take(account_size(count * sizeof(T)));
        std::allocator<T>().deallocate(block, count);
    }
};

#if KEY_IS_OWNED
/* It lies, is copied and moves as std::string does. A lookup's borrows its text, at no cost. */
struct stored_key : peer_text {
    union {
        char inside[16];
        size_t capacity; /* 0 if it is borrowed */
    };

    explicit stored_key(peer_key key) : peer_text(*key), capacity(0) {}
    stored_key(const stored_key &other) : peer_text{inside, other.length}
    {
        if (length >= sizeof inside)
            data = peer_allocator<char>().allocate(capacity = length + 1);
        memcpy(const_cast<char *>(data), other.data, length);
    }
    stored_key(stored_key &&other) noexcept : peer_text(other)
    {
        if (data == other.inside)
            data = static_cast<char *>(memcpy(inside, other.inside, length));
        else
            capacity = std::exchange(other.capacity, 0);
    }
    ~stored_key()
    {
        if (data != inside && capacity)
            peer_allocator<char>().deallocate(const_cast<char *>(data), capacity);
    }
    operator peer_key() const noexcept { return this; }
};
#define SOUGHT(key) static_cast<const stored_key &>(stored_key(KEY_AT(key)))
#else
using stored_key = peer_key;
#define SOUGHT(key) std::as_const(KEY_AT(key))
#endif

#if HASH_IS_LABS
struct peer_hash {
    using is_avalanching = void; /* so that Boost takes it as it is */
    size_t operator()(peer_key key) const noexcept { return lab_hash_at(&key); }
};
#elif KEY_IS_TEXT || (KEY_IS_STRUCT && HASHES_STRUCTS_AS_BYTES)
struct bytes_hash {
    size_t operator()(const peer_key &key) const noexcept
    {
        const peer_text bytes = peer_bytes(&key);
        return LAB_HASH<std::string_view>()({bytes.data, bytes.length});
    }
};
using peer_hash = bytes_hash;
#elif KEY_IS_HASH && KEY_IS_NUMBER
/* A swap keeps the program's hash. Boost mixes a weak one, but Abseil takes it as it is. */
struct peer_hash {
    size_t operator()(peer_key key) const noexcept { return key; }
};
#else
using peer_hash = LAB_HASH<peer_key>;
#endif

#if KEY_IS_NUMBER
using peer_equality = std::equal_to<peer_key>;
#else
struct peer_equality {
    bool operator()(const peer_key &a, const peer_key &b) const noexcept { return peer_equal(&a, &b); }
};
#endif

/* After a failed allocation, a table that is lost is abandoned for an empty one. */
template <class Table> static void peer_recover(Table &table)
{
#if IS_LOST_WITHOUT_MEMORY
    new (&table) Table;
#endif
}
#endif

#if VALUE_SIZE
struct NAMED(value) {
    VALUE_PART parts[VALUE_PARTS];
};
using NAMED(table) = LAB_MAP<stored_key, NAMED(value), peer_hash, peer_equality,
                                 peer_allocator<std::pair<const stored_key, NAMED(value)>>>;
#define ENTRY_KEY(at) (at)->first
#define ENTRY_VALUE(at) &(at)->second
#else
using NAMED(table) = LAB_SET<stored_key, peer_hash, peer_equality, peer_allocator<stored_key>>;
#define ENTRY_KEY(at) *(at)
#define ENTRY_VALUE(at) (void *)&*(at)
#endif

struct MAP {
    std::optional<NAMED(table)> table; /* zeros are none */
};

struct ITERATOR {
    NAMED(table)::iterator given, next;
};

OPERATION bool NAMED(init)(struct MAP *map)
{
    map->table.emplace();
#ifdef MAX_LOAD
    map->table->max_load_factor(MAX_LOAD);
#endif
    return true;
}

OPERATION void NAMED(destroy)(struct MAP *map)
{
    map->table.reset();
}

OPERATION void NAMED(clear)(struct MAP *map)
{
    map->table->clear();
}

OPERATION uint64_t NAMED(size)(struct MAP *map)
{
    return map->table->size();
}

/* lab only ever asks for more room. Most libraries would shrink to fit. */
OPERATION bool NAMED(reserve)(struct MAP *map, uint64_t entries)
try {
#if !RESERVE_NEVER_SHRINKS
    if (entries <= map->table->bucket_count() * map->table->max_load_factor())
        return true;
#endif
    map->table->reserve(entries);
    return true;
} catch (const std::bad_alloc &) {
    peer_recover(*map->table);
    return false;
}

OPERATION void *NAMED(find)(struct MAP *map, const void *key)
{
    const auto at = map->table->find(SOUGHT(key));
    return at == map->table->end() ? nullptr : ENTRY_VALUE(at);
}

OPERATION void *NAMED(upsert)(struct MAP *map, const void *key)
try {
#if VALUE_SIZE
    return &(*map->table)[SOUGHT(key)];
#else
    return ENTRY_VALUE(map->table->insert(SOUGHT(key)).first);
#endif
} catch (const std::bad_alloc &) {
    peer_recover(*map->table);
    return nullptr;
}

OPERATION bool NAMED(erase)(struct MAP *map, const void *key)
{
    return map->table->erase(SOUGHT(key));
}

#if VALUE_SIZE
OPERATION void NAMED(decrement)(struct MAP *map, const void *key)
{
    const auto at = map->table->find(SOUGHT(key));
    if (--at->second.parts[0] == 0)
        map->table->erase(at);
}
#endif

OPERATION void NAMED(begin)(struct MAP *map, struct ITERATOR *iterator)
{
    iterator->next = map->table->begin();
}

OPERATION void *NAMED(advance)(struct MAP *map, struct ITERATOR *iterator, void *key)
{
    if (iterator->next == map->table->end())
        return nullptr;
    iterator->given = iterator->next++;
    KEY_AT(key) = ENTRY_KEY(iterator->given);
    return ENTRY_VALUE(iterator->given);
}

OPERATION void NAMED(erase_at)(struct MAP *map, struct ITERATOR *iterator)
{
    map->table->erase(iterator->given);
}

#undef ENTRY_KEY
#undef ENTRY_VALUE
