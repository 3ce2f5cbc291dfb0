/* The table is unusable once an allocation has failed. */
#define IS_LOST_WITHOUT_MEMORY 1
/* Asked for less room than it has, it stays as it is. */
#define RESERVE_NEVER_SHRINKS 1
