/*
 * A small map of nodes over a table of opaque entries, checked step by step against
 * std::unordered_map. Its allocations fail and throw, and its comparisons throw.
 */
#include <cstdio>
#include <cstdlib>
#include <memory>
#include <new>
#include <random>
#include <string>
#include <unordered_map>

#include "table_types.inc"

#define CHECK(condition)   \
    ((condition) ? (void)0 \
                 : (std::fprintf(stderr, "line %d: %s\n", __LINE__, #condition), std::abort()))

namespace
{

enum class fault { none, allocation_fails, allocation_throws, comparison_throws };
struct comparison_failed {
};

template <class Key, class Value, class Hash> class node_map
{
  public:
    struct node {
        uint64_t hash;
        const Key key;
        Value value;
    };
    fault planned = fault::none;
    uint64_t held_bytes = 0;

    explicit node_map(Hash hash) : hash_(hash), table_()
    {
        table_.context = this;
        CHECK(table_init(&table_, 0));
    }
    node_map(const node_map &) = delete;
    ~node_map()
    {
        clear();
        table_destroy(&table_);
        CHECK(held_bytes == 0);
    }

    size_t size()
    {
        return table_size(&table_);
    }

    Value *find(const Key &key)
    {
        const uint64_t *slot = table_find(&table_, hash_(key), word_of(&key));
        return slot ? &node_at(*slot)->value : nullptr;
    }

    /* Makes a node only if the key is absent. */
    Value &operator[](const Key &key)
    {
        if (Value *found = find(key))
            return *found;
        std::unique_ptr<node> made(new node{hash_(key), key, Value()});
        if (!table_add(&table_, made->hash, word_of(made.get())))
            throw std::bad_alloc();
        return made.release()->value;
    }

    /* Makes the node first, as std::unordered_map::emplace does. */
    std::pair<Value *, bool> emplace(const Key &key, const Value &value)
    {
        std::unique_ptr<node> made(new node{hash_(key), key, value});
        const uint64_t *slot =
            table_find_or_add(&table_, made->hash, word_of(&made->key), word_of(made.get()));
        if (!slot)
            throw std::bad_alloc();
        if (node_at(*slot) != made.get())
            return {&node_at(*slot)->value, false};
        return {&made.release()->value, true};
    }

    bool erase(const Key &key)
    {
        const uint64_t hash = hash_(key);
        uint64_t *slot = table_find(&table_, hash, word_of(&key));
        if (!slot)
            return false;
        const std::unique_ptr<node> erased(node_at(*slot));
        table_erase(&table_, hash, slot);
        return true;
    }

    /* Asks once about each node. */
    template <class Predicate> void erase_if(Predicate is_doomed)
    {
        table_iterator at;
        table_begin(&table_, &at);
        for (uint64_t entry; table_advance(&table_, &at, &entry);) {
            if (!is_doomed(*node_at(entry)))
                continue;
            table_erase_at(&table_, &at);
            delete node_at(entry);
        }
    }

    void reserve(size_t entries)
    {
        if (!table_reserve(&table_, entries))
            throw std::bad_alloc();
    }

    void clear()
    {
        erase_if([](const node &) { return true; });
        table_clear(&table_);
    }

  private:
    static uint64_t word_of(const void *address)
    {
        return reinterpret_cast<uintptr_t>(address);
    }
    static node *node_at(uint64_t entry)
    {
        return reinterpret_cast<node *>(entry);
    }
    static node_map &owner(void *context)
    {
        return *static_cast<node_map *>(context);
    }

    /* It could take the node's cached hash, but this shows that the context arrives. */
    static uint64_t hook_hash(uint64_t entry, void *context)
    {
        return owner(context).hash_(node_at(entry)->key);
    }

    static bool hook_matches(uint64_t entry, uint64_t probe, void *context)
    {
        if (owner(context).planned == fault::comparison_throws)
            throw comparison_failed();
        return node_at(entry)->key == *reinterpret_cast<const Key *>(probe);
    }

    /* Only a larger block is refused, so anything that was taken before it shows as a leak. */
    static void *hook_allocate(uint64_t bytes, void *context)
    {
        node_map &map = owner(context);
        if (bytes > map.held_bytes && map.planned == fault::allocation_throws)
            throw std::bad_alloc();
        if (bytes > map.held_bytes && map.planned == fault::allocation_fails)
            return nullptr;
        map.held_bytes += bytes;
        return ::operator new(bytes);
    }

    static void hook_release(void *block, uint64_t bytes, void *context)
    {
        CHECK(block);
        owner(context).held_bytes -= bytes;
        ::operator delete(block);
    }

#include "table_functions.inc"

    Hash hash_;
    table table_;
};

/* With few bits, many keys collide. */
struct masked_hash {
    uint64_t mask;
    template <class Key> uint64_t operator()(const Key &key) const
    {
        return std::hash<Key>()(key) & mask;
    }
};

/* Some are too long to lie inside a std::string. */
std::string text_of(uint64_t number)
{
    return std::string(number % 40, 'x') + std::to_string(number);
}

uint64_t number_of(uint64_t number)
{
    return number;
}

template <class Key> class comparison
{
  public:
    comparison(Key (*key_of)(uint64_t), uint64_t hash_mask)
        : key_of_(key_of), map_(masked_hash{hash_mask})
    {
    }

    void run()
    {
        const fault faults[] = {fault::comparison_throws, fault::allocation_fails,
                                fault::allocation_throws, fault::none};
        uint32_t failures[4] = {0};
        for (uint32_t i = 0; i < 10000; i++) {
            const Key key = key_of_(random_() % (i / 4 + 1));
            const uint64_t kind = random_() % 5;
            /* A step meets each fault in turn, until one does not touch it. */
            for (uint32_t turn = random_() % 8 ? 1 : 0;
                 !try_step(faults[turn], kind, key, text_of(i)); turn++) {
                CHECK(faults[turn] != fault::none);
                if (++failures[turn] < 20)
                    sweep(false);
            }
            CHECK(map_.size() == model_.size());
            if (i % 1000 == 0)
                sweep(i % 3000 == 0);
        }
        CHECK(failures[0] > 100 && failures[1] > 3 && failures[2] > 3);
        map_.clear();
        CHECK(map_.size() == 0 && !map_.find(model_.begin()->first));
    }

  private:
    using map_type = node_map<Key, std::string, masked_hash>;
    struct expected {
        std::string value;
        const std::string *address; /* which the map gave when the key was new */
    };

    bool try_step(fault planned, uint64_t kind, const Key &key, const std::string &value)
    {
        const uint64_t held = map_.held_bytes;
        bool succeeded = false;
        map_.planned = planned;
        try {
            step(kind, key, value);
            succeeded = true;
        } catch (const std::bad_alloc &) {
            CHECK(map_.held_bytes == held);
        } catch (const comparison_failed &) {
            CHECK(planned == fault::comparison_throws);
        }
        map_.planned = fault::none;
        return succeeded;
    }

    /* The map goes first, so that the model is unchanged if it throws. */
    void step(uint64_t kind, const Key &key, const std::string &value)
    {
        const auto known = model_.find(key);
        const std::string *address = known == model_.end() ? nullptr : known->second.address;
        switch (kind) {
        case 0: {
            std::string &stored = map_[key];
            CHECK(address ? &stored == address && stored == known->second.value : stored.empty());
            model_[key] = {stored = value, &stored};
            break;
        }
        case 1: {
            const auto result = map_.emplace(key, value);
            CHECK(result.second == model_.insert({key, {value, result.first}}).second);
            CHECK(!address || result.first == address);
            break;
        }
        case 2: {
            const bool erased = map_.erase(key);
            CHECK(erased == (model_.erase(key) == 1));
            break;
        }
        case 3:
            map_.reserve(map_.size() + 2);
            break;
        default:
            CHECK(map_.find(key) == address);
        }
    }

    /* Every entry is where it was, and is listed once. */
    void sweep(bool erases)
    {
        for (const auto &entry : model_)
            CHECK(map_.find(entry.first) == entry.second.address);
        auto unseen = model_;
        map_.erase_if([&](const typename map_type::node &node) {
            CHECK(unseen.at(node.key).value == node.value && unseen.erase(node.key));
            return erases && random_() % 2 && model_.erase(node.key);
        });
        CHECK(unseen.empty());
    }

    Key (*key_of_)(uint64_t);
    map_type map_;
    std::unordered_map<Key, expected> model_;
    std::mt19937_64 random_{1};
};

} // namespace

int main()
{
    comparison<std::string>(text_of, UINT64_MAX).run();
    comparison<std::string>(text_of, 31).run();
    comparison<uint64_t>(number_of, UINT64_MAX).run();
    std::puts("agrees");
}
