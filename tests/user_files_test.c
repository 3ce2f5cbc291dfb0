/* What lab does to whatever lies at the path of a file that it is asked to write. */
#include <unistd.h>

#include "reports/formats/format.h"
#include "tests/support/shell.h"

#define DATA LAB_SOURCE_DIR "/tests/data/"
#define LIFE "lab life --spec=jit --once --gens=1 > /dev/null "
#define ENDLESS "lab life --spec=jit --once --gens=1000000000000 "
#define REPORT "lab report run.json > /dev/null "
#define RECORD "lab record --once > /dev/null "
/* The command must fail, and leave the folder exactly as it was. */
#define REFUSED(command)                                                                \
    "state() { ls -lAR --full-time . && find . -type f -readable -exec cksum {} +; }; " \
    "before=$(state); " command "; [ $? = 1 ] && [ \"$before\" = \"$(state)\" ]"

static const struct {
    const char *script, *printed;
} CASES[] = {
    /* Something else is refused, before any work. */
    {"seq 9 > in; " REFUSED(RECORD "--trace=in --input=in -- touch ran"),
     "--trace: 'in' holds other text (18 bytes) and is not a trace, so it is left as it is; write "
     "elsewhere, or move it away"},
    {REFUSED(RECORD "--trace ./app ./app"), "'./app' holds a compiled program"},
    {"echo 3o! > p; " REFUSED(ENDLESS "--pattern=p --record=p"), "is not a trace"},
    {"seq 9 > in; ln -s in link; " REFUSED(ENDLESS "--save=link"), "is not a pattern"},
    {REFUSED(ENDLESS "--save=old.trace"), "holds other data"},
    {"printf '#O me\\nx = 3, y = 1\\n3o!' > p; " REFUSED(ENDLESS "--pattern=p --save=p"),
     "is not a pattern without comments"},
    {"printf 'x = 3, y = 1\\n3o! Notes.' > p; " REFUSED(ENDLESS "--save=p"), "without comments"},
    {"printf '!Name: mine\\nOOO' > p.cells; " REFUSED(ENDLESS "--save=p.cells"),
     "without comments"},
    {"echo '## lab: my notes' > report.md; " REFUSED(ENDLESS "--out=."),
     "'./report.md' holds other text (17 bytes) and is not a report of lab's"},
    {"echo '{\"schema\": 1, \"version\": \"2\"}' > report.json; " REFUSED(REPORT "--out=."),
     "'./report.json' holds"},
    {"printf '<?xml version=\"1.0\"?>\\n<testsuites name=\"app\" tests=\"1\"/>' > "
     "junit.xml; " REFUSED(REPORT "--out=."),
     "'./junit.xml' holds"},
    {"chmod a-w old.trace; " REFUSED(ENDLESS "--record=old.trace"), "is read-only"},
    {"seq 9 > in; " REFUSED(ENDLESS "--record=/dev/stdin < in"), "is open only for reading"},
    {"ln -s loop loop; " REFUSED(ENDLESS "--record=loop"), "Too many levels of symbolic links"},
    /* So is what arrives during the work. */
    {RECORD "--trace=t -- sh -c './app; echo mine > t'; [ $? = 1 ] && [ $(cat t) = mine ]",
     "'t' holds other text"},
    /* An empty file, and one of the same kind, is replaced. */
    {"t=$(mktemp -p .) && " RECORD "--trace=$t -- ./app && lab replay $t --sites", "site 3"},
    {"cp old.trace t && " RECORD "--trace=t -- ./app && lab replay t --sites", "site 3"},
    {"cp saved.rle p && " LIFE "--pattern=p --save=p && ! cmp p saved.rle", "differ"},
    {LIFE "--save=saved.cells && head -2 saved.cells", "!Position: 0 -1"},
    {REPORT "--out=0.1.0 && " REPORT "--out=0.2.0 && " REPORT "--out=0.2.0 && diff -r 0.*",
     "wrote 0.2.0/report.html"},
    /* Links. The other name of a hard link keeps the old contents. */
    {"mkdir d; ln -s new d/link; " LIFE
     "--record=d/link && [ -L d/link ] && lab replay d/new --sites",
     "map 0"},
    {"ln saved.rle other; cp other copy; " LIFE
     "--save=saved.rle && cmp other copy && cat saved.rle",
     "x = 6, y = 3"},
    /* Modes. */
    {"umask 0; chmod 666 old.trace; " LIFE "--record=old.trace --save=p && " RECORD
     "--trace=t -- ./app && stat -c %a old.trace t p",
     "600\n600\n666\n"},
    {"umask 077; chmod 664 saved.rle; chmod 640 0.2.0/report.md; " LIFE
     "--save=saved.rle --out=0.2.0 && stat -c %a saved.rle 0.2.0/report.md",
     "664\n640\n"},
    /* Reports are not private, so even their warnings hold no key. */
    {"printf 'a,hidden-one\\nb,hidden-two\\n' > keys; lab micro --spec=jit --once --ops=9 "
     "--keys=keys "
     "--key-type=text --column=2 --out=out > /dev/null && ! grep -r hidden- out && cat out/*.json",
     "\"key_like_title\""},
    /* Pipes, devices and descriptors. */
    {LIFE "--record=/dev/null --save=/dev/null && stat -c %F /dev/null", "character special"},
    {LIFE "--record=>(cat > t) && wait $! && lab replay t --sites", "map 1"},
    {"mkfifo p; cat p & " LIFE "--save=p && wait && [ -p p ]", "#CXRLE"},
    {"umask 0; " RECORD "--trace=/dev/fd/3 -- ./app 3> t && stat -c %a t && lab replay t --sites",
     "600\nsite 1"},
    {"echo mine > log; " LIFE "--save=/dev/stderr 2>> log && grep -A9 mine log | grep CXRLE",
     "Pos="},
};

