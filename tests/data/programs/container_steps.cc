/*
 * Calls every member of the standard containers in a seeded order. After each step it prints the
 * result, what is left of the arguments, and the entries in the order of iteration. Lines that
 * begin with ">" say what a trace of it must hold: the event, its key or amount, and the size
 * before it.
 */
#include <algorithm>
#include <cstdio>
#include <iterator>
#include <random>
#include <set>
#include <string>
#include <unordered_map>
#include <unordered_set>
#include <utility>
#include <vector>

using std::string;

static std::mt19937 generator(2024);

static unsigned below(size_t limit)
{
    return generator() % limit;
}

static string text(const string &key)
{
    return key;
}
static string text(unsigned key)
{
    return std::to_string(key);
}
template <class K> static string text(const std::pair<K, string> &entry)
{
    return text(entry.first) + "=" + entry.second;
}

template <class Subject> static void expect(const char *event, const Subject &subject, size_t size)
{
    std::printf("> %s %s %zu\n", event, text(subject).c_str(), size);
}

template <class... Values> static void show(const Values &...values)
{
    (std::printf("[%s] ", text(values).c_str()), ...);
    std::puts("");
}

template <class Container> struct steps {
    using Key = typename Container::key_type;
    using Entry = typename Container::value_type;
    static constexpr bool is_map = !std::is_same_v<Key, Entry>;

    Container one, other;

    static Key any_key()
    {
        if constexpr (std::is_same_v<Key, string>)
            return "a key too long to lie inside " + std::to_string(below(40));
        else
            return below(40) * 13;
    }
    static Entry entry_for(const Key &key)
    {
        if constexpr (is_map)
            return {key, "a value too long to lie inside " + std::to_string(below(1000))};
        else
            return key;
    }
    static Entry any_entry()
    {
        return entry_for(any_key());
    }
    template <class Like> static const Key &key_of(const Like &entry)
    {
        if constexpr (is_map)
            return entry.first;
        else
            return entry;
    }

    /* Shows the order, and gives the keys in it. */
    static std::vector<Key> walk(const Container &container)
    {
        std::vector<Key> keys;
        expect("walk", container.size(), container.size());
        for (const Entry &entry : container) {
            std::printf("%s, ", text(entry).c_str());
            keys.push_back(key_of(entry));
        }
        show(container.bucket_count());
        return keys;
    }
    static std::set<Key> keys_of(const Container &container)
    {
        const std::vector<Key> keys = walk(container);
        return {keys.begin(), keys.end()};
    }
    template <class Range> static void expect_insertions(const Range &range, std::set<Key> held)
    {
        for (const auto &entry : range) {
            expect("insert", key_of(entry), held.size());
            held.insert(key_of(entry));
        }
    }
    static void expect_copy(size_t entries)
    {
        for (size_t i = 0; i < entries; i++)
            expect("hold", "", i);
    }
    typename Container::const_iterator nth(size_t place)
    {
        expect("walk", place, one.size());
        return std::next(one.cbegin(), place);
    }

    void look_up()
    {
        const Key key = any_key();
        const Container &constant = one;
        expect("find", key, one.size());
        switch (below(6)) {
        case 0:
            return show(one.find(key) != one.end());
        case 1:
            return show(constant.find(key) != constant.cend());
        case 2:
            return show(one.count(key));
        case 3: {
            const auto [from, to] = one.equal_range(key);
            return show(std::distance(from, to));
        }
        case 4:
            return show(constant.equal_range(key).first != one.end());
        default:
#if __cplusplus > 201703L
            return show(one.contains(key));
#else
            return show(constant.count(key));
#endif
        }
    }

    void insert()
    {
        const auto hint = nth(below(one.size() + 1));
        Entry entry = any_entry();
        expect("insert", key_of(entry), one.size());
        switch (below(6)) {
        case 0:
            show(one.insert(std::as_const(entry)).second);
            break;
        case 1:
            show(one.insert(std::move(entry)).second);
            break;
        case 2:
            show(*one.insert(hint, std::as_const(entry)));
            break;
        case 3:
            show(*one.insert(hint, std::move(entry)));
            break;
        case 4:
            show(one.emplace(std::move(entry)).second);
            break;
        default:
            show(*one.emplace_hint(hint, std::move(entry)));
        }
        show(entry);
    }

    void use_value()
    {
        if constexpr (is_map) {
            std::pair<Key, string> entry = any_entry();
            auto &[key, value] = entry;
            const unsigned way = below(14);
            expect(way < 2 ? "update" : way < 4 ? "find" : "insert", key, one.size());
            try {
                /* clang-format off */
                switch (way) {
                case 0: show(one[key] += "+"); break;
                case 1: show(one[std::move(key)]); break;
                case 2: show(one.at(key)); break;
                case 3: show(std::as_const(one).at(key)); break;
                case 4: show(one.insert(std::move(entry)).second); break;
                case 5: show(*one.insert(one.end(), std::move(entry))); break;
                case 6: show(one.try_emplace(key, std::move(value)).second); break;
                case 7: show(one.try_emplace(std::move(key), 20, 'x').second); break;
                case 8: show(*one.try_emplace(one.end(), key, std::move(value))); break;
                case 9: show(*one.try_emplace(one.cend(), std::move(key))); break;
                case 10: show(one.insert_or_assign(key, std::move(value)).second); break;
                case 11: show(one.insert_or_assign(std::move(key), value).second); break;
                case 12: show(*one.insert_or_assign(one.end(), key, std::move(value))); break;
                default: show(*one.insert_or_assign(one.end(), std::move(key), "literal"));
                }
                /* clang-format on */
            } catch (const std::out_of_range &) {
                show("absent");
            }
            show(entry);
        }
    }

    void insert_many()
    {
        std::vector<Entry> range;
        std::generate_n(std::back_inserter(range), below(20), any_entry);
        const std::initializer_list<Entry> list = {any_entry(), any_entry(), any_entry()};
        const std::set<Key> held = keys_of(one);
        switch (below(3)) {
        case 0:
            expect_insertions(range, held);
            one.insert(range.begin(), range.end());
            break;
        case 1:
            expect_insertions(range, held);
            one.insert(std::move_iterator(range.begin()), std::move_iterator(range.end()));
            break;
        default:
            expect_insertions(list, held);
            one.insert(list);
        }
        for (const Entry &entry : range)
            show(entry);
    }

    void erase()
    {
        const std::vector<Key> keys = walk(one);
        const unsigned way = below(4);
        if (way == 0 || keys.empty()) {
            const Key key = any_key();
            expect("erase", key, one.size());
            return show(one.erase(key));
        }
        const size_t first = below(keys.size()),
                     count = way == 1 ? std::min<size_t>(below(4), keys.size() - first) : 1;
        const auto from = nth(first), to = nth(first + count);
        if (way == 2)
            expect("find", keys[first], one.size());
        for (size_t i = 0; i < count; i++)
            expect("erase", keys[first + i], one.size() - i);
        show(to == (way == 1   ? one.erase(from, to)
                    : way == 2 ? one.erase(one.find(keys[first]))
                               : one.erase(from)));
    }

    void move_node()
    {
        const std::vector<Key> keys = walk(one);
        const bool by_key = keys.empty() || below(2);
        const Key key = by_key ? any_key() : keys[0];
        const auto first = nth(0);
        expect("erase", key, one.size());
        auto node = by_key ? one.extract(key) : one.extract(first);
        if (node)
            expect("insert", key, other.size());
        if (below(2)) {
            const auto [position, inserted, left] = other.insert(std::move(node));
            show(position == other.end(), inserted, left.empty());
        } else {
            show(other.insert(other.end(), std::move(node)) == other.end());
        }
        show(node.empty());
    }

    void merge()
    {
        std::set<Key> held = keys_of(one);
        const std::vector<Key> offered = walk(other);
        size_t left = offered.size();
        expect("walk", left, left);
        for (const Key &key : offered) {
            const size_t size = held.size();
            const bool moves = held.insert(key).second;
            expect(moves ? "insert" : "find", key, size);
            if (moves)
                expect("erase", key, left--);
        }
        one.merge(other);
    }

    void copy_and_compare()
    {
        const std::vector<Key> keys = walk(one);
        expect_copy(keys.size());
        Container copy = below(2) ? Container(one) : Container(one, one.get_allocator());
        size_t equal = keys.size();
        if (!keys.empty() && below(2)) { /* as many entries, of which one differs */
            equal = below(keys.size());
            Key strange = keys[equal];
            const Entry stranger = entry_for(strange += '!');
            expect("erase", keys[equal], copy.size());
            copy.erase(keys[equal]);
            expect("insert", key_of(stranger), copy.size());
            copy.insert(stranger);
        }
        expect("walk", equal, one.size());
        for (size_t i = 0; i < keys.size() && i <= equal; i++)
            expect("find", keys[i], copy.size());
        show(below(2) ? one == copy : one != copy);
    }

    void construct()
    {
        const std::initializer_list<Entry> list = {any_entry(), any_entry(), any_entry()};
        const typename Container::hasher hash;
        const typename Container::allocator_type allocator;
        const unsigned way = below(9), buckets = 1 + below(50);
        if (way > 1)
            expect("reserve", buckets, 0);
        if (way < 6)
            expect_insertions(list, {});
        walk(way == 0   ? Container(list)
             : way == 1 ? Container(list.begin(), list.end())
             : way == 2 ? Container(list, buckets, allocator)
             : way == 3 ? Container(list, buckets, hash)
             : way == 4 ? Container(list.begin(), list.end(), buckets, allocator)
             : way == 5 ? Container(list.begin(), list.end(), buckets, hash, allocator)
             : way == 6 ? Container(buckets)
             : way == 7 ? Container(buckets, allocator)
                        : Container(buckets, hash, allocator));
    }

    void assign()
    {
        switch (below(7)) {
        case 0:
            return one.swap(other);
        case 1:
            return std::swap(one, other);
        case 2: {
            Container moved(std::move(one)), again(std::move(moved), one.get_allocator());
            one = std::move(other);
            other = std::move(again);
            return;
        }
        case 3:
            expect("clear", "", other.size());
            expect_copy(one.size());
            other = one;
            return;
        case 4:
            expect("clear", "", other.size());
            return other.clear();
        default: {
            Container fresh;
            expect("clear", "", 0);
            fresh = {any_entry(), any_entry(), any_entry()};
            /* The trace has them in the order of iteration, which is known only now. */
            size_t size = 0;
            for (const Entry &entry : fresh)
                expect("insert", key_of(entry), size++);
            expect("walk", size, size);
            other = std::move(fresh);
        }
        }
    }

    void use_buckets()
    {
        const size_t amount = 1 + below(100), bucket = one.bucket(any_key());
        if (below(3) == 0) {
            expect("reserve", amount, one.size());
            return below(2) ? one.reserve(amount) : one.rehash(amount);
        }
        const size_t entries = one.bucket_size(bucket);
        for (int walks = 0; walks < 3 && entries > 0; walks++)
            expect("walk", entries, one.size());
        std::for_each(one.begin(bucket), one.end(bucket), show<Entry>);
        show(std::distance(one.cbegin(bucket), one.cend(bucket)));
    }

    void erase_some()
    {
#if __cplusplus > 201703L
        const auto is_doomed = [](const Key &key) { return text(key).back() == '3'; };
        const std::vector<Key> keys = walk(one);
        size_t size = keys.size();
        expect("walk", size, size);
        for (const Key &key : keys)
            if (is_doomed(key))
                expect("erase", key, size--);
        show(std::erase_if(one, [&](const Entry &entry) { return is_doomed(key_of(entry)); }));
#endif
    }

    void run()
    {
        static constexpr void (steps::*choices[])() = {
            &steps::look_up,   &steps::insert, &steps::use_value,   &steps::insert_many,
            &steps::erase,     &steps::merge,  &steps::move_node,   &steps::copy_and_compare,
            &steps::construct, &steps::assign, &steps::use_buckets, &steps::erase_some,
        };
        for (int step = 0; step < 3000; step++) {
            (this->*choices[below(std::size(choices))])();
            walk(one);
            walk(other);
        }
    }
};

int main()
{
    steps<std::unordered_map<string, string>>().run();
    steps<std::unordered_set<unsigned>>().run();
}
