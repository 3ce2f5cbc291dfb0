/* What the C++ containers tell the recorder of their keys and types. */
#pragma once

#include "connection.hh"

#include "hide_macros.h"

namespace lab_shim
{

struct key_bytes {
    uint64_t word;
    const void *text; /* null where the key is the word */
    size_t length;
};

inline key_bytes word_bytes(uint64_t word)
{
    return {word, nullptr, recorder_word_length(word)};
}

enum key_form { opaque_form, pointer_form, number_form, double_form, text_form };

template <class K, class H, class E> constexpr key_form form_of()
{
    return !is_plain<K, H, E>::value        ? opaque_form
           : is_text<K>()                   ? text_form
           : std::is_pointer<K>::value      ? pointer_form
           : std::is_same<K, double>::value ? double_form
           : sizeof(K) <= sizeof(uint64_t)  ? number_form
                                            : opaque_form;
}

template <key_form> struct form {
};

template <class Map, class K> key_bytes bytes_of(const Map &map, const K &key, form<opaque_form>)
{
    return word_bytes(map.hash_function()(key));
}
/* The library's hash of a pointer is its address. */
template <class Map, class K> key_bytes bytes_of(const Map &map, const K &key, form<pointer_form>)
{
    return word_bytes(map.hash_function()(key));
}
template <class Map, class K> key_bytes bytes_of(const Map &, const K &key, form<number_form>)
{
    const uint64_t word = static_cast<uint64_t>(key);
    return word_bytes(sizeof key > sizeof(uint32_t) ? word : static_cast<uint32_t>(word));
}
template <class Map> key_bytes bytes_of(const Map &, double key, form<double_form>)
{
    uint64_t word;
    __builtin_memcpy(&word, &key, sizeof word);
    return word_bytes(word << 1 ? word : 0); /* the two zeros are one key */
}
template <class Map, class K> key_bytes bytes_of(const Map &, const K &key, form<text_form>)
{
    return {0, key.data(), key.size() * sizeof *key.data()};
}

template <class V> struct value_of {
    static constexpr size_t size()
    {
        return sizeof(V);
    }
    template <class Entry> static auto key(const Entry &entry) -> decltype((entry.first))
    {
        return entry.first;
    }
};
template <> struct value_of<void> {
    static constexpr size_t size()
    {
        return 0;
    }
    template <class Entry> static const Entry &key(const Entry &entry)
    {
        return entry;
    }
};

/*
 * The key of the entry at an iterator. Where libstdc++ has stored its hash, it does not compute it
 * again, so the program may already have freed what the hash would read.
 */
template <class V, class Map, class At>
auto bytes_at(const Map &, const At &at, form<opaque_form>)
    -> decltype(word_bytes(at._M_cur->_M_hash_code))
{
    return word_bytes(at._M_cur->_M_hash_code);
}
template <class V, class Map, class At, class Form>
key_bytes bytes_at(const Map &map, const At &at, Form of_key)
{
    return lab_shim::bytes_of(map, value_of<V>::key(*at), of_key);
}

/* An iterator over a range to be inserted, which shows each entry to the map before the library. */
template <class Map, class I> struct lab_reader : std::iterator_traits<I> {
    using lab_entry = decltype(*std::declval<I &>());
    mutable I at;
    const Map *map;

    lab_reader(I first, const Map *destination) : at(std::move(first)), map(destination)
    {
    }
    lab_entry operator*() const
    {
        lab_entry entry = *at;
        map->lab_inserting(entry, 0);
        return static_cast<lab_entry &&>(entry);
    }
    lab_reader &operator++()
    {
        ++at;
        return *this;
    }
    bool operator!=(const lab_reader &other) const
    {
        return at != other.at;
    }
    bool operator==(const lab_reader &other) const
    {
        return !(at != other.at);
    }
    std::ptrdiff_t operator-(const lab_reader &other) const
    {
        return at - other.at;
    }
};

constexpr const char *key_type_name(key_form form, size_t size)
{
    return form == opaque_form       ? "opaque"
           : form == text_form       ? "text"
           : form == double_form     ? "f64"
           : size > sizeof(uint32_t) ? "integer"
                                     : "u32";
}

#ifdef NDEBUG
constexpr bool has_assertions = false;
#else
constexpr bool has_assertions = true;
#endif

/* lab cuts the type out of this, which needs no RTTI. */
template <class Container> const char *type_name()
{
    return __PRETTY_FUNCTION__;
}

template <class Container, key_form Form> recorder_site *site_of(size_t value_size)
{
    using K = typename Container::key_type;
    static recorder_site site = {
        type_name<Container>(),
        "std",
        key_type_name(Form, sizeof(K)),
        sizeof(K),
        value_size,
        type_id<Container>(),
        owns_text<K>::value,
        has_assertions,
    };
    return &site;
}

} // namespace lab_shim

#include "restore_macros.h"