/* Holds lab, a program with GLib's tables, and what earlier releases wrote. */
static char *furnished_folder(void)
{
    char *folder = test_new_folder();
    g_auto(Process) shell = run_shell(
        folder,
        "set -e; data='" DATA "'; cp \"$(command -v lab)\" \"$data\"release-0.1.0/saved.* .; "
        "cp \"$data\"version-1.trace old.trace; cp \"$data\"run-schema-1.json run.json; "
        "for release in 0.1.0 0.2.0; do cp -r \"$data\"release-$release/report $release; done; "
        "gcc \"$data\"programs/tables.c $(pkg-config --cflags --libs glib-2.0) -o app; "
        "chmod -R u+w .");
    ck_assert_msg(shell.exit_code == 0, "%s", shell.err);
    return folder;
}

/* Root passes most checks of access, so there each case runs again as an ordinary user. */
START_TEST(only_a_file_of_the_same_kind_is_replaced)
{
    const bool drops_root = _i >= (int)G_N_ELEMENTS(CASES);
    const size_t index = (size_t)_i % G_N_ELEMENTS(CASES);
    g_autofree char *folder = furnished_folder(), *quoted = g_shell_quote(CASES[index].script);
    g_autofree char *script = g_strconcat(
        drops_root ? "chown -R 65534:65534 . && PATH=.:$PATH TMPDIR=/tmp setpriv --reuid=65534 "
                     "--regid=65534 --clear-groups "
                   : "",
        "bash -c ", quoted, NULL);
    g_auto(Process) shell = run_shell(folder, script);
    g_autofree char *all = g_strconcat(shell.err, shell.out, NULL), *left = folder_listing(folder);
    ck_assert_msg(shell.exit_code == 0, "%s\n%.1500s", CASES[index].script, all);
    assert_contains(all, CASES[index].printed);
    ck_assert_ptr_null(strstr(left, ".lab-"));
}

START_TEST(no_format_is_taken_for_another)
{
    const struct format *format = formats[_i];
    for (const struct format *const *other = formats; format->file && *other; other++) {
        if (!(*other)->file || g_str_equal((*other)->signature, format->signature))
            continue;
        g_autofree char *script =
            g_strdup_printf("cp '" DATA "release-0.2.0/report/%s' %s; lab report - --out=.",
                            (*other)->file, format->file);
        assert_shell(script, 1, "is not a report of lab's");
    }
}

START_TEST(root_leaves_a_replaced_file_with_its_owner)
{
    assert_shell("touch t; chown 65534:65534 t; " LIFE "--record=t && stat -c %u:%g:%a t", 0,
                 "65534:65534:600");
}

void add_tests(TCase *tests)
{
    const bool is_root = geteuid() == 0;
    tcase_add_loop_test(tests, only_a_file_of_the_same_kind_is_replaced, 0,
                        (is_root ? 2 : 1) * (int)G_N_ELEMENTS(CASES));
    tcase_add_loop_test(tests, no_format_is_taken_for_another, 0, count_of(formats));
    if (is_root)
        tcase_add_test(tests, root_leaves_a_replaced_file_with_its_owner);
}
