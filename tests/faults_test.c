/* lab in awkward surroundings. Every case also leaves its temporary folder empty. */
#include <stdio.h>
#include <unistd.h>

#include "tests/support/shell.h"

#define MICRO "micro --spec=jit --once --keys=single --ops=100 "
#define LIFE "lab life --spec=jit --once --gens=0 "

struct fault {
    const char *script;
    int exit_code;
    const char *printed;
};

static const struct fault FAULTS[] = {
    /* Output that cannot be written. */
    {"lab " MICRO "> /dev/full", 1, "cannot write to standard output: No space left"},
    {"mkfifo pipe; exec 3<> pipe 4> pipe 3<&-; lab " MICRO ">&4", 1, "Broken pipe"},
    {"ulimit -f 1; lab " MICRO, 1, "did not compile"},
    {"TMPDIR=absent lab " MICRO, 1, "set TMPDIR to another"},
    /* --save is checked before a run that would never end. */
    {LIFE "--gens=1000000000000 --save=absent/a.rle", 1, "cannot write 'absent/a.rle': No such"},
    {"mkdir a.rle; " LIFE "--gens=1000000000000 --save=a.rle", 1, "is a folder"},
    {LIFE "--save=a.mc", 2, "name a .rle or .cells file"},
    {"echo 3o! > a.rle; " LIFE "--max-memory=1 --save=a.rle; [ $(cat a.rle) = 3o! ]", 0,
     "'a.rle' is not written"},
    /* Names with spaces and accents, and a link that stays one. */
    {"mkdir 'é t' && cd 'é t' && echo '3o!' > 'où ça.rle' && ln -s 'où ça.rle' link && "
     "TMPDIR=$PWD " LIFE
     "--gens=1 --pattern='où ça.rle' --save=link && [ -L link ] && cat ./*.rle && ls",
     0, "#CXRLE Pos=1,-1\nx = 1, y = 3, rule = B3/S23\no$o$o!\nlink\noù ça.rle\n"},
    {"echo '?' > a.rle; HOME=$PWD " LIFE "--pattern=~/a.rle", 1, "/a.rle:1: this is not a pattern"},
    /* Two runs at once, which save to one file. */
    {LIFE "--save=a.rle & " LIFE "--save=a.rle && wait $! && cat a.rle && ls", 0,
     "2o2b3o$3bo$bo!\na.rle\n"},
    /* A decimal comma. */
    {"localedef -i de_DE -f ISO-8859-1 ./de && export LOCPATH=$PWD LC_ALL=de && "
     "[ $(locale decimal_point) = , ] && lab " MICRO "--load=0.25 --max-memory=1.5G --format=json",
     0, "\"load\": \"0.25\""},
    /* One core. */
    {"core=$(taskset -cp $$ | grep -o '[0-9]*$') && "
     "taskset -c $core lab micro --spec=jit --keys=single --ops=100 --rounds=2 --format=json",
     0, "\"status\": \"ok\""},
};

static void check(struct fault fault)
{
    assert_shell(fault.script, fault.exit_code, fault.printed);
}

START_TEST(a_fault_gives_a_message_or_does_no_harm)
{
    check(FAULTS[_i]);
}

/* The mount is private to the script, and goes with it. */
#define MOUNTED(options, script) \
    "mkdir disk && unshare -rm bash -c 'mount -t tmpfs -o " options " none disk && " script "'"

static const struct fault MOUNT_FAULTS[] = {
    {MOUNTED("noexec", "TMPDIR=disk lab " MICRO), 1, "is mounted noexec"},
    {MOUNTED("size=4k", "TMPDIR=disk lab " MICRO), 1, "No space left"},
    /* The program is not ended by SIGBUS: it prints its result. */
    {"gcc -D_GNU_SOURCE '" LAB_SOURCE_DIR "/tests/data/programs/process.c' -o app "
     "$(pkg-config --cflags --libs glib-2.0) && " MOUNTED(
         "size=640k", "TMPDIR=$PWD/disk lab record --once --trace=t -- ./app | grep -q 5003"),
     0, "stopped early: No space left"},
    {MOUNTED("size=4k", "echo 3o! > disk/a.rle; " LIFE "--save=disk/a.rle; "
                        "[ $? = 1 ] && [ $(cat disk/*) = 3o! ]"),
     0, "No space left"},
    {MOUNTED("size=8k", LIFE "--gens=1 --record=disk/t && cp disk/t good; " LIFE
                             "--gens=50 --record=disk/t; [ $? = 1 ] && cmp good disk/t && "
                             "[ $(ls -A disk) = t ]"),
     0, "cannot write 'disk/t': No space left"},
};

START_TEST(a_full_or_noexec_disk_is_named)
{
    check(MOUNT_FAULTS[_i]);
}

START_TEST(an_ordinary_user_can_run_and_is_told_what_is_out_of_reach)
{
    /* The copy is started by a relative name, since the folders above may be closed to that user.
     */
    g_autofree char *script = g_strdup_printf(
        "cp \"$(command -v lab)\" . && chmod 755 . && mkdir -m 555 closed && %s bash -c '"
        "TMPDIR=/tmp ./lab " MICRO "&& TMPDIR=/tmp ./" LIFE "--save=closed/a.rle'",
        geteuid() == 0 ? "setpriv --reuid=65534 --regid=65534 --clear-groups" : "");
    assert_shell(script, 1, "cannot write 'closed/a.rle': Permission denied");
}

static bool can_mount(void)
{
    const char *const argv[] = {"unshare", "-rm",  "mount",       "-t",
                                "tmpfs",   "none", test_folder(), NULL};
    int status;
    return g_spawn_sync(NULL, (char **)argv, NULL, G_SPAWN_SEARCH_PATH, NULL, NULL, NULL, NULL,
                        &status, NULL) &&
           status == 0;
}

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, a_fault_gives_a_message_or_does_no_harm, 0, G_N_ELEMENTS(FAULTS));
    tcase_add_test(tests, an_ordinary_user_can_run_and_is_told_what_is_out_of_reach);
    if (can_mount())
        tcase_add_loop_test(tests, a_full_or_noexec_disk_is_named, 0, G_N_ELEMENTS(MOUNT_FAULTS));
    else
        puts("Skipped: the tests that mount a disk, which this system does not allow.");
}
