/* ---- The map ---- */

namespace detail
{

template <class Key, class T> struct map_kind {
    using key_type = Key;
    using value_type = std::pair<const Key, T>;
    using element_type = value_type;

    template <class Allocator> struct node : handle<value_type, Allocator> {
        using key_type = Key;
        using mapped_type = T;
        Key &key() const noexcept { return const_cast<Key &>(this->element().first); }
        T &mapped() const noexcept { return this->element().second; }
        friend void swap(node &a, node &b) noexcept { a.swap(b); }
    };

    static const Key &key_of(const value_type &value) noexcept { return value.first; }

    /* An element must be built if that may take something over, as a unique_ptr does a pointer. */
    template <class K, class M>
    using if_needless_to_build =
        only_if<std::is_same<plain<K>, plain<Key>>::value &&
                (std::is_same<plain<M>, plain<T>>::value || std::is_scalar<T>::value)>;
    template <class K, class M, if_needless_to_build<K, M> = 0>
    static const Key *key_among(const K &key, const M &) noexcept
    {
        return std::addressof(key);
    }
    template <class K, class M, if_needless_to_build<K, M> = 0>
    static const Key *key_among(const std::pair<K, M> &pair) noexcept
    {
        return std::addressof(pair.first);
    }
    template <class... Args> static no_key key_among(const Args &...) noexcept { return {}; }
};

} // namespace detail

template <class Key, class T, class Hash = std::hash<Key>, class Equal = std::equal_to<Key>,
          class Allocator = std::allocator<std::pair<const Key, T>>>
class unordered_map : public detail::container<detail::map_kind<Key, T>, Hash, Equal, Allocator>
{
    using base = detail::container<detail::map_kind<Key, T>, Hash, Equal, Allocator>;
    template <class Pair>
    using if_pair =
        detail::only_if<std::is_constructible<typename base::value_type, Pair &&>::value>;

public:
    using mapped_type = T;
    using typename base::const_iterator;
    using typename base::iterator;
    using typename base::value_type;

    using base::base;
    unordered_map() = default;
    unordered_map(std::initializer_list<value_type> list) : base(list, 0) {}
    unordered_map(const unordered_map &other, const typename base::allocator_type &allocator)
        : base(other, allocator)
    {
    }
    unordered_map(unordered_map &&other, const typename base::allocator_type &allocator)
        : base(std::move(other), allocator)
    {
    }
    unordered_map &operator=(std::initializer_list<value_type> list)
    {
        this->assign(list);
        return *this;
    }

    using base::insert;
    template <class Pair, if_pair<Pair> = 0> std::pair<iterator, bool> insert(Pair &&pair)
    {
        return this->emplace(std::forward<Pair>(pair));
    }
    template <class Pair, if_pair<Pair> = 0> iterator insert(const_iterator, Pair &&pair)
    {
        return this->emplace(std::forward<Pair>(pair)).first;
    }

    template <class... Args> std::pair<iterator, bool> try_emplace(const Key &key, Args &&...args)
    {
        return try_key(key, std::forward<Args>(args)...);
    }
    template <class... Args> std::pair<iterator, bool> try_emplace(Key &&key, Args &&...args)
    {
        return try_key(std::move(key), std::forward<Args>(args)...);
    }
    template <class... Args> iterator try_emplace(const_iterator, const Key &key, Args &&...args)
    {
        return try_key(key, std::forward<Args>(args)...).first;
    }
    template <class... Args> iterator try_emplace(const_iterator, Key &&key, Args &&...args)
    {
        return try_key(std::move(key), std::forward<Args>(args)...).first;
    }

    template <class M> std::pair<iterator, bool> insert_or_assign(const Key &key, M &&mapped)
    {
        return put(key, std::forward<M>(mapped));
    }
    template <class M> std::pair<iterator, bool> insert_or_assign(Key &&key, M &&mapped)
    {
        return put(std::move(key), std::forward<M>(mapped));
    }
    template <class M> iterator insert_or_assign(const_iterator, const Key &key, M &&mapped)
    {
        return put(key, std::forward<M>(mapped)).first;
    }
    template <class M> iterator insert_or_assign(const_iterator, Key &&key, M &&mapped)
    {
        return put(std::move(key), std::forward<M>(mapped)).first;
    }

