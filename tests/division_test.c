/* The header that the reciprocal remedy adds, under each compiler and standard. */
#include <signal.h>

#include "jit/division/division.h"
#include "tests/support/compilers.h"
#include "tests/support/process.h"

#define WARNINGS "-pedantic-errors -Wconversion -Wsign-conversion -Wshadow -Wcast-qual"

static char *compile(const char *compiler, const char *flags, const char *source)
{
    g_autofree char *header = division_header(), *path = test_file("source.c", source);
    g_autofree char *folder = g_path_get_dirname(path);
    g_autofree char *header_path = g_build_filename(folder, DIVISION_HEADER, NULL);
    ck_assert(g_file_set_contents(header_path, header, -1, NULL));
    return test_compile(compiler, flags, path);
}

static char *compile_checker(const char *compiler, const char *flags)
{
    g_autofree char *source = NULL;
    ck_assert(g_file_get_contents(LAB_SOURCE_DIR "/tests/data/programs/reciprocals.c", &source,
                                  NULL, NULL));
    return compile(compiler, flags, source);
}

static void assert_succeeds(const char *program, const char *argument)
{
    g_auto(Process) process = run_program((const char *[]){program, argument, NULL}, NULL);
    ck_assert_msg(process.exit_code == 0, "%d: %s%.2000s", process.exit_code, process.out,
                  process.err);
}

static const char *const DIALECTS[] = {
    "-std=c89 -O2 -Wdeclaration-after-statement " WARNINGS,
    "-std=c17 -O0 -fsanitize=undefined -fno-sanitize-recover=all " WARNINGS,
    "-xc++ -std=c++98 -O0 " WARNINGS,
    "-xc++ -std=c++20 -O2 " WARNINGS,
};

START_TEST(every_type_agrees_with_the_operator)
{
    g_autofree char *program = compile_checker(compilers[_i % COMPILERS], DIALECTS[_i / COMPILERS]);
    assert_succeeds(program, NULL);
}

START_TEST(threads_and_handlers_share_the_slots)
{
    g_autofree char *program = compile_checker("gcc", "-O1 -fsanitize=thread");
    /* The sanitizer cannot start where addresses are as random as some kernels make them. */
    g_auto(Process) process =
        run_program((const char *[]){"setarch", "-R", program, "threads", NULL}, NULL);
    if (strstr(process.err, "setarch:"))
        assert_succeeds(program, "threads");
    else
        ck_assert_msg(process.exit_code == 0, "%s%.2000s", process.out, process.err);
}

START_TEST(what_trapped_still_traps)
{
    g_autofree char *program = compile_checker("gcc", "-O1");
    for (const char *const *divisor = (const char *[]){"0", "-1", NULL}; *divisor; divisor++) {
        g_auto(Process) process = run_program(
            (const char *[]){"prlimit", "--core=0", program, "trap", *divisor, NULL}, NULL);
        ck_assert_int_eq(process.exit_code, 128 + SIGFPE);
    }
}

START_TEST(it_suits_strict_cxx_and_constant_expressions)
{
    static const char SOURCE[] =
        "extern \"C\" {\n#include \"" DIVISION_HEADER "\"\n}\n"
        "#include <type_traits>\n"
        "constexpr long slot(long hash, int size) { return LAB_REM(hash, size); }\n"
        "static_assert(slot(10, 7) == 3, \"\");\n"
        "struct table { unsigned slot; table(unsigned h, unsigned n) : slot(LAB_REM(h, n)) {} };\n"
        "int main(int count, char **) {\n"
        "    short cell = 9;\n"
        "    auto rest = LAB_REM(cell, 5ULL);\n"
        "    static_assert(std::is_same<decltype(rest), unsigned long long>::value, \"\");\n"
        "    return &LAB_DIV_ASSIGN(cell, count) != &cell || rest != 4 || table(9, 5).slot != 4;\n"
        "}\n";
    g_autofree char *program =
        compile(compilers[_i], "-xc++ -std=c++14 -O1 -Wold-style-cast " WARNINGS, SOURCE);
    assert_succeeds(program, NULL);
}

START_TEST(an_inline_function_of_c_may_use_it)
{
    g_autofree char *object = compile(compilers[_i], "-c -std=c99 " WARNINGS,
                                      "#include \"" DIVISION_HEADER "\"\n"
                                      "inline int slot(int h, int n) { return LAB_REM(h, n); }\n");
    ck_assert(g_file_test(object, G_FILE_TEST_EXISTS));
}

void add_tests(TCase *tests)
{
    add_sampled_loop_test(tests, every_type_agrees_with_the_operator,
                          COMPILERS * G_N_ELEMENTS(DIALECTS), 7);
    tcase_add_test(tests, threads_and_handlers_share_the_slots);
    tcase_add_test(tests, what_trapped_still_traps);
    tcase_add_loop_test(tests, it_suits_strict_cxx_and_constant_expressions, 0, COMPILERS);
    tcase_add_loop_test(tests, an_inline_function_of_c_may_use_it, 0, COMPILERS);
}
