#include <ftw.h>
#include <stdio.h>

#include "tests/support/support.h"

/* Only a hang reaches it: no test depends on how fast the machine is. */
enum { TIMEOUT_SECONDS = 600 };

/* In the environment, because Check runs each test in a process of its own. */
#define FOLDER_VARIABLE "LAB_TEST_FOLDER"

const char *test_folder(void)
{
    return g_getenv(FOLDER_VARIABLE);
}

char *test_new_folder(void)
{
    char *folder = g_build_filename(test_folder(), "XXXXXX", NULL);
    ck_assert_ptr_nonnull(g_mkdtemp(folder));
    return folder;
}

char *test_file(const char *name, const char *contents)
{
    g_autofree char *folder = test_new_folder();
    char *path = g_build_filename(folder, name, NULL);
    ck_assert(g_file_set_contents(path, contents, -1, NULL));
    return path;
}

bool test_runs_everything(void)
{
#ifdef LAB_SANITIZE
    return g_getenv("LAB_TEST_THOROUGH") != NULL;
#else
    return true;
#endif
}

int test_stride(int stride)
{
    return test_runs_everything() ? 1 : stride;
}

static bool share_a_factor(int a, int b)
{
    for (int factor = 2; factor <= b; factor++)
        if (a % factor == 0 && b % factor == 0)
            return true;
    return false;
}

void add_sampled_loop_test(TCase *tests, const TTest *test, int cases, int stride)
{
    /* With a factor of one of the matrix's dimensions, it would never meet some of its values. */
    while (share_a_factor(cases, stride))
        stride++;
    for (int i = 0; i < cases; i += test_stride(stride))
        tcase_add_loop_test(tests, test, i, i + 1);
}

static int remove_entry(const char *path, const struct stat *status G_GNUC_UNUSED,
                        int kind G_GNUC_UNUSED, struct FTW *position G_GNUC_UNUSED)
{
    return remove(path);
}

int main(int argc G_GNUC_UNUSED, char **argv)
{
    g_autofree char *folder = g_dir_make_tmp("lab-test-XXXXXX", NULL);
    g_setenv(FOLDER_VARIABLE, folder, true);
    g_autofree char *name = g_path_get_basename(argv[0]);
    TCase *tests = tcase_create(name);
    tcase_set_timeout(tests, TIMEOUT_SECONDS);
    add_tests(tests);

    Suite *suite = suite_create(name);
    suite_add_tcase(suite, tests);
    SRunner *runner = srunner_create(suite);
    srunner_run_all(runner, CK_ENV);
    const int failed = srunner_ntests_failed(runner);
    srunner_free(runner);
    nftw(folder, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
    return failed ? EXIT_FAILURE : EXIT_SUCCESS;
}
