/*
 * A tracer's stop wakes a system call as a signal would, and so does a signal that an untraced
 * program would never get because it ignores it. The kernel starts most calls again by itself.
 * These functions see to those that would fail with EINTR, or return with half their bytes.
 */
#pragma once

#include "lab/profile/instruction.h"

/* Whether it stands at the end of a system call. */
bool system_call_is_ending(const struct stopped_thread *thread);
/* If it failed with EINTR, it starts again unless a signal's handler runs. */
void system_call_restart(struct stopped_thread *thread);

/* A transfer that was cut short, while the thread makes a call for the rest. */
struct transfer_rest {
    struct user_regs_struct returned; /* as the program's own call has ended so far */
    bool is_set_up, has_entered;
};

/* If its call was cut short, sets the thread up for the rest. Resume it with PTRACE_SYSCALL. */
void transfer_rest_begin(struct transfer_rest *rest, const struct stopped_thread *thread);
/* At any later stop but that call's entry: puts the thread back, with what it has added. */
void transfer_rest_end(struct transfer_rest *rest, struct stopped_thread *thread);
