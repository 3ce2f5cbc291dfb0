/* Landlock can only allow, so "all but the original" is spelled as the folders beside its path. */
#include <fcntl.h>
#include <linux/landlock.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "lab/files/folder.h"
#include "lab/programs/confinement/confinement.h"
#include "reports/texts.h"

/* Of the second and third versions of the interface, which older headers lack. */
#define RIGHT_TO_MOVE (UINT64_C(1) << 13)
#define RIGHT_TO_TRUNCATE (UINT64_C(1) << 14)

#define RIGHTS_TO_READ (LANDLOCK_ACCESS_FS_EXECUTE | LANDLOCK_ACCESS_FS_READ_FILE)
#define RIGHTS_TO_WRITE (LANDLOCK_ACCESS_FS_WRITE_FILE | RIGHT_TO_TRUNCATE)
/* Listing stays free: a right to list the folders above the original would cover it too. */
#define ALL_RIGHTS ((2 * RIGHT_TO_TRUNCATE - 1) & ~LANDLOCK_ACCESS_FS_READ_DIR)

struct ruleset {
    int descriptor;
    uint64_t known_rights;
};

static long version(void)
{
    return syscall(SYS_landlock_create_ruleset, NULL, 0, LANDLOCK_CREATE_RULESET_VERSION);
}

bool landlock_is_available(void)
{
    return version() > 0;
}

/* A link needs no rule, since its target counts. What cannot be opened simply gets no right. */
static void allow(struct ruleset ruleset, const char *path, uint64_t rights)
{
    const int file = open(path, O_PATH | O_NOFOLLOW | O_CLOEXEC);
    struct stat status;
    if (file < 0)
        return;
    if (fstat(file, &status) == 0 && !S_ISLNK(status.st_mode)) {
        if (!S_ISDIR(status.st_mode))
            rights &= RIGHTS_TO_READ | RIGHTS_TO_WRITE;
        const struct landlock_path_beneath_attr rule = {rights & ruleset.known_rights, file};
        syscall(SYS_landlock_add_rule, ruleset.descriptor, LANDLOCK_RULE_PATH_BENEATH, &rule, 0);
    }
    close(file);
}

static void allow_all_but(struct ruleset ruleset, const char *path, const char *excepted,
                          uint64_t rights)
{
    if (!path_is_within(excepted, path)) {
        allow(ruleset, path, rights);
        return;
    }
    g_autoptr(GDir) entries = g_str_equal(path, excepted) ? NULL : g_dir_open(path, 0, NULL);
    for (const char *name; entries && (name = g_dir_read_name(entries));) {
        g_autofree char *entry = g_build_filename(path, name, NULL);
        allow_all_but(ruleset, entry, excepted, rights);
    }
}

int landlock_prepare(const struct confinement *confinement)
{
    const uint64_t known = ALL_RIGHTS & ~(version() < 2 ? RIGHT_TO_MOVE : 0) &
                           ~(version() < 3 ? RIGHT_TO_TRUNCATE : 0);
    const struct ruleset ruleset = {
        (int)syscall(SYS_landlock_create_ruleset, &known, sizeof known, 0), known};
    if (ruleset.descriptor < 0)
        return -1;
    allow_all_but(ruleset, "/", confinement->original, RIGHTS_TO_READ);
    allow_all_but(ruleset, "/dev", "/dev/shm", RIGHTS_TO_WRITE);
    allow(ruleset, "/proc", RIGHTS_TO_WRITE);
    EACH (const char, path, confinement->readable)
        allow(ruleset, path, RIGHTS_TO_READ);
    EACH (const char, path, confinement->own)
        allow(ruleset, path, ALL_RIGHTS);
    EACH (const char, path, confinement->outside)
        allow(ruleset, path, ALL_RIGHTS);
    return ruleset.descriptor;
}

bool landlock_enter(int ruleset)
{
    return syscall(SYS_landlock_restrict_self, ruleset, 0) == 0;
}
