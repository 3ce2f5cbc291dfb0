// Keeps one map of each C++ library busy in turn.
#include <absl/container/flat_hash_map.h>

#include <boost/unordered/unordered_flat_map.hpp>
#include <cstdint>
#include <ctime>
#include <map>
#include <set>
#include <string>
#include <unordered_map>
#include <vector>

template <class Key, class Use> static void keep_busy(const std::vector<Key> &keys, Use use)
{
    for (const clock_t end = clock() + CLOCKS_PER_SEC / 12; clock() < end;)
        for (const Key &key : keys)
            use(key);
}

int main()
{
    std::vector<int> numbers;
    std::vector<std::string> words;
    for (int i = 0; i < 20000; i++) {
        numbers.push_back(i * 7919 % 20011);
        words.push_back("a word that is long enough for memcmp " + std::to_string(numbers.back()));
    }
    std::map<std::string, long> ordered;
    std::set<int> set;
    std::unordered_map<std::string, int> unordered;
    boost::unordered_flat_map<int, int> flat;
    absl::flat_hash_map<int, int> swiss;
    keep_busy(words, [&](const std::string &word) { ordered[word]++; });
    keep_busy(numbers, [&](int number) { set.insert(number); });
    keep_busy(words, [&](const std::string &word) { unordered[word]++; });
    keep_busy(numbers, [&](int number) { flat[number]++; });
    keep_busy(numbers, [&](int number) { swiss[number]++; });
}
