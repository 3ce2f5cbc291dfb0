/* Valid C++ whose macros, global names and deductions must not meet the recorder's own. */
#define K 31
#define V 2
#define I 1.0fi
#define H(x) x
#define Base @
#define Container @
#define amount @
#define cursor @
#define entry @
#define event @
#define library @
#define mark @
#define record @
#define word @
#include <unordered_map>
#include <unordered_set>

static_assert(K == 31 && H(V) == 2, "the program's macros are back");

/* None of the C library's headers has been included. */
static int dlopen, errno, random, remove, uint64_t, Dl_info, RTLD_NOW, RECORDER_FIND;
struct recorder {
    std::unordered_map<long, int> counts;
};

/* A derived class sees the names in its bases before these. */
struct Entry {
    int number;
};
struct E {
};
struct recorded {
};
struct Table : std::unordered_map<int, Entry> {
    using unordered_map::unordered_map;
    Entry first;
    E empty_one;
    recorded third;
};

struct Mix {
    std::size_t operator()(int key) const noexcept
    {
        return key * 31u;
    }
};

/* An iterator with no more than a range's insertion needs. */
struct Counter {
    int number;
    int operator*() const
    {
        return number;
    }
    void operator++()
    {
        number++;
    }
    bool operator!=(Counter end) const
    {
        return number != end.number;
    }
};

#if __cplusplus >= 201703L
template <class Expected, class Deduced> void check(const Deduced &)
{
    static_assert(std::is_same_v<Expected, Deduced>);
}

template <class T> struct Pool : std::allocator<T> {
    template <class U> struct rebind {
        using other = Pool<U>;
    };
    Pool() = default;
    template <class U> Pool(const Pool<U> &)
    {
    }
};

static void deduce()
{
    using std::unordered_map, std::unordered_set;
    using Hash = std::hash<int>;
    using Equal = std::equal_to<int>;
    using Any = std::equal_to<>;
    using Pairs = Pool<std::pair<const int, char>>;
    const std::pair<int, char> pair{1, 'a'}, *from = &pair, *to = from + 1;
    check<unordered_map<int, char>>(unordered_map(from, to));
    check<unordered_map<int, char>>(unordered_map{pair, pair});
    check<unordered_map<int, char>>(unordered_map({pair}, 8));
    check<unordered_map<int, char, Mix>>(unordered_map(from, to, 8, Mix()));
    check<unordered_map<int, char, Mix, Any>>(unordered_map({pair}, 8, Mix(), Any()));
    check<unordered_map<int, char, Mix, Any, Pairs>>(
        unordered_map(from, to, 0, Mix(), Any(), Pairs()));
    check<unordered_map<int, char, Hash, Equal, Pairs>>(unordered_map(from, to, 8, Pairs()));
    check<unordered_map<int, char, Hash, Equal, Pairs>>(unordered_map({pair}, 8, Pairs()));
    check<unordered_map<int, char, Mix, Equal, Pairs>>(unordered_map(from, to, 8, Mix(), Pairs()));
    check<unordered_map<int, char, Mix, Equal, Pairs>>(unordered_map({pair}, 8, Mix(), Pairs()));
    const unordered_map<int, char> map;
    check<unordered_map<int, char>>(unordered_map{map});
    check<unordered_map<int, char>>(unordered_map(map, map.get_allocator()));

    const int *first = &pair.first, *last = first + 1;
    check<unordered_set<int>>(unordered_set(first, last));
    check<unordered_set<int>>(unordered_set{1, 2});
    check<unordered_set<int, Mix>>(unordered_set(first, last, 8, Mix()));
    check<unordered_set<int, Mix, Any>>(unordered_set({1, 2}, 8, Mix(), Any()));
    check<unordered_set<int, Hash, Equal, Pool<int>>>(unordered_set(first, last, 8, Pool<int>()));
    check<unordered_set<int, Mix, Equal, Pool<int>>>(unordered_set({1}, 8, Mix(), Pool<int>()));
    const unordered_set<int> set;
    check<unordered_set<int>>(unordered_set{set});
    check<unordered_set<int>>(unordered_set(set, set.get_allocator()));

    std::unordered_multiset<int> several = {1, 1, 2};
    unordered_set<int, Mix> mixed = {2, 3};
    unordered_set<int> merged;
    merged.merge(several);
    merged.merge(std::move(mixed));
    several.merge(merged);
}
#endif

int main()
{
    recorder counted;
    counted.counts[K]++;
    Table table(8);
    table[1].number = 1;
    std::unordered_set<int> numbers(Counter{0}, Counter{3});
    /* libstdc++ gives these two the same iterators. */
    std::unordered_map<int, Entry, Mix> mixed = {{1, {1}}};
    std::unordered_map<int, Entry>::const_iterator found = mixed.find(1);
#if __cplusplus >= 201703L
    deduce();
#endif
    static_assert(std::is_nothrow_move_constructible<recorder>::value, "as the library's is");
    return found->second.number + numbers.size() == 4 ? 0 : 1;
}
