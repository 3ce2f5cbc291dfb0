/* How the C++ containers reach the recorder, and what they tell it of their keys and types. */
#pragma once

#include <dlfcn.h>
#include <errno.h>

#include "recorder.h"

namespace lab_shim
{

/* One of the first two at most is set. The build's own runs find no library. */
struct library {
    const recorder *recording;
    volatile uint64_t *(*mark)();
    recorder_cursor *cursor; /* with `recording` */
};

inline library load_library()
{
    const int saved = errno;
    void *file = dlopen(LAB_RECORDER, RTLD_NOW);
    const auto found = static_cast<const recorder *>(file ? dlsym(file, RECORDER_SYMBOL) : nullptr);
    dlerror();
    errno = saved;
    if (!found)
        return {nullptr, nullptr, nullptr};
    found->announce();
    return found->is_sampled() ? library{nullptr, found->mark, nullptr}
                               : library{found, nullptr, found->cursor()};
}

inline const library &the_library()
{
    static const library loaded = load_library();
    return loaded;
}

inline const recorder *the_recorder()
{
    return the_library().recording;
}
static const recorder *const loaded_at_start = the_recorder();

/* While one lives, the thread's time goes to that site. */
class busy_in
{
    volatile uint64_t *const mark = the_library().mark ? the_library().mark() : nullptr;
    const uint64_t before = mark ? *mark : 0;

  public:
    explicit busy_in(uint64_t type_id) noexcept
    {
        if (mark)
            *mark = type_id;
        __atomic_signal_fence(__ATOMIC_SEQ_CST);
    }
    ~busy_in()
    {
        __atomic_signal_fence(__ATOMIC_SEQ_CST);
        if (mark)
            *mark = before;
    }
};

template <class Container>
using type_constant = std::integral_constant<uint64_t, type_id<Container>()>;

template <class Container> struct busy : busy_in {
    busy() noexcept : busy_in(type_constant<Container>::value)
    {
    }
};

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
    static recorder_site site = {type_name<Container>(),
                                 "std",
                                 key_type_name(Form, sizeof(typename Container::key_type)),
                                 sizeof(typename Container::key_type),
                                 value_size,
                                 type_id<Container>(),
                                 owns_text<typename Container::key_type>::value,
                                 has_assertions,
                                 false,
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
template <class Container, class Base> struct __attribute__((abi_tag("lab"))) walker : Base {
    const void *lab_map = nullptr;

    walker() = default;
    walker(const Base &base, const void *map = nullptr) noexcept : Base(base), lab_map(map)
    {
    }
    template <class Other,
              class = typename std::enable_if<std::is_convertible<Other, Base>::value>::type>
    walker(const walker<Container, Other> &other) noexcept
        : Base(static_cast<const Other &>(other)), lab_map(other.lab_map)
    {
    }
    walker &operator++() noexcept
    {
        if (lab_map)
            the_recorder()->record(nullptr, lab_map, 0, RECORDER_ADVANCE, nullptr, 1);
        const busy<Container> meanwhile;
        Base::operator++();
        lab_fetch();
        return *this;
    }
    /* Else the wait for the next node would pass for the program's own work. */
    void lab_fetch() const noexcept
    {
        if (static_cast<const Base &>(*this) != Base())
            static_cast<void>(*&reinterpret_cast<const volatile char &>(**this) + 0);
    }
    walker operator++(int) noexcept
    {
        const walker before = *this;
        ++*this;
        return before;
    }
};

} // namespace lab_shim
