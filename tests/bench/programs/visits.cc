/* String keys: finds the page that sent the most bytes, in a log of "page bytes" lines. */
#include <algorithm>
#include <iostream>
#include <string>
#include <unordered_map>

int main()
{
    std::ios::sync_with_stdio(false);
    std::unordered_map<std::string, unsigned long> sent;
    std::string page;
    for (unsigned long bytes; std::cin >> page >> bytes;)
        sent[page] += bytes;
    unsigned long most = 0;
    for (const auto &entry : sent)
        most = std::max(most, entry.second);
    std::cout << sent.size() << " pages, of which one sent " << most << " bytes\n";
}
