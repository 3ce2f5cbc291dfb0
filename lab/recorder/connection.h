/* What the recorder shares with connection.inc, which is compiled into C programs. This is C89. */
#pragma once

enum lab_run { LAB_RUN_UNKNOWN, LAB_RUN_ALONE, LAB_RUN_RECORDED, LAB_RUN_SAMPLED };

enum lab_event {
    LAB_EVENT_FIND,
    LAB_EVENT_INSERT,
    LAB_EVENT_UPDATE,
    LAB_EVENT_ERASE,
    LAB_EVENT_HOLD,
    LAB_EVENT_EXIST,
    LAB_EVENT_RESERVE,
    LAB_EVENT_LIMIT_LOAD,
    LAB_EVENT_CLEAR,
    LAB_EVENT_BEGIN,
    LAB_EVENT_ADVANCE,
    LAB_EVENT_DESTROY
};

/* Where a macro was used, and the name that it was given. */
struct lab_place {
    const char *lab_name, *lab_file;
    unsigned lab_line;
};

typedef volatile unsigned long *lab_mark_function(void);
/* Says what kind of run this is, and gives the function that finds a thread's mark. */
typedef enum lab_run lab_greeting(lab_mark_function **);
