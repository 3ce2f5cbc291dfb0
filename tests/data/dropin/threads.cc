/* For the thread sanitizer: readers share a map, and maps that have traded nodes stay apart. */
#include "dropin.hh"
#include "hostile.hh"

#include <thread>

using numbers = lab::unordered_map<int, int>;

static void churn(numbers &own, const numbers &shared)
{
    for (int key = 0; key < 5000; key++) {
        CHECK(shared.at(key) == key && shared.begin()->first == 0 && !shared.count(-1 - key));
        own.erase(key);
        own[-key] = key;
    }
    CHECK(numbers(shared) == shared);
    own.clear();
}

int main()
{
    numbers shared, lender, borrower;
    for (int key = 0; key < 5000; key++)
        shared[key] = lender[key] = key;
    for (int key = 0; key < 5000; key += 2)
        borrower.insert(lender.extract(key));
    std::thread other(churn, std::ref(borrower), std::cref(shared));
    churn(lender, shared);
    other.join();
    std::puts("agrees");
}
