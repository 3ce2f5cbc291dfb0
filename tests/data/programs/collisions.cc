/* Its keys share one of the standard map's buckets, so that any other table is far faster. */
#ifdef USES_BOOST /* a header that the flat map needs, and that reads <unordered_map> */
#include <boost/container_hash/hash.hpp>
#endif
#include <cstdio>
#include <string>
#include <unordered_map>

int main(int argc, char **argv)
{
    const std::string fault = argc > 1 ? argv[1] : "";
    std::unordered_map<long, long> map;
    const long *first = &map[0];
    map.reserve(2000);
    const long buckets = 2029; /* what the standard map has now */
    for (long i = 1; i < 2000; i++)
        map[i * buckets] = i;
    if (fault == "order")
        std::printf("%ld\n", map.begin()->second);
    if (fault == "reference")
        static_cast<void>(*static_cast<const volatile long *>(first));
    if (fault == "overflow") /* which no map causes */
        static_cast<void>(static_cast<const volatile char *>(new char[1]())[1]);
    std::printf("%zu\n", map.size());
}
