/* ---- Iterators and node handles ---- */

namespace detail
{

template <class Kind, class Hash, class Equal, class Allocator> class container;

/* Element is Value, or const Value where the iterator may not change it. */
template <class Value, class Element, bool IsConst> class cursor
{
public:
    using iterator_category = std::forward_iterator_tag;
    using value_type = Value;
    using difference_type = std::ptrdiff_t;
    using pointer = Element *;
    using reference = Element &;

    cursor() noexcept : at_() {}
    template <class Other, bool Converts = IsConst, only_if<Converts> = 0>
    cursor(const cursor<Value, Other, false> &other) noexcept : at_(other.at_)
    {
    }

    reference operator*() const noexcept { return *at_.value; }
    pointer operator->() const noexcept { return at_.value; }
    cursor &operator++() noexcept
    {
        at_ = at_.next();
        return *this;
    }
    cursor operator++(int) noexcept
    {
        const cursor before = *this;
        ++*this;
        return before;
    }
    friend bool operator==(const cursor &a, const cursor &b) noexcept
    {
        return a.at_.value == b.at_.value;
    }
    friend bool operator!=(const cursor &a, const cursor &b) noexcept
    {
        return a.at_.value != b.at_.value;
    }

private:
    template <class, class, bool> friend class cursor;
    template <class, class, class, class> friend class container;
    explicit cursor(position<Value> at) noexcept : at_(at) {}

    position<Value> at_;
};

/* Owns an element that is on loan from its chunk. */
template <class Value, class Allocator> class handle
{
public:
    using allocator_type = Allocator;

    constexpr handle() noexcept : home_(), nothing_() {}
    handle(handle &&other) noexcept : home_() { take(other); }
    handle &operator=(handle &&other) noexcept
    {
        handle taken(std::move(other));
        swap(taken);
        return *this;
    }
    ~handle()
    {
        if (empty())
            return;
        std::allocator_traits<Allocator>::destroy(allocator_, home_.value);
        chunk_memory<Value>::end_loan(allocator_, home_);
        let_go();
    }

    bool empty() const noexcept { return !home_.value; }
    explicit operator bool() const noexcept { return !empty(); }
    allocator_type get_allocator() const { return allocator_; }
    void swap(handle &other) noexcept
    {
        handle spare(std::move(other));
        other.take(*this);
        take(spare);
    }

protected:
    Value &element() const noexcept { return *home_.value; }

private:
    template <class, class, class, class> friend class container;

    void hold(position<Value> home, const Allocator &allocator) noexcept
    {
        ::new (static_cast<void *>(std::addressof(allocator_))) Allocator(allocator);
        home_ = home;
    }
    void let_go() noexcept
    {
        allocator_.~Allocator();
        home_ = position<Value>();
    }
    void take(handle &other) noexcept
    {
        if (other.empty())
            return;
        hold(other.home_, other.allocator_);
        other.let_go();
    }

    position<Value> home_;
    union {
        char nothing_;
        Allocator allocator_; /* unless it is empty */
    };
};

template <class Iterator, class Node> struct insert_return {
    Iterator position;
    bool inserted;
    Node node;
};

} // namespace detail
