/* One lock for all that the recorder knows of a program's tables and keeps through a fork. */
#include <pthread.h>

#include "lab/recorder/inside.h"

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static PER_THREAD volatile bool is_held;
static PER_THREAD bool is_locked, is_held_for_fork;

bool inherited_lock(void)
{
    if (is_held)
        return false;
    is_held = true;
    is_locked = !__libc_single_threaded;
    if (is_locked)
        pthread_mutex_lock(&lock);
    return true;
}

void inherited_unlock(void)
{
    if (is_locked)
        pthread_mutex_unlock(&lock);
    is_held = false;
}

static void before_fork(void)
{
    is_held_for_fork = inherited_lock();
}

static void after_fork(void)
{
    if (is_held_for_fork)
        inherited_unlock();
}

__attribute__((constructor)) static void guard_forks(void)
{
    pthread_atfork(before_fork, after_fork, after_fork);
}
