#include "lab/measure/machine.h"

#include <Zydis/Zydis.h>
#include <gnu/libc-version.h>
#include <gsl/gsl_version.h>
#include <jansson.h>
#include <math.h>
#include <sched.h>
#include <sys/utsname.h>
#include <unistd.h>
#include <xxhash.h>
#include <zlib.h>

#include "jit/ir/gccjit/gccjit.h"
#include "jit/target/target.h"
#include "reports/findings/measuring.h"

/* From these on, other work competes for the caches and the cores of the run. */
static const double BUSY_LOAD_PER_CORE = 0.75, BUSY_STEAL_PERCENT = 20;

static void add(struct run *run, const char *name, const char *format, ...) G_GNUC_PRINTF(3, 4);
static void add(struct run *run, const char *name, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *value = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    pairs_add(run->machine, name, g_strstrip(value));
}

/* The words of a file's first line; none if it cannot be read. */
static char **first_words(const char *path)
{
    g_autofree char *text = NULL;
    if (!g_file_get_contents(path, &text, NULL, NULL))
        return g_new0(char *, 1);
    text[strcspn(text, "\n")] = '\0';
    return g_regex_split_simple("[ /]+", text, 0, 0);
}

static void add_processor(struct run *run)
{
    g_autofree char *name = target_processor_name();
    add(run, "cpu", "%s", name);
    add(run, "cores", "%u", g_get_num_processors());
    add(run, "cores_online", "%ld", sysconf(_SC_NPROCESSORS_ONLN));

    g_autofree char *path =
        g_strdup_printf("/sys/devices/system/cpu/cpu%d/cpufreq/scaling_governor", sched_getcpu());
    g_auto(GStrv) governor = first_words(path);
    add(run, "governor", "%s", governor[0] ? governor[0] : "unknown");
}

static void add_hypervisor(struct run *run)
{
    g_autofree char *name = target_hypervisor_name();
    add(run, "virtualisation", "%s", name ? name : "none");
}

/* The shell that started lab may not be asleep yet, so only what stays runnable counts. */
static void add_load(struct run *run)
{
    enum { AVERAGE = 0, RUNNABLE = 3, LOOKS = 5, PAUSE_MICROSECONDS = 3000 };
    double average = NAN, runnable = INFINITY;
    for (uint32_t look = 0; look < LOOKS && runnable > 1; look++) {
        if (look > 0)
            g_usleep(PAUSE_MICROSECONDS);
        g_auto(GStrv) load = first_words("/proc/loadavg");
        if (g_strv_length(load) <= RUNNABLE)
            return;
        average = g_ascii_strtod(load[AVERAGE], NULL);
        runnable = fmin(runnable, g_ascii_strtod(load[RUNNABLE], NULL));
    }
    add(run, "load", "%.2f", average);
    add(run, "runnable", "%.0f", runnable);
}

static void add_steal(struct run *run)
{
    enum { USER = 1, NICE, SYSTEM, STEAL = 8 };
    g_auto(GStrv) ticks = first_words("/proc/stat");
    if (g_strv_length(ticks) > STEAL) {
        double stolen = g_ascii_strtod(ticks[STEAL], NULL), wanted = stolen + 1;
        for (size_t i = USER; i <= SYSTEM; i++)
            wanted += g_ascii_strtod(ticks[i], NULL);
        add(run, "steal", "%.0f%%", 100 * stolen / wanted);
    }
}

static void add_software(struct run *run)
{
    struct utsname system;
    uname(&system);
    g_autofree char *jit = gccjit_version();
    const uint32_t xxhash = XXH_versionNumber();
    const uint64_t zydis = ZydisGetVersion();
    add(run, "kernel", "%s %s", system.sysname, system.release);
    add(run, "libgccjit", "%s", jit);
    add(run, "compiler", "%s", __VERSION__);
#ifdef LAB_SANITIZE
    add(run, "build", "sanitized");
#endif
    add(run, "glibc", "%s", gnu_get_libc_version());
    add(run, "glib", "%u.%u.%u", glib_major_version, glib_minor_version, glib_micro_version);
    add(run, "gsl", "%s", gsl_version);
    add(run, "jansson", "%s", jansson_version_str());
    add(run, "xxhash", "%u.%u.%u", xxhash / 10000, xxhash / 100 % 100, xxhash % 100);
    add(run, "zlib", "%s", zlibVersion());
    add(run, "zydis", "%u.%u.%u", (unsigned)ZYDIS_VERSION_MAJOR(zydis),
        (unsigned)ZYDIS_VERSION_MINOR(zydis), (unsigned)ZYDIS_VERSION_PATCH(zydis));
}

static double number_of(const struct run *run, const char *name)
{
    const char *value = pairs_value(run->machine, name);
    return value ? g_ascii_strtod(value, NULL) : NAN;
}

/* The load average lags by a minute either way, so what is running now decides. */
static void warn_of_load(struct run *run)
{
    const double cores = number_of(run, "cores_online"), load = number_of(run, "load"),
                 others = number_of(run, "runnable") - 1;
    if (others >= cores || (others >= BUSY_LOAD_PER_CORE * (cores - 1) && others > 0 &&
                            load >= BUSY_LOAD_PER_CORE * cores))
        FINDING_ADD(run->warnings, machine_busy, load, others, cores);
}

void machine_warn(struct run *run)
{
    warn_of_load(run);
    const char *governor = pairs_value(run->machine, "governor");
    if (governor && !g_strv_contains((const char *[]){"performance", "unknown", NULL}, governor))
        FINDING_ADD(run->warnings, machine_governor, governor);
    if (g_strcmp0(pairs_value(run->machine, "virtualisation"), "emulation") == 0)
        finding_add(run->warnings, &machine_emulated, NULL);
    else if (number_of(run, "steal") >= BUSY_STEAL_PERCENT)
        FINDING_ADD(run->warnings, machine_robbed, number_of(run, "steal"));
}

void machine_describe(struct run *run)
{
    add_processor(run);
    add_hypervisor(run);
    add_load(run);
    add_steal(run);
    add_software(run);
    machine_warn(run);
}
