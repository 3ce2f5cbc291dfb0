/* A hash of the program's own that does not mix: counts the visits of a random walk to each cell.
 */
#include <cstdint>
#include <cstdio>
#include <unordered_map>

struct cell {
    uint32_t x, y;
    bool operator==(const cell &other) const
    {
        return x == other.x && y == other.y;
    }
};

struct cell_hash {
    size_t operator()(const cell &key) const noexcept
    {
        return size_t{key.x} << 32 | key.y;
    }
};

int main()
{
    std::unordered_map<cell, unsigned, cell_hash> visits;
    const uint32_t side = 32;
    cell at = {0, 0};
    for (int step; (step = std::getchar()) != EOF; visits[at]++) {
        at.x = (at.x + (step == 'A') - (step == 'C')) % side;
        at.y = (at.y + (step == 'G') - (step == 'T')) % side;
    }
    std::printf("%zu cells were visited\n", visits.size());
}
