/* Keys whose meaning is the program's own, and keys that it frees while they are in a map. */
#include <cstdio>
#include <cstring>
#include <string>
#include <string_view>
#include <unordered_map>
#include <unordered_set>
#include <vector>

struct term {
    size_t id;
};
enum class piece { white_pawn, black_pawn, white_king, black_king };
enum class side { white, black };

template <> struct std::hash<term *> {
    size_t operator()(const term *key) const
    {
        return key->id;
    }
};
template <> struct std::equal_to<term *> {
    bool operator()(const term *one, const term *other) const
    {
        return one->id == other->id;
    }
};
template <> struct std::hash<piece> {
    size_t operator()(piece key) const noexcept
    {
        return static_cast<size_t>(key) / 2;
    }
};
template <> struct std::equal_to<piece> {
    bool operator()(piece one, piece other) const
    {
        return static_cast<int>(one) / 2 == static_cast<int>(other) / 2;
    }
};

int main()
{
    std::vector<term> terms(300);
    std::unordered_map<term *, int> seen;
    std::unordered_map<const term *, long> addresses;
    addresses.max_load_factor(0.25);
    for (size_t i = 0; i < terms.size(); i++) {
        terms[i].id = i % 50;
        seen[&terms[i]]++;
        addresses[&terms[i]]++;
    }
    const std::unordered_set<piece> kinds = {piece::white_pawn, piece::black_pawn,
                                             piece::white_king, piece::black_king};
    const std::unordered_set<side> sides = {side::white, side::black};

    /* Each is freed before its entry is erased, so neither map ever has two. */
    std::unordered_set<term *> owned;
    std::unordered_map<std::string_view, char *> names;
    for (size_t i = 0; i < 100; i++) {
        const auto at = owned.insert(new term{i}).first;
        delete *at;
        owned.erase(at);
        char *name = strdup(("name " + std::to_string(i)).c_str());
        names[name] = name;
        const auto named = names.find(name);
        free(named->second);
        names.erase(named);
    }
    std::printf("%zu %zu %zu %zu\n", seen.size(), addresses.size(), kinds.size(), sides.size());
}
