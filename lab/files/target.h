/* What lies at the path of a user's file, and whether lab may write there. */
#pragma once

#include <sys/stat.h>

#include "lab/files/user_file.h"

enum target_type { TARGET_ABSENT, TARGET_FILE, TARGET_DEVICE_OR_PIPE, TARGET_DESCRIPTOR };

struct target {
    enum target_type type;
    char path[PATH_MAX]; /* behind any symbolic links */
    struct stat status;  /* of a TARGET_FILE */
    int descriptor;      /* of a TARGET_DESCRIPTOR */
};

/* Fails if writing there would destroy something else, or is not allowed. */
bool target_find(struct target *target, const struct user_file *file, GError **error);
/* Words errno, and is false. */
bool target_fail(const struct user_file *file, GError **error);
