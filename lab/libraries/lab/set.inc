/* ---- The set ---- */

namespace detail
{

template <class Key> struct set_kind {
    using key_type = Key;
    using value_type = Key;
    using element_type = const Key;

    template <class Allocator> struct node : handle<Key, Allocator> {
        using value_type = Key;
        Key &value() const noexcept { return this->element(); }
        friend void swap(node &a, node &b) noexcept { a.swap(b); }
    };

    static const Key &key_of(const Key &value) noexcept { return value; }

    template <class K, only_if<std::is_same<K, Key>::value> = 0>
    static const Key *key_among(const K &key) noexcept
    {
        return std::addressof(key);
    }
    template <class... Args> static no_key key_among(const Args &...) noexcept { return {}; }
};

} // namespace detail

template <class Key, class Hash = std::hash<Key>, class Equal = std::equal_to<Key>,
          class Allocator = std::allocator<Key>>
class unordered_set : public detail::container<detail::set_kind<Key>, Hash, Equal, Allocator>
{
    using base = detail::container<detail::set_kind<Key>, Hash, Equal, Allocator>;

public:
    using typename base::value_type;

    using base::base;
    unordered_set() = default;
    unordered_set(std::initializer_list<value_type> list) : base(list, 0) {}
    unordered_set(const unordered_set &other, const typename base::allocator_type &allocator)
        : base(other, allocator)
    {
    }
    unordered_set(unordered_set &&other, const typename base::allocator_type &allocator)
        : base(std::move(other), allocator)
    {
    }
    unordered_set &operator=(std::initializer_list<value_type> list)
    {
        this->assign(list);
        return *this;
    }
};

template <class Key, class Hash, class Equal, class Allocator>
void swap(unordered_set<Key, Hash, Equal, Allocator> &a,
          unordered_set<Key, Hash, Equal, Allocator> &b) noexcept(noexcept(a.swap(b)))
{
    a.swap(b);
}

template <class Key, class Hash, class Equal, class Allocator, class Predicate>
size_t erase_if(unordered_set<Key, Hash, Equal, Allocator> &set, Predicate is_unwanted)
{
    return detail::erase_where(set, is_unwanted);
}

#ifdef __cpp_deduction_guides
template <class I, class K = detail::value_in<I>, class H = std::hash<K>,
          class E = std::equal_to<K>, class A = std::allocator<K>, detail::if_function<H> = 0,
          detail::if_function<E> = 0, detail::if_allocator<A> = 0>
unordered_set(I, I, size_t = 0, H = H(), E = E(), A = A()) -> unordered_set<K, H, E, A>;
template <class I, class A, class K = detail::value_in<I>, detail::if_allocator<A> = 0>
unordered_set(I, I, size_t, A) -> unordered_set<K, std::hash<K>, std::equal_to<K>, A>;
template <class I, class H, class A, class K = detail::value_in<I>, detail::if_function<H> = 0,
          detail::if_allocator<A> = 0>
unordered_set(I, I, size_t, H, A) -> unordered_set<K, H, std::equal_to<K>, A>;

template <class K, class H = std::hash<K>, class E = std::equal_to<K>, class A = std::allocator<K>,
          detail::if_function<H> = 0, detail::if_function<E> = 0, detail::if_allocator<A> = 0>
unordered_set(std::initializer_list<K>, size_t = 0, H = H(), E = E(), A = A())
    -> unordered_set<K, H, E, A>;
template <class K, class A, detail::if_allocator<A> = 0>
unordered_set(std::initializer_list<K>, size_t, A)
    -> unordered_set<K, std::hash<K>, std::equal_to<K>, A>;
template <class K, class H, class A, detail::if_function<H> = 0, detail::if_allocator<A> = 0>
unordered_set(std::initializer_list<K>, size_t, H, A) -> unordered_set<K, H, std::equal_to<K>, A>;
#endif
