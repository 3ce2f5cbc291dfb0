/* Lets Ctrl-C wait until a file is whole, or until temporary files are gone. */
#pragma once

#include <signal.h>

/* Returns the mask for signals_release. */
static inline sigset_t signals_hold(void)
{
    sigset_t all, before;
    sigfillset(&all);
    sigprocmask(SIG_BLOCK, &all, &before);
    return before;
}

static inline void signals_release(const sigset_t *before)
{
    sigprocmask(SIG_SETMASK, before, NULL);
}
