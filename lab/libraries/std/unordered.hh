/*
 * Stands in for <unordered_map> and <unordered_set>. The library's containers are read under other
 * names, and classes derived from them take the standard ones, so the program's own text and its
 * mangled names stay as they are. lab_settings.h, which lab writes, says what those classes do.
 */
#pragma once
#pragma GCC system_header

#define unordered_map lab_standard_map
#define unordered_set lab_standard_set
#define LAB_READING_STANDARD
#if __cplusplus >= 201703L
#include <functional> /* it would ask for the map when half read, and a table needs all of it */
#endif
#include <unordered_map>
#include <unordered_set>
#undef LAB_READING_STANDARD
#undef unordered_map
#undef unordered_set

#include <stdint.h>
#include <string>

namespace std
{
template <class K, class V, class H = hash<K>, class E = equal_to<K>,
          class A = allocator<pair<const K, V>>>
class unordered_map;
template <class K, class H = hash<K>, class E = equal_to<K>, class A = allocator<K>>
class unordered_set;
} // namespace std

namespace lab_shim
{

/* In halves, because C++11 has no loops in constants and recursion is limited. */
constexpr uint64_t mix(uint64_t word)
{
    return (word ^ word >> 29) * 0x9e3779b97f4a7c15;
}
constexpr uint64_t digest(const char *text, size_t length)
{
    return length == 1 ? mix(static_cast<unsigned char>(*text))
                       : mix(mix(digest(text, length / 2)) +
                             digest(text + length / 2, length - length / 2));
}

/* The same in every build of a program, which lets a later one choose among its types. */
template <class Container> constexpr uint64_t type_id()
{
    return digest(__PRETTY_FUNCTION__, sizeof __PRETTY_FUNCTION__);
}

template <class K> struct owns_text : std::false_type {
};
template <class C, class A>
struct owns_text<std::basic_string<C, std::char_traits<C>, A>> : std::true_type {
};
template <class K> struct is_string : owns_text<K> {
};
#if __cplusplus >= 201703L
template <class C> struct is_string<std::basic_string_view<C>> : std::true_type {
};
#endif

/* Whether the key's own bytes say all that its hash and its equality do. */
template <class K, class H, class E>
struct is_plain
    : std::integral_constant<bool, (std::is_integral<K>::value || std::is_enum<K>::value ||
                                    std::is_pointer<K>::value || std::is_same<K, double>::value ||
                                    is_string<K>::value) &&
                                       std::is_same<H, std::hash<K>>::value &&
                                       (std::is_same<E, std::equal_to<K>>::value ||
                                        std::is_same<E, std::equal_to<void>>::value)> {
};

} // namespace lab_shim

#include "lab_settings.h"
#ifdef LAB_RECORDER
#include "recorded_map.hh"
#else
#include "swapped.hh"
#endif

namespace std
{

template <class K, class V, class H, class E, class A>
class unordered_map : public lab_shim::map_base<K, V, H, E, A>
{
    using lab_base = lab_shim::map_base<K, V, H, E, A>;

  public:
    using lab_base::lab_base;
    unordered_map() = default;
    /* Written out, so that the types of a list can be deduced. */
    unordered_map(initializer_list<pair<const K, V>> entries) : lab_base(entries)
    {
    }
    unordered_map &operator=(initializer_list<pair<const K, V>> entries)
    {
        this->clear();
        this->insert(entries);
        return *this;
    }
    friend void swap(unordered_map &one, unordered_map &other) noexcept
    {
        one.swap(other);
    }
};

template <class K, class H, class E, class A>
class unordered_set : public lab_shim::set_base<K, H, E, A>
{
    using lab_base = lab_shim::set_base<K, H, E, A>;

  public:
    using lab_base::lab_base;
    unordered_set() = default;
    unordered_set(initializer_list<K> keys) : lab_base(keys)
    {
    }
    unordered_set &operator=(initializer_list<K> keys)
    {
        this->clear();
        this->insert(keys);
        return *this;
    }
    friend void swap(unordered_set &one, unordered_set &other) noexcept
    {
        one.swap(other);
    }
};

#if __cplusplus >= 201703L
template <class I, class Entry = typename iterator_traits<I>::value_type>
unordered_map(I, I, size_t = 0)
    -> unordered_map<remove_const_t<typename Entry::first_type>, typename Entry::second_type>;
template <class K, class V>
unordered_map(initializer_list<pair<K, V>>, size_t = 0) -> unordered_map<remove_const_t<K>, V>;
template <class I, class K = typename iterator_traits<I>::value_type>
unordered_set(I, I, size_t = 0) -> unordered_set<K>;

namespace pmr
{
template <class K, class V, class H = hash<K>, class E = equal_to<K>>
using unordered_map = std::unordered_map<K, V, H, E, polymorphic_allocator<pair<const K, V>>>;
template <class K, class H = hash<K>, class E = equal_to<K>>
using unordered_set = std::unordered_set<K, H, E, polymorphic_allocator<K>>;
} // namespace pmr
#endif

#if __cplusplus > 201703L
template <class Container, class Test> size_t lab_erase_if(Container &container, Test test)
{
    const size_t before = container.size();
    for (auto at = container.begin(); at != container.end();)
        if (test(*at))
            container.erase(at++);
        else
            ++at;
    return before - container.size();
}
template <class K, class V, class H, class E, class A, class Test>
size_t erase_if(unordered_map<K, V, H, E, A> &map, Test test)
{
    return std::lab_erase_if(map, test);
}
template <class K, class H, class E, class A, class Test>
size_t erase_if(unordered_set<K, H, E, A> &set, Test test)
{
    return std::lab_erase_if(set, test);
}
#endif

} // namespace std
