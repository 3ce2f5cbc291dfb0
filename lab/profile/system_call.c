#include "lab/profile/system_call.h"

#include <errno.h>
#include <linux/major.h>
#include <stddef.h>
#include <sys/ptrace.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/sysmacros.h>

enum { ERESTARTNOHAND = 514 }; /* the kernel's own, which no header offers */
enum { CODE_SEGMENT_64 = 0x33, SYSCALL_BYTES = 2 };

bool system_call_is_ending(const struct stopped_thread *thread)
{
    return (int64_t)thread->registers.orig_rax >= 0;
}

/* A 32-bit program has other numbers for its calls, and other registers for their arguments. */
static bool is_known_call(const struct stopped_thread *thread)
{
    return system_call_is_ending(thread) && thread->registers.cs == CODE_SEGMENT_64;
}

void system_call_restart(struct stopped_thread *thread)
{
    struct user_regs_struct *registers = &thread->registers;
    if (is_known_call(thread) && (int64_t)registers->rax == -EINTR &&
        registers->orig_rax != SYS_close) { /* which has closed all the same */
        registers->rax = (uint64_t)-ERESTARTNOHAND;
        ptrace(PTRACE_SETREGS, thread->id, NULL, registers);
    }
}

/* Reading /dev/zero or /dev/urandom fills the buffer. Any other read may rightly end early. */
static bool is_endless(pid_t thread, uint64_t descriptor)
{
    g_autofree char *path = g_strdup_printf("/proc/%d/fd/%d", thread, (int)descriptor);
    struct stat status;
    return stat(path, &status) == 0 && S_ISCHR(status.st_mode) &&
           major(status.st_rdev) == MEM_MAJOR && minor(status.st_rdev) < 10;
}

static bool skip_bytes(unsigned long long *buffer, unsigned long long *size, uint64_t done)
{
    if (done >= *size)
        return false;
    *buffer += done;
    *size -= done;
    return true;
}

/* Makes the call's buffer what is left of the first piece of a vector that is not done. */
static bool skip_pieces(pid_t thread, struct user_regs_struct *call, uint64_t vector,
                        uint64_t pieces, uint64_t done)
{
    struct iovec piece;
    for (uint64_t i = 0; i < pieces; i++, done -= piece.iov_len) {
        if (thread_read(thread, vector + i * sizeof piece, &piece, sizeof piece) != sizeof piece)
            return false;
        call->rsi = (uintptr_t)piece.iov_base;
        call->rdx = piece.iov_len;
        if (skip_bytes(&call->rsi, &call->rdx, done))
            return true;
    }
    return false;
}

static bool skip_in_message(pid_t thread, struct user_regs_struct *call, uint64_t done)
{
    struct msghdr message;
    call->r10 = call->rdx; /* the flags, where sendto() takes them */
    call->r8 = call->r9 = 0;
    return thread_read(thread, call->rsi, &message, sizeof message) == sizeof message &&
           skip_pieces(thread, call, (uintptr_t)message.msg_iov, message.msg_iovlen, done);
}

/* Turns a call that has ended into one for what it has left undone. False if that is nothing. */
static bool aim_at_rest(pid_t thread, struct user_regs_struct *call)
{
    const uint64_t done = call->rax;
    call->rax = call->orig_rax;
    switch (call->orig_rax) {
    case SYS_write:
    case SYS_sendto:
        return skip_bytes(&call->rsi, &call->rdx, done);
    case SYS_read:
        return skip_bytes(&call->rsi, &call->rdx, done) && is_endless(thread, call->rdi);
    case SYS_recvfrom:
        return (call->r10 & (MSG_WAITALL | MSG_PEEK)) == MSG_WAITALL &&
               skip_bytes(&call->rsi, &call->rdx, done);
    case SYS_getrandom:
        return skip_bytes(&call->rdi, &call->rsi, done);
    case SYS_writev:
        call->rax = SYS_write;
        return skip_pieces(thread, call, call->rsi, call->rdx, done);
    case SYS_sendmsg:
        call->rax = SYS_sendto;
        return skip_in_message(thread, call, done);
    default:
        return false;
    }
}

void transfer_rest_begin(struct transfer_rest *rest, const struct stopped_thread *thread)
{
    struct user_regs_struct call = thread->registers;
    if (!is_known_call(thread) || (int64_t)call.rax <= 0 || !aim_at_rest(thread->id, &call))
        return;
    call.rip -= SYSCALL_BYTES;
    call.orig_rax = UINT64_MAX;
    *rest = (struct transfer_rest){thread->registers,
                                   ptrace(PTRACE_SETREGS, thread->id, NULL, &call) == 0};
}

void transfer_rest_end(struct transfer_rest *rest, struct stopped_thread *thread)
{
    if (rest->has_entered && (int64_t)thread->registers.rax > 0)
        rest->returned.rax += thread->registers.rax;
    thread->registers = rest->returned;
    ptrace(PTRACE_SETREGS, thread->id, NULL, &thread->registers);
    rest->is_set_up = rest->has_entered = false;
}
