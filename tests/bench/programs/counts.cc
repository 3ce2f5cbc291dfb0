/* Nothing but a map: `counts KEYS UPDATES` counts that many keys in turn, scattered as hashes. */
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <unordered_map>

int main(int, char **argv)
{
    const uint64_t keys = std::strtoull(argv[1], nullptr, 10),
                   updates = std::strtoull(argv[2], nullptr, 10);
    std::unordered_map<uint64_t, uint64_t> counts;
    for (uint64_t i = 0, key = 0; i < updates; i++, key = key + 1 < keys ? key + 1 : 0) {
        const uint64_t scattered = key * 0x9e3779b97f4a7c15;
        counts[scattered ^ scattered >> 32]++;
    }
    std::printf("%zu keys\n", counts.size());
}
