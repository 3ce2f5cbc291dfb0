/* Uses the containers in every way that the recorder must see, with a type for each way. */
#include <algorithm>
#include <csignal>
#include <cstdio>
#include <functional>
#include <memory>
#include <string>
#include <sys/wait.h>
#include <thread>
#include <unistd.h>
#include <unordered_map>
#include <unordered_set>
#include <vector>

struct point {
    int x, y, z;
    bool operator==(const point &other) const
    {
        return x == other.x && y == other.y && z == other.z;
    }
};
struct point_hash {
    size_t operator()(const point &key) const
    {
        return key.x * 1000003 + key.y;
    }
};
enum class colour { red, green };
struct tree {
    std::unordered_map<const tree *, std::unique_ptr<tree>> children;
};

static struct lasting {
    std::unordered_set<long> keys;
    lasting()
    {
        keys.insert(1);
    }
    ~lasting()
    {
        keys.erase(1);
    }
} lasting;

template <class K, class V> static size_t size_of(const std::unordered_map<K, V> &map)
{
    return map.size();
}

static void use_every_member()
{
    std::unordered_map<std::string, int> words = {{"a", 1}, {"b", 2}};
    words["c"]++;
    words.insert({"d", 4});
    words.insert(std::make_pair("e", 5));
    words.emplace_hint(words.end(), "f", 6);
    words.erase(words.find("a"));
    const auto copy = words;
    auto moved = std::move(words);
    swap(words, moved);
    words.reserve(100);
    words.insert(copy.begin(), copy.end());
    for (const auto &entry : words)
        std::printf("%s ", entry.first.c_str());
    std::printf("%d %zu %d\n", copy.at("b"), size_of(copy), words == copy);
    words.clear();
#if __cplusplus > 201703L
    std::unordered_map deduced{std::pair{1.5, 'a'}};
    decltype(deduced) other;
    deduced.try_emplace(2.5, 'b');
    deduced.insert_or_assign(2.5, 'c');
    other.insert(deduced.extract(1.5));
    deduced.merge(other);
    std::erase_if(deduced, [](const auto &entry) { return entry.first > 2; });
    std::printf("%d\n", deduced.contains(1.5));
#endif
}

int main(int argc, char **argv)
{
    if (argc > 1) {
        std::unordered_set<unsigned char> after_exec;
        after_exec.insert(7);
        return 0;
    }
    use_every_member();
    for (int i = 0; i < 1000; i++) {
        std::unordered_map<colour, short> small;
        small[colour::red] = small[colour::green];
    }
    std::unordered_map<point, double, point_hash> points;
    for (int i = 0; i < 300; i++)
        points[{i, i, i}] = i;
    tree root;
    root.children[&root].reset(new tree);

    std::vector<std::thread> threads;
    for (int i = 0; i < 3; i++)
        threads.emplace_back([] {
            std::unordered_set<unsigned> own;
            for (unsigned key = 0; key < 20000; key++)
                own.insert(key);
        });
    for (auto &thread : threads)
        thread.join();

    std::unordered_map<long, long> shared;
    for (long key = 0; key < 800; key++)
        shared[key] = key;
    std::fflush(stdout);
    for (int way = 0; way < 3; way++) {
        if (fork() == 0) {
            for (long key = 0; key < 100; key++)
                shared[1000 + key] = shared.count(key);
            if (way == 0)
                execl(argv[0], argv[0], "again", nullptr);
            if (way == 1)
                std::raise(SIGKILL);
            _exit(0);
        }
        wait(nullptr);
    }
}
