#define HASHES_STRUCTS_AS_BYTES 1
#define RESERVE_NEVER_SHRINKS 1

/* The adapter's texts are no std::string, so it names the hash that the drop-in gives one. */
template <class Key> struct dropin_hash : std::hash<Key> {};
template <> struct dropin_hash<std::string_view> {
    size_t operator()(std::string_view text) const noexcept
    {
        return lab::detail::hash_bytes(text.data(), text.size());
    }
};
#undef LAB_HASH
#define LAB_HASH dropin_hash
