/* The standard's deduction guides, for the classes of unordered.hh. */
#pragma once

#include "hide_macros.h"

namespace lab_shim
{

template <class T, class = void> constexpr bool is_allocator = false;
template <class T>
constexpr bool is_allocator<
    T, std::void_t<typename T::value_type, decltype(std::declval<T &>().allocate(size_t()))>> =
    true;

/*
 * After its entries a constructor takes a number of buckets, a hash and an equality, of which the
 * later may be left out, and then perhaps an allocator. `Place` counts through them.
 */
template <int Place, class H, class E, class A, class... Given> struct policies {
    using hash = H;
    using equal = E;
    using allocator = A;
};
template <int Place, class H, class E, class A, class Next, class... Rest>
struct policies<Place, H, E, A, Next, Rest...>
    : policies<Place + 1, std::conditional_t<Place == 1 && !is_allocator<Next>, Next, H>,
               std::conditional_t<Place == 2 && !is_allocator<Next>, Next, E>,
               std::conditional_t<is_allocator<Next>, Next, A>, Rest...> {
};

template <class K, class Entry, class... Given>
struct deduced : policies<0, std::hash<K>, std::equal_to<K>, std::allocator<Entry>, Given...> {
};

template <class I> using entry_of = typename std::iterator_traits<I>::value_type;
template <class I> using key_of = std::remove_const_t<typename entry_of<I>::first_type>;
template <class I> using mapped_of = typename entry_of<I>::second_type;

} // namespace lab_shim

namespace std
{

#define LAB_POLICIES(...)                                                                          \
    typename lab_shim::deduced<__VA_ARGS__>::hash, typename lab_shim::deduced<__VA_ARGS__>::equal, \
        typename lab_shim::deduced<__VA_ARGS__>::allocator

/* clang-format off */
template <class I, class... Given>
unordered_map(I, I, Given...)
    -> unordered_map<lab_shim::key_of<I>, lab_shim::mapped_of<I>,
                     LAB_POLICIES(lab_shim::key_of<I>,
                                  pair<const lab_shim::key_of<I>, lab_shim::mapped_of<I>>, Given...)>;
template <class I, class... Given>
unordered_set(I, I, Given...)
    -> unordered_set<lab_shim::entry_of<I>,
                     LAB_POLICIES(lab_shim::entry_of<I>, lab_shim::entry_of<I>, Given...)>;

/* A list in braces needs a guide that takes nothing else. */
template <class K, class V>
unordered_map(initializer_list<pair<K, V>>) -> unordered_map<remove_const_t<K>, V>;
template <class K>
unordered_set(initializer_list<K>) -> unordered_set<K>;

template <class K, class V, class Next, class... Given>
unordered_map(initializer_list<pair<K, V>>, Next, Given...)
    -> unordered_map<remove_const_t<K>, V,
                     LAB_POLICIES(remove_const_t<K>, pair<const K, V>, Next, Given...)>;
template <class K, class Next, class... Given>
unordered_set(initializer_list<K>, Next, Given...)
    -> unordered_set<K, LAB_POLICIES(K, K, Next, Given...)>;

/* The library has these from its constructors, but an inherited one gives no guide. */
template <class K, class V, class H, class E, class A, class Allocator>
unordered_map(const unordered_map<K, V, H, E, A> &, const Allocator &) -> unordered_map<K, V, H, E, A>;
template <class K, class H, class E, class A, class Allocator>
unordered_set(const unordered_set<K, H, E, A> &, const Allocator &) -> unordered_set<K, H, E, A>;
/* clang-format on */

#undef LAB_POLICIES

} // namespace std

#include "restore_macros.h"
