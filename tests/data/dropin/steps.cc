/*
 * The drop-in against std::unordered_map, in seeded steps. Three containers trade elements. A step
 * is tried with a fault at its first hazard, then at its second and so on until it succeeds, and
 * each failure must leave all as it was. The model also knows where every element lies.
 */
#include "dropin.hh"
#include "hostile.hh"

#include <random>
#include <unordered_map>
#include <vector>

namespace
{

using std::forward_as_tuple;

/* How each kind of container is given an element, whose value is a number. */
template <class Key, class T, class Propagates> struct map_of {
    using value_type = std::pair<const Key, T>;
    using type = lab::unordered_map<Key, T, salted_hash, std::equal_to<fragile>,
                                    counting_allocator<value_type, Propagates>>;
    using result = std::pair<typename type::iterator, bool>;

    static uint32_t key(const value_type &element)
    {
        return element.first.number();
    }
    static uint32_t value(const value_type &element)
    {
        return element.second.number();
    }
    static result emplace(type &map, uint32_t key, uint32_t value)
    {
        return map.emplace(std::piecewise_construct, forward_as_tuple(key),
                           forward_as_tuple(value));
    }
};

struct immovable_map : map_of<immovable, immovable, std::true_type> {
    static result add(type &map, uint32_t key, uint32_t value, uint32_t)
    {
        return emplace(map, key, value);
    }
    static void copy(type &)
    {
    }
};

/* A copy is equal, in the same order and as large, and a failed one leaks nothing. */
template <class Container> void check_copy(const Container &original)
{
    Container copy(0, salted_hash{1, 1}, {}, original.get_allocator());
    copy = original;
    hazards_left = -1;
    CHECK(copy == original && std::equal(copy.begin(), copy.end(), original.begin()));
    if (!copy.empty())
        copy.erase(copy.begin());
    CHECK((copy != original) == !original.empty());
}

struct fragile_map : map_of<fragile, fragile, std::false_type> {
    static result add(type &map, uint32_t key, uint32_t value, uint32_t way)
    {
        const size_t size = map.size();
        switch (way % 6) {
        case 0:
            return map.insert({key, value});
        case 1:
            return map.try_emplace(key, value);
        case 2:
            return map.emplace(fragile(key), fragile(value));
        case 3:
            return map.insert(std::make_pair(key, value));
        case 4: {
            const auto at = map.emplace_hint(map.begin(), key, value);
            return {at, map.size() > size};
        }
        default:
            return emplace(map, key, value);
        }
    }
    static void copy(type &map)
    {
        check_copy(map);
    }
};

struct fragile_set {
    using type = lab::unordered_set<fragile, salted_hash, std::equal_to<fragile>,
                                    counting_allocator<fragile>>;
    static uint32_t key(const fragile &element)
    {
        return element.number();
    }
    static uint32_t value(const fragile &element)
    {
        return element.number();
    }
    static std::pair<type::iterator, bool> add(type &set, uint32_t key, uint32_t, uint32_t way)
    {
        return way % 2 ? set.insert(fragile(key)) : set.emplace(key);
    }
    static void copy(type &set)
    {
        check_copy(set);
    }
};

template <class Kind> class comparison
{
  public:
    comparison(uint32_t seed, uint32_t hash_mask) : random_(seed), hash_mask_(hash_mask)
    {
        for (uint32_t i = 0; i < 3; i++)
            sides_.push_back(side{fresh(), {}});
    }

    void run(uint32_t steps)
    {
        uint32_t faults = 0;
        for (uint32_t i = 0; i < steps; i++) {
            const choice chosen = {below(1000), below(i / 4 % 700 + 8), below(1000), below(3),
                                   below(3)};
            for (int64_t hazards = 0; !try_step(chosen, hazards); hazards += 1 + hazards / 3)
                if (++faults % 256 == 0)
                    check_all();
            if (i % 128 == 0)
                check_all();
        }
        check_all();
        CHECK(faults > steps);
    }

  private:
    using container = typename Kind::type;
    using iterator = typename container::const_iterator;
    struct expected {
        uint32_t value;
        iterator at;
        const void *address;
    };
    struct side {
        container real;
        std::unordered_map<uint32_t, expected> model;
    };
    struct choice {
        uint32_t action, key, number, one, other;
    };
    struct loose_node {
        typename container::node_type node;
        uint32_t key;
        expected was;
    };

    uint32_t below(size_t limit)
    {
        return static_cast<uint32_t>(random_() % limit);
    }
    container fresh()
    {
        return container(0, salted_hash{below(1000), hash_mask_}, {},
                         typename container::allocator_type(&arena_));
    }

    bool try_step(const choice &chosen, int64_t hazards)
    {
        bool succeeded = true;
        hazards_left = hazards;
        try {
            step(chosen, sides_[chosen.one], sides_[chosen.other]);
        } catch (const planned_fault &) {
            succeeded = false;
        }
        hazards_left = -1;
        for (const side &each : sides_)
            CHECK(each.real.size() == each.model.size());
        return succeeded;
    }

    /* The drop-in goes first, so that the model is unchanged if it throws. */
    void step(const choice &c, side &one, side &other)
    {
        if (c.action < 500)
            add(one, c.key, c.number);
        else if (c.action < 600)
            find(one, c.key);
        else if (c.action < 680)
            erase(one, c.key);
        else if (c.action < 730)
            erase_first(one);
        else if (c.action < 850)
            extract(one, c.key);
        else if (c.action < 970)
            settle_node(one, c.number);
        else
            rare_step(c, one, other);
    }

    void rare_step(const choice &c, side &one, side &other)
    {
        if (c.action < 978) {
            swap(one.real, other.real);
            one.model.swap(other.model);
        } else if (c.action < 984) {
            c.number % 2 ? one.real.reserve(c.key) : one.real.rehash(c.key);
            CHECK(one.real.bucket_count() >= c.key);
        } else if (c.action < 990) {
            merge(one, other);
        } else if (c.action < 993) {
            erase_while_iterating(one, c.number % 4 + 2);
        } else if (c.action < 996) {
            Kind::copy(one.real);
        } else if (c.action < 998) {
            one.real.clear();
            one.model.clear();
        } else if (&one != &other) {
            one = std::move(other);
            CHECK(other.real.empty());
            other.model.clear();
        }
    }

    void add(side &s, uint32_t key, uint32_t number)
    {
        const auto result = Kind::add(s.real, key, number, number);
        const uint32_t value = Kind::value(*result.first);
        const auto known = s.model.insert({key, {value, result.first, &*result.first}});
        CHECK(result.second == known.second && result.first == known.first->second.at);
        CHECK(!result.second || value == number || std::is_same<Kind, fragile_set>::value);
    }

    void find(const side &s, uint32_t key)
    {
        const auto known = s.model.find(key);
        const iterator at = s.real.find(key);
        CHECK(at == (known == s.model.end() ? s.real.end() : known->second.at));
        const auto range = s.real.equal_range(key);
        const size_t count = s.real.count(key);
        CHECK(range.first == at && count == s.model.count(key) &&
              count == static_cast<size_t>(std::distance(range.first, range.second)));
    }

    void erase(side &s, uint32_t key)
    {
        const size_t erased = s.real.erase(key);
        CHECK(erased == s.model.erase(key));
    }

    void erase_first(side &s)
    {
        if (s.real.empty())
            return;
        CHECK(s.model.erase(Kind::key(*s.real.begin())) == 1);
        const iterator second = std::next(s.real.begin());
        CHECK(s.real.erase(s.real.begin()) == second && s.real.begin() == second);
    }

    void erase_while_iterating(side &s, uint32_t one_in)
    {
        size_t unseen = s.real.size();
        for (auto at = s.real.begin(); at != s.real.end(); unseen--)
            if (below(one_in) && s.model.erase(Kind::key(*at)))
                s.real.erase(at++);
            else
                ++at;
        CHECK(unseen == 0);
    }

    void extract(side &s, uint32_t key)
    {
        auto node = s.real.extract(key);
        CHECK(node.empty() == !s.model.count(key));
        if (node)
            loose_.push_back({std::move(node), key, s.model.at(key)});
        s.model.erase(key);
    }

    /* A loose node goes into a container, if its key is new there, or else is dropped. */
    void settle_node(side &s, uint32_t number)
    {
        if (loose_.size() < 5)
            return;
        loose_node &loose = loose_[number % loose_.size()];
        if (number % 3) {
            auto result = s.real.insert(std::move(loose.node));
            loose.was.at = result.position;
            CHECK(result.inserted == s.model.insert({loose.key, loose.was}).second);
            CHECK(result.inserted == result.node.empty());
        }
        loose = std::move(loose_.back());
        loose_.pop_back();
    }

    /* If it fails midway, some elements have gone over, and none is lost. */
    void merge(side &to, side &from)
    {
        bool failed = false;
        try {
            to.real.merge(from.real);
        } catch (const planned_fault &) {
            failed = true;
        }
        hazards_left = -1;
        for (iterator at = to.real.begin(); at != to.real.end(); ++at) {
            const uint32_t key = Kind::key(*at);
            if (to.model.count(key))
                continue;
            (to.model[key] = from.model.at(key)).at = at;
            from.model.erase(key);
        }
        if (failed)
            throw planned_fault();
        for (const auto &left : from.model)
            CHECK(to.model.count(left.first));
    }

    /* Every element is listed once, is found, and lies where it always did. */
    void check_all()
    {
        for (const side &s : sides_) {
            CHECK(static_cast<size_t>(std::distance(s.real.begin(), s.real.end())) ==
                  s.model.size());
            CHECK(s.real.load_factor() <= s.real.max_load_factor());
            for (iterator at = s.real.begin(); at != s.real.end(); ++at) {
                const expected &known = s.model.at(Kind::key(*at));
                CHECK(at == known.at && &*at == known.address && Kind::value(*at) == known.value);
                CHECK(s.real.find(Kind::key(*at)) == at && std::next(known.at) == std::next(at));
            }
        }
    }

    std::mt19937 random_;
    uint32_t hash_mask_;
    arena arena_;
    std::vector<side> sides_;
    std::vector<loose_node> loose_;
};

} // namespace

int main(int argc, char **argv)
{
    const uint32_t seed = argc > 1 ? static_cast<uint32_t>(std::atoi(argv[1])) : 1;
    comparison<fragile_map>(seed, UINT32_MAX).run(12000);
    comparison<fragile_map>(seed, 7).run(2000);
    comparison<immovable_map>(seed, UINT32_MAX).run(6000);
    comparison<fragile_set>(seed, 255).run(6000);
    CHECK(living_objects == 0);
    std::puts("agrees");
}
