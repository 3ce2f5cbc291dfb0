/* A user's text file is read whole or refused, from a file and from a pipe. */
#include "tests/support/shell.h"

#define PACKED "seq 1001 1010 | gzip; "

static const struct {
    const char *writer;
    int exit_code;
    const char *printed;
} FILES[] = {
    {"seq 1001 1010", 0, "10 keys read"},
    {PACKED "seq 1011 1015 | gzip", 0, "15 keys read"},
    {PACKED "gzip < /dev/null", 0, "10 keys read"},
    {PACKED "head -c 100 /dev/zero", 0, "10 keys read"},
    {PACKED "echo 7; seq 2001 2010 | gzip", 1, "more follows its gzip data"},
    {PACKED "echo 7", 1, "more follows its gzip data"},
    {PACKED "seq 1011 99999", 1, "more follows its gzip data"},
    {"seq 1001 1010 | gzip | head -c -1", 1, "damaged or cut short"},
    {"seq 1001 1010 | gzip | head -c -8; echo 1234567", 1, "damaged or cut short"},
};

START_TEST(text_is_read_whole_or_refused)
{
    g_autofree char *script =
        g_strdup_printf("{ %s; } > keys; lab micro --spec=jit --once --ops=9 --keys=%s",
                        FILES[_i / 2].writer, _i % 2 ? "<(cat keys)" : "keys");
    assert_shell(script, FILES[_i / 2].exit_code, FILES[_i / 2].printed);
}

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, text_is_read_whole_or_refused, 0, 2 * G_N_ELEMENTS(FILES));
}
