/* A worklist: takes the first number from a set until none is left. A flat table scans for it. */
#include <cstdio>
#include <unordered_set>

int main()
{
    std::unordered_set<unsigned long> waiting;
    for (unsigned long number; std::scanf("%lu", &number) == 1;)
        waiting.insert(number);
    unsigned long sum = 0;
    while (!waiting.empty()) {
        const auto first = waiting.begin();
        sum += *first;
        waiting.erase(first);
    }
    std::printf("the sum is %lu\n", sum);
}
