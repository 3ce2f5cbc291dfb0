#include "lab/measure/machine.h"

#include "reports/findings/measuring.h"
#include "tests/support/support.h"

START_TEST(a_run_records_its_machine)
{
    static const char *const names[] = {"cpu",   "cores",  "governor", "virtualisation", "load",
                                        "glibc", "xxhash", "compiler", "libgccjit",      "kernel"};
    g_autoptr(Run) run = run_new();
    machine_describe(run);
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        const char *value = pairs_value(run->machine, names[i]);
        ck_assert_msg(value && *value, "no %s", names[i]);
    }
}

static const struct {
    const char *machine;
    const struct finding_kind *warning;
} MACHINES[] = {
    {"cores_online 2 load 0.10 runnable 1 governor performance virtualisation none steal 0%", NULL},
    {"cores_online 2 load 1.90 runnable 1 governor unknown virtualisation KVM steal 3%", NULL},
    {"cores_online 64 load 3.00 runnable 4", NULL},
    {"cores_online 2 load 0.10 runnable 3", &machine_busy},
    {"cores_online 2 load 1.90 runnable 2", &machine_busy},
    {"governor powersave", &machine_governor},
    {"virtualisation KVM steal 35%", &machine_robbed},
    {"virtualisation emulation", &machine_emulated},
};

START_TEST(only_a_threat_gives_a_warning)
{
    g_autoptr(Run) run = run_new();
    g_auto(GStrv) words = g_strsplit(MACHINES[_i].machine, " ", -1);
    for (char **word = words; *word; word += 2)
        pairs_add(run->machine, word[0], word[1]);
    machine_warn(run);
    ck_assert_uint_eq(run->warnings->items->len, MACHINES[_i].warning != NULL);
    if (MACHINES[_i].warning)
        ck_assert(findings_find(run->warnings, MACHINES[_i].warning));
}

void add_tests(TCase *tests)
{
    tcase_add_test(tests, a_run_records_its_machine);
    tcase_add_loop_test(tests, only_a_threat_gives_a_warning, 0, G_N_ELEMENTS(MACHINES));
}