    LAB_HOT T &operator[](const Key &key) { return try_key(key).first->second; }
    LAB_HOT T &operator[](Key &&key) { return try_key(std::move(key)).first->second; }
    T &at(const Key &key) { return present(this->find(key))->second; }
    const T &at(const Key &key) const { return present(this->find(key))->second; }

private:
    template <class K, class... Args>
    LAB_HOT std::pair<iterator, bool> try_key(K &&key, Args &&...args)
    {
        return this->find_or_emplace(key, std::piecewise_construct,
                                     std::forward_as_tuple(std::forward<K>(key)),
                                     std::forward_as_tuple(std::forward<Args>(args)...));
    }
    template <class K, class M> std::pair<iterator, bool> put(K &&key, M &&mapped)
    {
        const std::pair<iterator, bool> result =
            try_key(std::forward<K>(key), std::forward<M>(mapped));
        if (!result.second)
            result.first->second = std::forward<M>(mapped);
        return result;
    }
    template <class Iterator> static Iterator present(Iterator found)
    {
        if (found == Iterator())
            detail::fail<std::out_of_range>("unordered_map::at");
        return found;
    }
};

template <class Key, class T, class Hash, class Equal, class Allocator>
void swap(unordered_map<Key, T, Hash, Equal, Allocator> &a,
          unordered_map<Key, T, Hash, Equal, Allocator> &b) noexcept(noexcept(a.swap(b)))
{
    a.swap(b);
}

template <class Key, class T, class Hash, class Equal, class Allocator, class Predicate>
size_t erase_if(unordered_map<Key, T, Hash, Equal, Allocator> &map, Predicate is_unwanted)
{
    return detail::erase_where(map, is_unwanted);
}

#ifdef __cpp_deduction_guides
namespace detail
{
template <class Input> using key_in = std::remove_const_t<typename value_in<Input>::first_type>;
template <class Input> using mapped_in = typename value_in<Input>::second_type;
} // namespace detail

template <class I, class K = detail::key_in<I>, class T = detail::mapped_in<I>,
          class H = std::hash<K>, class E = std::equal_to<K>,
          class A = std::allocator<std::pair<const K, T>>, detail::if_function<H> = 0,
          detail::if_function<E> = 0, detail::if_allocator<A> = 0>
unordered_map(I, I, size_t = 0, H = H(), E = E(), A = A()) -> unordered_map<K, T, H, E, A>;
template <class I, class A, class K = detail::key_in<I>, detail::if_allocator<A> = 0>
unordered_map(I, I, A) -> unordered_map<K, detail::mapped_in<I>, std::hash<K>, std::equal_to<K>, A>;
template <class I, class A, class K = detail::key_in<I>, detail::if_allocator<A> = 0>
unordered_map(I, I, size_t, A)
    -> unordered_map<K, detail::mapped_in<I>, std::hash<K>, std::equal_to<K>, A>;
template <class I, class H, class A, class K = detail::key_in<I>, detail::if_function<H> = 0,
          detail::if_allocator<A> = 0>
unordered_map(I, I, size_t, H, A) -> unordered_map<K, detail::mapped_in<I>, H, std::equal_to<K>, A>;

template <class K, class T, class H = std::hash<std::remove_const_t<K>>,
          class E = std::equal_to<std::remove_const_t<K>>,
          class A = std::allocator<std::pair<const K, T>>, detail::if_function<H> = 0,
          detail::if_function<E> = 0, detail::if_allocator<A> = 0>
unordered_map(std::initializer_list<std::pair<K, T>>, size_t = 0, H = H(), E = E(), A = A())
    -> unordered_map<std::remove_const_t<K>, T, H, E, A>;
template <class K, class T, class A, detail::if_allocator<A> = 0>
unordered_map(std::initializer_list<std::pair<K, T>>, A)
    -> unordered_map<K, T, std::hash<K>, std::equal_to<K>, A>;
template <class K, class T, class A, detail::if_allocator<A> = 0>
unordered_map(std::initializer_list<std::pair<K, T>>, size_t, A)
    -> unordered_map<K, T, std::hash<K>, std::equal_to<K>, A>;
template <class K, class T, class H, class A, detail::if_function<H> = 0,
          detail::if_allocator<A> = 0>
unordered_map(std::initializer_list<std::pair<K, T>>, size_t, H, A)
    -> unordered_map<K, T, H, std::equal_to<K>, A>;
#endif
