/* The standard containers, with every operation reported. They gain no member, and so no size. */
#pragma once

#include "keys.hh"

namespace lab_shim
{

/* What maps and sets share. `V` is void in a set. */
template <class Container, class Base, class V> class recorded : public Base
{
    using K = typename Base::key_type;
    using H = typename Base::hasher;
    using E = typename Base::key_equal;
    using Entry = typename Base::value_type;
    using A = typename Base::allocator_type;

  protected:
    using lab_busy = busy<Container>;

  public:
    using iterator = walker<Container, typename Base::iterator>;
    using const_iterator = walker<Container, typename Base::const_iterator>;

    using Base::Base;
    recorded() = default;
    explicit recorded(size_t buckets, const H &hash = H(), const E &equal = E(),
                      const A &allocator = A())
        : Base((lab_busy(), buckets), hash, equal, allocator)
    {
        lab_event(RECORDER_RESERVE, buckets);
    }
    template <class I>
    recorded(I from, I to, size_t buckets = 0, const H &hash = H(), const E &equal = E(),
             const A &allocator = A())
        : Base(from, to, (lab_busy(), buckets), hash, equal, allocator)
    {
    }
    recorded(const recorded &other) : Base((lab_busy(), static_cast<const Base &>(other)))
    {
    }
    recorded(recorded &&other) noexcept(std::is_nothrow_move_constructible<Base>::value)
        : Base(static_cast<Base &&>(other))
    {
        lab_exchange(other);
    }
    recorded &operator=(const recorded &other)
    {
        if (this != &other)
            lab_event(RECORDER_CLEAR);
        const lab_busy meanwhile;
        Base::operator=(other);
        return *this;
    }
    recorded &operator=(recorded &&other) noexcept(std::is_nothrow_move_assignable<Base>::value)
    {
        lab_event(RECORDER_DESTROY);
        const lab_busy meanwhile;
        Base::operator=(static_cast<Base &&>(other));
        lab_exchange(other);
        return *this;
    }
    ~recorded()
    {
        lab_event(RECORDER_DESTROY);
        const lab_busy meanwhile;
        if (the_library().mark) /* the base's destructor would come too late for the mark */
            Base::clear();
    }
    void swap(recorded &other) noexcept
    {
        Base::swap(other);
        lab_exchange(other);
    }
    void clear() noexcept
    {
        lab_event(RECORDER_CLEAR);
        const lab_busy meanwhile;
        Base::clear();
    }
    void reserve(size_t entries)
    {
        lab_event(RECORDER_RESERVE, entries);
        const lab_busy meanwhile;
        Base::reserve(entries);
    }
    void rehash(size_t buckets)
    {
        lab_event(RECORDER_RESERVE, buckets);
        const lab_busy meanwhile;
        Base::rehash(buckets);
    }

    /* clang-format off */
    using Base::begin;
    using Base::cbegin;
    using Base::end;
    using Base::cend;
    iterator begin() noexcept { return lab_busy(), lab_begin<iterator>(Base::begin()); }
    const_iterator begin() const noexcept { return lab_busy(), lab_begin<const_iterator>(Base::begin()); }
    const_iterator cbegin() const noexcept { return begin(); }
    iterator end() noexcept { return Base::end(); }
    const_iterator end() const noexcept { return Base::end(); }
    const_iterator cend() const noexcept { return end(); }

#define LAB_LOOKUPS(Key, ...) \
    __VA_ARGS__ iterator find(const Key &key) { return lab_find(key), lab_busy(), Base::find(key); } \
    __VA_ARGS__ const_iterator find(const Key &key) const { return lab_find(key), lab_busy(), Base::find(key); } \
    __VA_ARGS__ size_t count(const Key &key) const { return lab_find(key), lab_busy(), Base::count(key); } \
    __VA_ARGS__ bool contains(const Key &key) const { return count(key) != 0; } \
    __VA_ARGS__ std::pair<iterator, iterator> equal_range(const Key &key) \
        { return lab_find(key), lab_busy(), Base::equal_range(key); } \
    __VA_ARGS__ std::pair<const_iterator, const_iterator> equal_range(const Key &key) const \
        { return lab_find(key), lab_busy(), Base::equal_range(key); }
    LAB_LOOKUPS(K, )
#if __cplusplus > 201703L
    LAB_LOOKUPS(Like, template <class Like> requires is_transparent<H, E>)
#endif
#undef LAB_LOOKUPS

    template <class... Parts> std::pair<iterator, bool> emplace(Parts &&...parts)
        { return lab_busy(), lab_inserted(Base::emplace(std::forward<Parts>(parts)...)); }
    template <class... Parts> iterator emplace_hint(const_iterator hint, Parts &&...parts)
        { return lab_hinted(this->size(), [&] { return Base::emplace_hint(hint, std::forward<Parts>(parts)...); }); }
    std::pair<iterator, bool> insert(const Entry &entry) { return lab_busy(), lab_inserted(Base::insert(entry)); }
    std::pair<iterator, bool> insert(Entry &&entry) { return lab_busy(), lab_inserted(Base::insert(std::move(entry))); }
    iterator insert(const_iterator hint, const Entry &entry) { return emplace_hint(hint, entry); }
    iterator insert(const_iterator hint, Entry &&entry) { return emplace_hint(hint, std::move(entry)); }
    void insert(std::initializer_list<Entry> entries) { insert(entries.begin(), entries.end()); }

    size_t erase(const K &key) { return lab_key(RECORDER_ERASE, key), lab_busy(), Base::erase(key); }
    iterator erase(iterator at) { return erase(const_iterator(at)); }
    /* clang-format on */

    iterator erase(const_iterator at)
    {
        lab_key(RECORDER_ERASE, value_of<V>::key(*at));
        const lab_busy meanwhile;
        const typename Base::const_iterator &place = at;
        return {Base::erase(place), at.lab_map};
    }
    iterator erase(const_iterator from, const_iterator to)
    {
        while (from != to)
            from = erase(from);
        return Base::erase(to, to);
    }
#if __cplusplus >= 201703L
    using node_type = typename Base::node_type;
    struct insert_return_type {
        iterator position;
        bool inserted;
        node_type node;
    };
    insert_return_type insert(node_type &&node)
    {
        const lab_busy meanwhile;
        auto result = Base::insert(std::move(node));
        if (result.position != Base::end())
            lab_inserted({result.position, result.inserted});
        return {result.position, result.inserted, std::move(result.node)};
    }
    iterator insert(const_iterator hint, node_type &&node)
    {
        if (node.empty())
            return end();
        return lab_hinted(this->size(), [&] { return Base::insert(hint, std::move(node)); });
    }
    node_type extract(const K &key)
    {
        lab_key(RECORDER_ERASE, key);
        const lab_busy meanwhile;
        return Base::extract(key);
    }
    node_type extract(const_iterator at)
    {
        lab_key(RECORDER_ERASE, value_of<V>::key(*at));
        const lab_busy meanwhile;
        return Base::extract(static_cast<const typename Base::const_iterator &>(at));
    }
    template <class Source> void merge(Source &&source)
    {
        size_t size = this->size();
        for (const auto &entry : source) {
            lab_key(RECORDER_INSERT, value_of<V>::key(entry), size);
            size += !Base::count(value_of<V>::key(entry));
        }
        const lab_busy meanwhile;
        Base::merge(source);
    }
#endif
    /*
     * The library may make room for the whole range first, which decides the order of iteration, so
     * it gets the range whole. Where its keys cannot be read again, the next event finds them.
     */
    template <class I, class = typename std::iterator_traits<I>::iterator_category>
    void insert(I from, I to)
    {
        const lab_busy meanwhile;
        lab_range(from, to, can_read_keys<I, K, V>());
    }

  protected:
    template <class Key> void lab_key(recorder_event event, const Key &key) const
    {
        lab_key(event, key, this->size());
    }
    template <class Key> void lab_find(const Key &key) const
    {
        lab_key(RECORDER_FIND, key);
    }
    std::pair<iterator, bool> lab_inserted(std::pair<typename Base::iterator, bool> result) const
    {
        lab_key(RECORDER_INSERT, value_of<V>::key(*result.first), this->size() - result.second);
        return {result.first, result.second};
    }
    template <class Insert> iterator lab_hinted(size_t before, Insert insert)
    {
        const lab_busy meanwhile;
        const typename Base::iterator at = insert();
        return lab_inserted({at, this->size() > before}).first;
    }

  private:
    template <class I> void lab_range(I from, I to, std::false_type)
    {
        Base::insert(from, to);
    }
    template <class I> void lab_range(I from, I to, std::true_type)
    {
        size_t size = this->size();
        lab_event(RECORDER_RESERVE, 0); /* catches up with what the map holds so far */
        Base::insert(from, to);
        for (; the_recorder() && from != to; ++from, size += size < this->size())
            lab_key(RECORDER_INSERT, value_of<V>::key(*from), size);
    }
    template <class Key> void lab_key(recorder_event event, const Key &key, size_t size) const
    {
        const library &loaded = the_library();
        if (!loaded.recording)
            return;
        const key_bytes bytes = lab_bytes(key);
        const uint64_t id = type_constant<Container>::value;
        if (form_of<K, H, E>() == text_form ||
            !(recorder_repeat(loaded.cursor, id, this, size, event, bytes.word) ||
              loaded.recording->record_word(id, this, size, event, bytes.word)))
            lab_send(event, bytes, size);
    }
    template <class Key> key_bytes lab_bytes(const Key &key) const
    {
        return lab_shim::bytes_of(*this, key, form<form_of<K, H, E>()>());
    }
    void lab_event(recorder_event event, size_t amount = 0) const
    {
        if (the_recorder())
            lab_send(event, {0, nullptr, amount}, this->size());
    }
    template <class Walker> Walker lab_begin(Walker first) const
    {
        lab_event(RECORDER_BEGIN);
        first.lab_map = the_recorder() ? this : nullptr;
        first.lab_fetch();
        return first;
    }
    void lab_exchange(const recorded &other) const
    {
        if (the_recorder())
            the_recorder()->exchange(this, &other);
    }
    bool lab_try(recorder_event event, const key_bytes &key, size_t size) const
    {
        return the_recorder()->record(site_of<Container, form_of<K, H, E>()>(value_of<V>::size()),
                                      this, size, event, key.text ? key.text : &key.word,
                                      key.length);
    }
    __attribute__((noinline)) void lab_send(recorder_event event, const key_bytes &key,
                                            size_t size) const
    {
        if (lab_try(event, key, size))
            return;
        for (const Entry &entry : static_cast<const Base &>(*this))
            lab_try(RECORDER_HOLD, lab_bytes(value_of<V>::key(entry)), size);
        lab_try(event, key, size);
    }
};

template <class K, class H, class E, class A>
using set_base = recorded<std::unordered_set<K, H, E, A>, std::lab_standard_set<K, H, E, A>, void>;

} // namespace lab_shim
