/* What a recorded map has that a recorded set has not. */
#pragma once

#include "recorded.hh"

namespace lab_shim
{

template <class K, class V, class H, class E, class A>
class recorded_map
    : public recorded<std::unordered_map<K, V, H, E, A>, std::lab_standard_map<K, V, H, E, A>, V>
{
    using Base = std::lab_standard_map<K, V, H, E, A>;
    using Shared = recorded<std::unordered_map<K, V, H, E, A>, Base, V>;
    using typename Shared::lab_busy;
    using Inserted = std::pair<typename Shared::iterator, bool>;
    template <class Like, class Result>
    using if_entry =
        typename std::enable_if<std::is_constructible<std::pair<const K, V>, Like &&>::value,
                                Result>::type;

  public:
    using Shared::insert;
    using Shared::Shared;
    using typename Shared::const_iterator;
    using typename Shared::iterator;

    /* clang-format off */
    V &operator[](const K &key) { return this->lab_key(RECORDER_UPDATE, key), lab_busy(), Base::operator[](key); }
    V &operator[](K &&key) { return this->lab_key(RECORDER_UPDATE, key), lab_busy(), Base::operator[](std::move(key)); }
    V &at(const K &key) { return this->lab_find(key), lab_busy(), Base::at(key); }
    const V &at(const K &key) const { return this->lab_find(key), lab_busy(), Base::at(key); }
    template <class Like> if_entry<Like, Inserted> insert(Like &&entry)
        { return lab_busy(), this->lab_inserted(Base::insert(std::forward<Like>(entry))); }
    template <class Like> if_entry<Like, iterator> insert(const_iterator hint, Like &&entry)
        { return this->emplace_hint(hint, std::forward<Like>(entry)); }

#define LAB_INSERTION(name, Key) \
    template <class... Parts> Inserted name(Key key, Parts &&...parts) \
        { return lab_busy(), this->lab_inserted(Base::name(static_cast<Key>(key), std::forward<Parts>(parts)...)); } \
    template <class... Parts> iterator name(const_iterator, Key key, Parts &&...parts) \
        { return name(static_cast<Key>(key), std::forward<Parts>(parts)...).first; }
#if __cplusplus >= 201703L
    LAB_INSERTION(try_emplace, const K &)
    LAB_INSERTION(try_emplace, K &&)
    LAB_INSERTION(insert_or_assign, const K &)
    LAB_INSERTION(insert_or_assign, K &&)
#endif
#undef LAB_INSERTION
    /* clang-format on */
};

template <class K, class V, class H, class E, class A> using map_base = recorded_map<K, V, H, E, A>;

} // namespace lab_shim
