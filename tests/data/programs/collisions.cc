/* Its keys share one of the standard map's buckets, so that any other table is far faster. */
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
    std::printf("%zu\n", map.size());
}
