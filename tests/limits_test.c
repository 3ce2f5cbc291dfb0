/* Each limit ends in its own message, and in little memory. */
#include "lab/options/options.h"
#include "tests/support/shell.h"

#ifdef LAB_SANITIZE
#define CONFINED "" /* AddressSanitizer reserves terabytes of addresses */
#else
#define CONFINED "ulimit -v 300000; "
#endif
#define LIFE "lab life --spec=jit --once "

/* A full square of side 2^level, in a line for each level. */
#define FULL_SQUARE(level)                                                                      \
    "{ echo '[M2]'; printf '********$%.0s' {1..8}; echo; for n in $(seq $((" #level " - 3))); " \
    "do echo $((n + 3)) $n $n $n $n; done; } | "

static const struct {
    const char *script;
    int exit_code;
    const char *printed;
} CASES[] = {
    {FULL_SQUARE(20) LIFE "--pattern=- --max-cells=5000000", 1,
     "standard input:19: the pattern passes the limit of 5000000 live cells; raise --max-cells"},
    {FULL_SQUARE(62) LIFE "--pattern=-", 1, "live cells; raise --max-"},
    {FULL_SQUARE(63) LIFE "--pattern=-", 1, ":62: level 63 passes the limit of 62"},
    {"yes '40000000o$' | " LIFE "--pattern=- --max-memory=8G", 1,
     ":6: the pattern passes the limit of 200000000 live cells"},
    {"echo '2000000o!' | " LIFE "--pattern=- --max-memory=16M", 1,
     "limit of 1048576 live cells; raise --max-memory"},
    {LIFE "--pattern=soup:65536", 1, "soup:65536: the pattern passes the limit"},
    {"echo '3o!' | " LIFE "--pattern=- --max-cells=2", 1, "limit of 2 live cells"},
    {"echo '3o!' | " LIFE "--pattern=- --max-cells=3 --max-file-size=4 --max-line-size=3", 0,
     "generations of standard input"},
    {"yes '#C' | head -c 9M | gzip | " LIFE "--pattern=- --max-file-size=1M", 1,
     "the file passes the limit of 1.0"},
    {"(echo OOO | gzip; echo OOO) | " LIFE "--pattern=-", 1, "more follows its gzip data"},
    {"echo OOO | gzip >p; echo OOO >>p; " LIFE "--pattern=p", 1, "more follows its gzip data"},
    {"(echo OOO | gzip; echo OO. | gzip) | " LIFE "--pattern=- --max-cells=4", 1,
     "limit of 4 live"},
    {"yes b | tr -d '\\n' | " LIFE "--pattern=-", 1, "raise --max-line-size"},
    {LIFE "--pattern=/dev/zero", 1, "/dev/zero:1: this is binary data"},
    {LIFE "--pattern=.", 1, "Is a directory"},
    {LIFE "--pattern=absent.rle", 1, "absent.rle: No such file"},
    {"lab life --spec=jit --rounds=1 --rule=B1/S012345678 --gens=50 --max-cells=1000", 1,
     "the pattern passes the limit of 1000 live cells"},
    {LIFE "--rule=B1/S012345678 --max-memory=0.5MiB", 1, "raise --max-memory"},
    {"printf '#CXRLE Pos=2147483600,0\\nbo$2bo$3o!' | " LIFE "--pattern=-", 1, "edge of the plane"},
    {"printf 'o2000000000b3o!' | " LIFE "--pattern=- --gens=0 --save=wide.cells", 1,
     "save as .rle, or raise --max-file-size"},
    {LIFE "--modulus=$(seq -s, 100) --reserve=$(seq -s, 100)", 2, "variants"},
    {"GLIBC_TUNABLES=glibc.cpu.hwcaps=-MOVBE " LIFE "--isa=avx2", 2, "; use --isa=baseline"},
    {LIFE "--max-memory=2X", 2, "'2X' is not a size such as"},
    {LIFE "--max-memory=1.5", 2, "is not a size"},
    {LIFE "--max-memory=0", 2, "is not a size"},
    {LIFE "--max-memory=9999999999T", 2, "is not a size"},
    {LIFE "--gens=1000000000 --max-time=0.05 --format=json", 0, "\"life_engine_is_slow\""},
#ifndef LAB_SANITIZE
    {LIFE "--reserve=10000000", 1, "the limit is 146.5"},
    {LIFE "--reserve=30000000 --max-memory=8G", 1, "the system refused to let the tables grow"},
    {"echo '49000000o!' | " LIFE "--pattern=- --max-memory=8G", 1, "lab: out of memory"},
#endif
};

START_TEST(a_limit_is_named_with_the_way_to_raise_it)
{
    g_autofree char *script = g_strconcat(CONFINED, CASES[_i].script, NULL);
    assert_shell(script, CASES[_i].exit_code, CASES[_i].printed);
}

START_TEST(the_lowest_limit_of_any_enclosing_control_group_counts)
{
    g_autofree char *mount = test_new_folder();
    g_auto(Process) made =
        run_shell(mount, "mkdir -p a/b/c memory/old && echo max > a/b/c/memory.max"
                         "&& echo 900 > a/b/memory.max && echo 700 > a/memory.max"
                         "&& mkdir a/d && echo 600 > a/d/memory.high"
                         "&& echo 500 > memory/memory.limit_in_bytes");
    ck_assert_uint_eq(control_group_limit("0::/a/b/c\n", mount), 700);
    ck_assert_uint_eq(control_group_limit("0::/a/d\n", mount), 600);
    ck_assert_uint_eq(control_group_limit("5:cpu:/a\n4:memory:/old\n0::/\n", mount), 500);
    ck_assert_uint_eq(control_group_limit("5:cpu:/a\n0::/\n", mount), UINT64_MAX);
}

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, a_limit_is_named_with_the_way_to_raise_it, 0, G_N_ELEMENTS(CASES));
    tcase_add_test(tests, the_lowest_limit_of_any_enclosing_control_group_counts);
}
