/* The side of lab that runs under Callgrind: one attempt, with only its run counted. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* As lab's first word. It is not for users. */
#define GUEST_FLAG "--callgrind-guest"

/* The files that the guest reads, from the folder that it starts in. */
#define GUEST_RECIPE "../recipe"
#define GUEST_LIBRARY "./variant.so"
#define GUEST_DIGEST "digest"

bool guest_run(GError **error);
