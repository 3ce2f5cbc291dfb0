/*
 * Holds the macros of lab_reciprocal.h against C's own operators. It is C89 and also C++.
 * With an argument, threads and a signal handler divide at once. It prints what it finds wrong.
 */
#define _XOPEN_SOURCE 600
#include <pthread.h>
#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/time.h>

#ifdef __clang_analyzer__ /* The test generates the header, so the linter does not have it. */
#define LAB_DIV(a, b) ((a) / (b))
#define LAB_REM(a, b) ((a) % (b))
#define LAB_DIV_ASSIGN(a, b) ((a) /= (b))
#define LAB_DIV_EXPECT(a, b, expected) ((a) / (b))
#define LAB_REM_ASSIGN_EXPECT(a, b, expected) ((a) %= (b))
#else
#include "lab_reciprocal.h"
#endif

enum { EDGES = 6 * 64, RANDOM_PAIRS = 20000, THREADS = 4, DIVISORS = 1000, TURNS = 200000 };

static void require(int holds, const char *what, uint64_t a, uint64_t b)
{
    if (holds)
        return;
    printf("%s is wrong for %lx and %lx\n", what, a, b);
    exit(1);
}

static uint64_t next_random(uint64_t *state)
{
    *state = *state * 6364136223846793005U + 1442695040888963407U;
    return *state ^ *state >> 32;
}

/* Each power of two with its neighbours, and their negatives. 0 and -1 are among them. */
static uint64_t edge(unsigned index)
{
    const uint64_t near = (UINT64_C(1) << index / 6) + index % 3 - 1;
    return index % 6 < 3 ? near : 0 - near;
}

/* The least number over -1 is undefined, as is any over 0. */
#define DEFINE_CHECK(name, A, B)                                                               \
    static void name(uint64_t left, uint64_t right)                                            \
    {                                                                                          \
        typedef __typeof__((A)1 / (B)1) common;                                                \
        const A a = (A)left;                                                                   \
        const B b = (B)right;                                                                  \
        const common x = (common)a, y = (common)b;                                             \
        const int is_signed = (common)-1 < 1;                                                  \
        A rest = a, quotient = a;                                                              \
        if (y == 0 ||                                                                          \
            (is_signed && y == (common)-1 && x == (common)(UINT64_MAX << (8 * sizeof x - 1)))) \
            return;                                                                            \
        require(sizeof LAB_REM(a, b) == sizeof x, #name " size", left, right);                 \
        require((LAB_DIV(a, b) * 0 - 1 < 1) == is_signed, #name " sign", left, right);         \
        require(LAB_REM(a, b) == x % y, #name " %", left, right);                              \
        require(LAB_DIV_EXPECT(a, b, 127) == x / y, #name " /", left, right);                  \
        LAB_REM_ASSIGN_EXPECT(rest, b, 32);                                                    \
        LAB_DIV_ASSIGN(quotient, b);                                                           \
        require(rest == (A)(x % y) && quotient == (A)(x / y), #name " =", left, right);        \
    }

DEFINE_CHECK(u8_by_i8, uint8_t, int8_t)
DEFINE_CHECK(i16_by_u16, int16_t, uint16_t)
DEFINE_CHECK(i8_by_u32, int8_t, uint32_t)
DEFINE_CHECK(i32_by_i32, int32_t, int32_t)
DEFINE_CHECK(u32_by_u32, uint32_t, uint32_t)
DEFINE_CHECK(u32_by_i32, uint32_t, int32_t)
DEFINE_CHECK(u32_by_i64, uint32_t, int64_t)
DEFINE_CHECK(i32_by_u64, int32_t, uint64_t)
DEFINE_CHECK(i64_by_i64, int64_t, int64_t)
DEFINE_CHECK(u64_by_u64, uint64_t, uint64_t)

static void check_all_types(uint64_t left, uint64_t right)
{
    u8_by_i8(left, right);
    i16_by_u16(left, right);
    i8_by_u32(left, right);
    i32_by_i32(left, right);
    u32_by_u32(left, right);
    u32_by_i32(left, right);
    u32_by_i64(left, right);
    i32_by_u64(left, right);
    i64_by_i64(left, right);
    u64_by_u64(left, right);
}

/* An estimate of the quotient goes wrong first beside a large multiple of the divisor. */
static void check_values(void)
{
    uint64_t state = 1;
    unsigned i;
    for (i = 0; i < EDGES * EDGES; i++)
        check_all_types(edge(i / EDGES), edge(i % EDGES));
    for (i = 0; i < RANDOM_PAIRS; i++) {
        const uint64_t divisor = (next_random(&state) >> i % 64) + 1;
        const uint64_t dividend = next_random(&state) >> (i / 64 % 2 * 32);
        check_all_types(dividend, divisor);
        check_all_types(dividend - dividend % divisor, divisor);
        check_all_types(dividend - dividend % divisor - 1, divisor);
    }
}

static unsigned calls;

static unsigned counted(unsigned value)
{
    calls = calls * 10 + value;
    return value;
}

static void check_expressions(void)
{
    unsigned cells[] = {0, 100, 100};
    volatile double half = 0.5;
    __extension__ volatile unsigned __int128 wide = (unsigned __int128)7 << 64;
    require(LAB_REM(counted(7), counted(4)) == 3 && calls == 74, "evaluation", calls, 0);
    calls = 0;
    LAB_DIV_ASSIGN(cells[counted(1)], counted(3));
    require(cells[1] == 33 && (calls == 31 || calls == 13), "assignment", calls, 0);
    require(LAB_REM(LAB_DIV(cells[2], counted(3)), LAB_DIV(cells[2], cells[1]) + 2) == 3, "nesting",
            0, 0);
    require(LAB_DIV(3, half) > 5.9 && LAB_DIV(wide, counted(7)) >> 64 == 1, "other types", 0, 0);
}

/* More divisors than slots, so that they keep taking each other's. */
static void *divide_often(void *seed)
{
    uint64_t state = (uintptr_t)seed;
    unsigned i;
    for (i = 0; i < TURNS; i++)
        u64_by_u64(next_random(&state), i % DIVISORS);
    return NULL;
}

static void divide_in_handler(int number)
{
    unsigned i;
    for (i = 0; i < DIVISORS; i += (unsigned)number)
        u64_by_u64(UINT64_MAX - i, i);
}

static void check_threads(void)
{
    static const struct itimerval often = {{0, 500}, {0, 500}};
    static struct sigaction action;
    pthread_t threads[THREADS];
    uintptr_t i;
    action.sa_handler = divide_in_handler;
    sigaction(SIGALRM, &action, NULL);
    setitimer(ITIMER_REAL, &often, NULL);
    for (i = 0; i < THREADS; i++)
        require(pthread_create(&threads[i], NULL, divide_often, (void *)i) == 0, "a thread", i, 0);
    divide_often(NULL);
    for (i = 0; i < THREADS; i++)
        pthread_join(threads[i], NULL);
}

int main(int count, char **words)
{
    volatile int least = INT32_MIN;
    if (count > 2) /* to see it trap */
        return LAB_DIV(least, (int)strtol(words[2], NULL, 10));
    if (count > 1) {
        check_threads();
    } else {
        check_values();
        check_expressions();
    }
    return 0;
}
