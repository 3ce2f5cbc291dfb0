#include "tests/support/compilers.h"

#include "tests/support/process.h"

const char *const compilers[COMPILERS] = {"gcc", "clang"};

char *test_compile(const char *compiler, const char *flags, const char *path)
{
    char *output = g_strconcat(path, ".out", NULL);
    g_auto(GStrv) words = g_strsplit(flags, " ", -1);
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_add_many(builder, compiler, "-Wall", "-Wextra", "-Werror", NULL);
    g_strv_builder_addv(builder, (const char **)words);
    g_strv_builder_add_many(builder, path, "-o", output, NULL);
    g_auto(GStrv) argv = g_strv_builder_end(builder);
    g_auto(Process) process = run_program((const char *const *)argv, NULL);
    ck_assert_msg(process.exit_code == 0 && !*process.err, "%s %s: %.2000s", compiler, flags,
                  process.err);
    return output;
}

struct library test_load_c(const char *compiler, const char *flags, const char *source)
{
    g_autofree char *path = test_file("source.c", source);
    g_autofree char *all_flags = g_strconcat("-shared -fPIC -fno-strict-aliasing ", flags, NULL);
    g_autofree char *output = test_compile(compiler, all_flags, path);
    g_autoptr(GError) error = NULL;
    struct library library;
    library_open(&library, output, 0, &error);
    assert_no_error(error);
    return library;
}
