/* A map of pointers, which the program hashes and compares by what they point to. */
#include <cstdio>
#include <unordered_map>
#include <vector>

struct Term {
    size_t id;
};

template <> struct std::hash<Term *> {
    size_t operator()(const Term *term) const noexcept
    {
        return term->id * 2029; /* all in one of the standard map's buckets */
    }
};

template <> struct std::equal_to<Term *> {
    bool operator()(const Term *one, const Term *other) const
    {
        return one->id == other->id;
    }
};

int main()
{
    std::vector<Term> terms(3000);
    std::unordered_map<Term *, int> seen;
    seen.reserve(2000);
    for (size_t i = 0; i < terms.size(); i++) {
        terms[i].id = i % 1500;
        seen[&terms[i]]++;
    }
    std::printf("%zu\n", seen.size());
}
