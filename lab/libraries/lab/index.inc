/* ---- The table, which holds a 32-bit entry for each element ---- */

namespace detail {
@TABLE_TYPES@
/* A search passes the address of its Probe. The table's context is the address of an Allocator. */
template <class Allocator, class Probe = void> struct swiss {
    static bool hook_matches(uint32_t entry, uint64_t probe, void *)
    {
        return reinterpret_cast<Probe *>(probe)->matches(entry);
    }
    static void *hook_allocate(uint64_t bytes, void *context)
    {
        return detail::allocate<uint64_t>(*static_cast<Allocator *>(context), (bytes + 7) / 8);
    }
    static void hook_release(void *block, uint64_t bytes, void *context)
    {
        detail::deallocate(*static_cast<Allocator *>(context), static_cast<uint64_t *>(block),
                           (bytes + 7) / 8);
    }
@TABLE_FUNCTIONS@};

struct entry_probe {
    uint32_t sought;
    bool matches(uint32_t entry) const noexcept { return entry == sought; }
};

} // namespace detail
