#include <boost/unordered/hash_traits.hpp>
#include <string_view>

/* The table mixes a hash of bytes again only if it would do so for a string. */
struct bytes_hash;
template <>
struct boost::unordered::hash_is_avalanching<bytes_hash>
    : boost::unordered::hash_is_avalanching<boost::hash<std::string_view>> {};
