/* Thousands of small maps: counts the triangles of a graph, given as pairs of numbers. */
#include <cstdio>
#include <unordered_set>
#include <vector>

int main()
{
    std::vector<std::unordered_set<unsigned>> neighbours;
    for (unsigned from, to; std::scanf("%u %u", &from, &to) == 2;) {
        while (neighbours.size() <= from || neighbours.size() <= to)
            neighbours.emplace_back();
        neighbours[from].insert(to);
        neighbours[to].insert(from);
    }
    unsigned long triangles = 0;
    for (unsigned first = 0; first < neighbours.size(); first++)
        for (const unsigned second : neighbours[first])
            if (second > first)
                for (const unsigned third : neighbours[second])
                    triangles += third > second && neighbours[first].count(third);
    std::printf("%lu triangles\n", triangles);
}
