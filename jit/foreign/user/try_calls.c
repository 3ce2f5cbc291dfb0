/*
 * Calls a hash a few times, for what its types leave open: which integer is the length, if any is,
 * and how much it writes through a pointer. x86-64 passes integers and pointers alike, so one type
 * of function serves for them all.
 */
#include <dlfcn.h>

#include "jit/error.h"
#include "jit/foreign/user/call.h"
#include "jit/support/child.h"

enum { REGISTERS = 6, BUFFER = 256, STRING = 40, SHORT = 8, LONG = 32, TIME_LIMIT = 1 };

typedef uint64_t any_hash(uint64_t, uint64_t, uint64_t, uint64_t, uint64_t, uint64_t);

/* Shared with the child. */
struct trial {
    struct user_call call;
    const char *path;
    any_hash *function;
    _Alignas(64) uint8_t data[BUFFER];
    _Alignas(64) uint8_t written[BUFFER];
    bool finished;
};

/* The integer at `short_one`, if that is a position, is SHORT, and any other is LONG. */
static uint64_t call_with(struct trial *trial, uint32_t short_one, uint8_t filling)
{
    const struct user_call *call = &trial->call;
    uint64_t words[REGISTERS] = {0};
    for (uint32_t i = 0; i < call->signature.count; i++)
        words[i] = call->roles[i] == ROLE_RESULT                   ? (uintptr_t)trial->written
                   : call->signature.parameters[i].type.is_pointer ? (uintptr_t)trial->data
                   : i == short_one                                ? SHORT
                                                                   : LONG;
    memset(trial->written, filling, BUFFER);
    uint64_t hash = trial->function(words[0], words[1], words[2], words[3], words[4], words[5]);
    if (user_call_parameter(call, ROLE_RESULT))
        memcpy(&hash, trial->written, sizeof hash);
    else if (call->result_bytes < sizeof hash)
        hash &= (UINT64_C(1) << 8 * call->result_bytes) - 1;
    return hash;
}

/* Whether the hash depends on the bytes from `first` on, in a text that a zero at `end` ends. */
static bool reads_from(struct trial *trial, uint32_t short_one, uint32_t first, uint32_t end)
{
    uint64_t seen[3];
    for (uint32_t turn = 0; turn < G_N_ELEMENTS(seen); turn++) {
        for (uint32_t i = 0; i < STRING; i++)
            trial->data[i] = i == end ? 0 : (uint8_t)('a' + (i < first ? i : i * turn + turn) % 26);
        seen[turn] = call_with(trial, short_one, 0);
    }
    return seen[0] != seen[1] || seen[0] != seen[2];
}

static void find_length(struct trial *trial)
{
    struct user_call *call = &trial->call;
    const struct parameter *parameters = call->signature.parameters,
                           *assumed = user_call_parameter(call, ROLE_LENGTH),
                           *seed = user_call_parameter(call, ROLE_SEED);
    if (!assumed || !reads_from(trial, (uint32_t)(assumed - parameters), SHORT, STRING))
        return;
    if (seed && !reads_from(trial, (uint32_t)(seed - parameters), SHORT, STRING)) {
        call->roles[seed - parameters] = ROLE_LENGTH;
        call->roles[assumed - parameters] = ROLE_SEED;
    } else if (!reads_from(trial, REGISTERS, SHORT, SHORT / 2)) {
        call->roles[assumed - parameters] = seed ? ROLE_UNKNOWN : ROLE_SEED;
    }
}

/* A byte that is written differs from at least one of two fillings. */
static void measure_result(struct trial *trial)
{
    struct user_call *call = &trial->call;
    const struct parameter *result = user_call_parameter(call, ROLE_RESULT);
    uint32_t bytes = 0;
    for (uint32_t filling = 0; filling <= UINT8_MAX; filling += UINT8_MAX) {
        call_with(trial, REGISTERS, (uint8_t)filling);
        for (uint32_t i = bytes; i < BUFFER; i++)
            bytes = trial->written[i] != filling ? i + 1 : bytes;
    }
    if (bytes > 0)
        call->result_bytes = bytes;
    else
        call->roles[result - call->signature.parameters] = ROLE_UNKNOWN;
}

static bool run_in_child(void *context, GError **error)
{
    struct trial *trial = context;
    void *handle = dlopen(trial->path, RTLD_LAZY | RTLD_LOCAL);
    if (!handle)
        return jit_fail(error, "%s", dlerror());
    trial->function = *(any_hash **)dlsym(handle, PROBE_SYMBOL);
    memset(trial->data, 'a', STRING);
    if (user_call_parameter(&trial->call, ROLE_RESULT))
        measure_result(trial);
    find_length(trial);
    return trial->finished = true;
}

static bool fits_registers(const struct user_call *call)
{
    const struct signature *signature = &call->signature;
    for (uint32_t i = 0; i < signature->count; i++) {
        const struct c_type *type = &signature->parameters[i].type;
        if (type->is_reference || (!type->is_pointer && type->kind != C_INTEGER))
            return false;
    }
    return signature->count <= REGISTERS && signature->result.size <= 2 * sizeof(uint64_t);
}

bool user_call_try(struct user_call *call, const char *path, GError **error)
{
    const bool writes = user_call_parameter(call, ROLE_RESULT);
    if (!writes && !user_call_parameter(call, ROLE_LENGTH))
        return true;
    struct trial *trial = child_shared_new(sizeof *trial);
    *trial = (struct trial){*call, path};
    g_autoptr(GError) failure = NULL;
    if (fits_registers(call))
        child_run(&(struct child){run_in_child, trial, TIME_LIMIT}, &failure);
    const bool finished = trial->finished;
    if (finished)
        memcpy(call->roles, trial->call.roles, sizeof call->roles);
    call->result_bytes = finished ? trial->call.result_bytes : call->result_bytes;
    child_shared_free(trial, sizeof *trial);
    /* Any other hash is taken as it looks, and its check will say more about a crash. */
    return finished || !writes ||
           jit_fail(error, "a trial call of %s, to see how much it writes, failed: %s",
                    call->callee, failure ? failure->message : "let a wrapper return the hash");
}
