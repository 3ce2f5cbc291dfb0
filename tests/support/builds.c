#include "tests/support/builds.h"

#include "jit/hashes/hash.h"
#include "life/engines/engine.h"

struct variant test_variant(void)
{
    struct variant variant = variant_default();
    variant.engine = engines[0];
    return variant;
}

static int choices_in(const struct choice *choices)
{
    int count = 0;
    while (choices[count].name)
        count++;
    return count;
}

int covering_variants(void)
{
    return count_of(hashes) + choices_in(rem_choices);
}

struct variant covering_variant(int number)
{
    static const double loads[] = {0, 0.25, 0.98, 0.875};
    const int rem = number - count_of(hashes);
    struct variant variant = test_variant();
    variant.hash = rem < 0 ? hashes[number] : hash_named("mod-signed");
    variant.rem = rem < 0 ? REM_RECIPROCAL : (enum rem)rem;
    variant.index = (enum index)(number % choices_in(index_choices));
    variant.hash_call = (enum call)(number % 3);
    variant.eq_call = number % 2 ? CALL_INLINE : (enum call)(number / 2 % 3);
    variant.ops_call = (enum call)(number / 3 % 3);
    variant.load = loads[number % 4];
    variant.reserve = number % 7 == 3 ? 3000 : 0;
    if (number % 3 == 2)
        variant.isa = ISA_BASELINE;
    return variant;
}

struct build test_build(const struct variant *variant, struct program program, enum build_kind kind)
{
    g_autoptr(GError) error = NULL;
    variant_check(variant, &error);
    assert_no_error(error);
    struct build build = {.variant = variant, .program = program, .kind = kind};
    compile_builds((struct build *[]){&build}, 1, test_folder(), NULL, NULL);
    ck_assert_msg(!build.problem, "%.2000s", build.problem);
    return build;
}

struct library test_library(const struct variant *variant, struct program program,
                            enum build_kind kind)
{
    g_autoptr(GError) error = NULL;
    struct build build = test_build(variant, program, kind);
    struct library library;
    library_open(&library, build.path, 0, &error);
    assert_no_error(error);
    build_clear(&build);
    return library;
}
