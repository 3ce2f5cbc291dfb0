/* Reads single x86-64 instructions of a module, and their operands in a stopped thread. */
#pragma once

#include <sys/user.h>

#include "lab/profile/process.h"
#include "reports/profile.h"

enum operation {
    OPERATION_OTHER,
    OPERATION_DIVISION,
    OPERATION_INDIRECT_CALL,
    OPERATION_WIDENING, /* fills the upper half of a dividend */
    OPERATION_LANDING,  /* the marker with which a function may begin */
    OPERATION_QUICK,    /* it neither loads nor jumps, so it has nothing to wait for */
};

struct operation_at {
    struct code_address place;
    enum operation operation;
    uint8_t length; /* 0 if it cannot be read */
    uint8_t width;  /* of a division, in bits */
    bool is_signed;
};

struct operation_at instruction_at(struct code_address place);
/* The instruction that ends there. Its module is NULL if there is none. */
struct code_address instruction_before(struct code_address place);
/* The lines around it, with '>' before its own. NULL if it cannot be read. */
char *instruction_listing(struct code_address place);

struct stopped_thread {
    pid_t id;
    struct user_regs_struct registers;
};

/* The thread is about to divide, or has just done so. False if the operands are lost. */
bool division_operands(const struct operation_at *division, const struct stopped_thread *thread,
                       bool is_done, struct operands *operands);
/* Where the call goes with these registers, of which rip is at the call; 0 if that is unknown. */
uint64_t call_target(const struct operation_at *call, const struct stopped_thread *thread);
