/* Starts a file of headers whose operations are exported for the model. */
#include <stdint.h>
#include <stdlib.h>

#define JOINED(a, b) a##b
#define JOIN(a, b) JOINED(a, b)
#define NAMED(name) JOIN(MAP, _##name)
#define ITERATOR JOIN(MAP, _iterator)
#ifdef __cplusplus
#define OPERATION extern "C"
#else
#define OPERATION
#endif

/* The account's limit counts down to the allocation that fails. */
uint64_t lab_memory_account[LAB_ACCOUNT_ENTRIES];
#define LAB_LIMIT lab_memory_account[LAB_ACCOUNT_LIMIT]
#define LAB_UNLESS_REFUSED(call) (LAB_LIMIT && --LAB_LIMIT == 0 ? NULL : call)
#define malloc(bytes) LAB_UNLESS_REFUSED(malloc(bytes))
#define calloc(count, bytes) LAB_UNLESS_REFUSED(calloc(count, bytes))
#define realloc(block, bytes) LAB_UNLESS_REFUSED(realloc(block, bytes))
