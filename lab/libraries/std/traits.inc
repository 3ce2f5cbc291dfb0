/* There is no std::hash for a struct, so one is hashed as the string of its bytes. */
#define HASHES_STRUCTS_AS_BYTES 1

/* A node keeps such a hash, as it keeps that of a string. */
struct bytes_hash;
template <> struct std::__is_fast_hash<bytes_hash> : std::false_type {};
