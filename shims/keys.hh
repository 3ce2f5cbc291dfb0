/* How the C++ containers reach the recorder, and what they tell it of their keys and types. */
#pragma once

#include <dlfcn.h>
#include <errno.h>

#include "recorder.h"

namespace lab_shim
{

/* The library is there only for the recorded run; in any other, as in the build, this is null. */
inline const recorder *load_recorder()
{
    const int saved = errno;
    void *library = dlopen(LAB_RECORDER, RTLD_NOW);
    const void *found = library ? dlsym(library, RECORDER_SYMBOL) : nullptr;
    dlerror();
    errno = saved;
    if (found)
        static_cast<const recorder *>(found)->announce();
    return static_cast<const recorder *>(found);
}

inline const recorder *the_recorder()
{
    static const recorder *const loaded = load_recorder();
    return loaded;
}
static const recorder *const loaded_at_start = the_recorder();

struct key_bytes {
    uint64_t word;
    const void *text; /* null where the key is the word */
    size_t length;
};

inline key_bytes word_bytes(uint64_t word)
{
    return {word, nullptr, recorder_word_length(word)};
}

enum key_form { opaque_form, number_form, pointer_form, double_form, text_form };

template <class K, class H, class E> constexpr key_form form_of()
{
    return !is_plain<K, H, E>::value        ? opaque_form
           : is_string<K>::value            ? text_form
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
template <class Map, class K> key_bytes bytes_of(const Map &, const K &key, form<number_form>)
{
    const uint64_t word = static_cast<uint64_t>(key);
    return word_bytes(sizeof key > sizeof(uint32_t) ? word : static_cast<uint32_t>(word));
}
template <class Map, class K> key_bytes bytes_of(const Map &, const K &key, form<pointer_form>)
{
    return word_bytes(reinterpret_cast<uintptr_t>(key));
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

constexpr const char *key_type_name(key_form form, size_t size)
{
    return form == opaque_form       ? "opaque"
           : form == text_form       ? "text"
           : form == double_form     ? "f64"
           : size > sizeof(uint32_t) ? "integer"
                                     : "u32";
}

/* lab cuts the type out of this, which needs no RTTI. */
template <class Container> const char *type_name()
{
    return __PRETTY_FUNCTION__;
}

template <class Container, key_form Form> recorder_site *site_of(size_t value_size)
{
    static recorder_site site = {type_name<Container>(),
                                 "std",
                                 key_type_name(Form, sizeof(typename Container::key_type)),
                                 sizeof(typename Container::key_type),
                                 value_size,
                                 type_id<Container>(),
                                 0,
                                 0};
    return &site;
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

/* Whether a range can be read a second time, and holds keys that need no converting. */
template <class I, class K, class V, class = void> struct can_read_keys : std::false_type {
};
template <class I, class K, class V>
struct can_read_keys<
    I, K, V,
    typename std::enable_if<
        std::is_base_of<std::forward_iterator_tag,
                        typename std::iterator_traits<I>::iterator_category>::value &&
        std::is_lvalue_reference<decltype(*std::declval<I>())>::value &&
        std::is_same<decltype(value_of<V>::key(*std::declval<I>())), const K &>::value>::type>
    : std::true_type {
};

#if __cplusplus > 201703L
template <class H, class E>
concept is_transparent = requires
{
    typename H::is_transparent;
    typename E::is_transparent;
};
#endif

/* An iterator that tells the recorder of each step, if it came from begin(). */
template <class Base> struct __attribute__((abi_tag("lab"))) walker : Base {
    const void *lab_map = nullptr;

    walker() = default;
    walker(const Base &base, const void *map = nullptr) noexcept : Base(base), lab_map(map)
    {
    }
    template <class Other,
              class = typename std::enable_if<std::is_convertible<Other, Base>::value>::type>
    walker(const walker<Other> &other) noexcept
        : Base(static_cast<const Other &>(other)), lab_map(other.lab_map)
    {
    }
    walker &operator++() noexcept
    {
        if (lab_map)
            the_recorder()->record(nullptr, lab_map, 0, RECORDER_ADVANCE, nullptr, 1);
        Base::operator++();
        return *this;
    }
    walker operator++(int) noexcept
    {
        const walker before = *this;
        ++*this;
        return before;
    }
};

} // namespace lab_shim
