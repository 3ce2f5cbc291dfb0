/* Counts the words of its input, and the pairs that they form. docs/walkthrough.md tunes it. */
#include <cstdint>
#include <cstdio>
#include <iostream>
#include <string>
#include <unordered_map>
#include <vector>

int main()
{
    std::unordered_map<std::string, uint32_t> numbers;
    std::vector<uint32_t> text;
    for (std::string word; std::cin >> word;)
        text.push_back(numbers.emplace(word, numbers.size()).first->second);

    /* Two words are a pair when they stand within this distance. */
    const size_t reach = 16;
    std::unordered_map<uint64_t, uint32_t> pairs;
    for (size_t i = 0; i + reach < text.size(); i++)
        for (size_t j = i + 1; j <= i + reach; j++)
            pairs[uint64_t{text[i]} << 32 | text[j]]++;

    std::printf("%zu different words form %zu different pairs\n", numbers.size(), pairs.size());
}
