/* Uses khashl's functions at random. This is C89, and C++ too. */
#include "steps.h"

#include "khashl.h"

#define LOCAL static __inline__ __attribute__((unused))
KHASHL_MAP_INIT(LOCAL, counts_t, counts, unsigned, char, kh_hash_uint32, kh_eq_generic)
KHASHL_CSET_INIT(LOCAL, words_t, words, const char *, kh_hash_str, kh_eq_str)

static void step_on_numbers(counts_t *counts)
{
    const unsigned key = below(KEYS), choice = below(100), size = kh_size(counts);
    khint_t at;
    int absent;
    if (choice < 50) {
        expect("update", key, size);
        at = counts_put(counts, key, &absent);
        kh_val(counts, at) = (char)(absent || !kh_val(counts, at));
        printf("%u %d %d\n", at, absent, kh_val(counts, at));
    } else if (choice < 97) {
        expect("find", key, size);
        at = counts_get(counts, key);
        if (at != kh_end(counts)) {
            expect("erase", key, size);
            counts_m_del(counts, at);
        }
    } else if (choice == 97) {
        expect("reserve", 96, size);
        printf("%d\n", counts_m_resize(counts, 100));
    } else if (choice == 98) {
        expect("walk", size, size);
        for (at = 0; at < kh_end(counts); at++)
            if (kh_exist(counts, at))
                printf("%u\n", kh_key(counts, at));
    } else if (below(10) == 0) {
        printf("> clear  %u\n", size);
        counts_m_clear(counts);
    }
}

static void step_on_words(words_t *words)
{
    const unsigned key = below(KEYS);
    char *text = new_text(key);
    khint_t at;
    int absent;
    expect("find", key, kh_size(words));
    at = words_get(words, text);
    expect(at == kh_end(words) ? "insert" : "erase", key, kh_size(words));
    if (at == kh_end(words)) {
        words_put(words, text, &absent);
        return;
    }
    free_text(text);
    free_text(kh_key(words, at));
    words_cs_del(words, at);
}

int main(void)
{
    counts_t *counts = counts_m_init();
    words_t *words = words_cs_init();
    int step;
    for (step = 0; step < STEPS; step++) {
        step_on_numbers(counts);
        step_on_words(words);
    }
    counts_m_destroy(counts);
    words_cs_destroy(words);
    return 0;
}
