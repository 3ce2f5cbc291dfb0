/* Types that count themselves and throw on cue, and an allocator that does both. */
#pragma once

#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <map>
#include <memory>
#include <string>

#define CHECK(...) \
    ((__VA_ARGS__) \
         ? (void)0 \
         : (std::fprintf(stderr, "%s:%d: %s\n", __FILE__, __LINE__, #__VA_ARGS__), std::abort()))

struct planned_fault {
};

static int64_t hazards_left = -1; /* before one throws; negative for never */
static int64_t living_objects;

inline void hazard()
{
    if (hazards_left >= 0 && hazards_left-- == 0)
        throw planned_fault();
}

/* Its text is on the heap, where ASan sees any use after its end. */
class fragile
{
  public:
    fragile(uint32_t number = 0) : text_(std::string(20, '0') + std::to_string(number))
    {
        hazard();
        living_objects++;
    }
    fragile(const fragile &other) : fragile(other.number())
    {
    }
    fragile &operator=(const fragile &) = default;
    ~fragile()
    {
        living_objects--;
    }
    uint32_t number() const
    {
        return static_cast<uint32_t>(std::stoul(text_));
    }
    bool operator==(const fragile &other) const
    {
        hazard();
        return text_ == other.text_;
    }

  private:
    std::string text_;
};

struct alignas(16) immovable : fragile {
    immovable(uint32_t number = 0) : fragile(number)
    {
    }
    immovable(const immovable &) = delete;
};

/* Each container has a salt of its own. With a small mask, many keys collide. */
struct salted_hash {
    uint32_t salt, mask;
    size_t operator()(const fragile &key) const
    {
        hazard();
        return (key.number() ^ salt) & mask;
    }
};

struct arena {
    std::map<void *, size_t> blocks;
    size_t bytes = 0;
    ~arena()
    {
        CHECK(blocks.empty());
    }
};

template <class T, class Propagates = std::false_type> struct counting_allocator {
    using value_type = T;
    using propagate_on_container_copy_assignment = Propagates;
    using propagate_on_container_move_assignment = Propagates;
    using propagate_on_container_swap = Propagates;
    arena *source;

    explicit counting_allocator(arena *from) : source(from)
    {
    }
    template <class U>
    counting_allocator(const counting_allocator<U, Propagates> &other) : source(other.source)
    {
    }
    T *allocate(size_t count)
    {
        hazard();
        T *block = std::allocator<T>().allocate(count);
        source->bytes += source->blocks[block] = count * sizeof(T);
        return block;
    }
    void deallocate(T *block, size_t count)
    {
        CHECK(source->blocks.at(block) == count * sizeof(T));
        source->blocks.erase(block);
        source->bytes -= count * sizeof(T);
        std::allocator<T>().deallocate(block, count);
    }
    template <class U> bool operator==(const counting_allocator<U, Propagates> &other) const
    {
        return source == other.source;
    }
    template <class U> bool operator!=(const counting_allocator<U, Propagates> &other) const
    {
        return source != other.source;
    }
};
