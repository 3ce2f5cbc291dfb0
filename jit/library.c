#include "jit/library.h"

#include <dlfcn.h>

#include "jit/counters.h"
#include "jit/error.h"
#include "jit/memory_account.h"

bool library_open(struct library *library, const char *path, uint64_t max_memory, GError **error)
{
    void *handle = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    if (!handle)
        return jit_fail(error, "cannot load generated code: %s", dlerror());
    *library = (struct library){
        .handle = handle,
        .run = (any_function *)dlsym(handle, RUN_SYMBOL),
        .account = dlsym(handle, ACCOUNT_SYMBOL),
        .counters = dlsym(handle, COUNTERS_SYMBOL),
    };
    if (library->account) /* code that never allocates has none */
        library->account[ACCOUNT_LIMIT] = max_memory;
    return true;
}

any_function *library_function(const struct library *library, const char *name)
{
    any_function *function = (any_function *)dlsym(library->handle, name);
    g_assert(function);
    return function;
}

bool library_out_of_memory(const struct library *library, GError **error)
{
    const uint64_t limit = library->account[ACCOUNT_LIMIT],
                   refused = library->account[ACCOUNT_REFUSED];
    g_autofree char *needed = g_format_size_full(refused, G_FORMAT_SIZE_IEC_UNITS);
    g_autofree char *allowed = g_format_size_full(limit, G_FORMAT_SIZE_IEC_UNITS);
    if (limit && refused > limit)
        return jit_fail(error,
                        "out of memory: the tables need %s and the limit is %s; raise --max-memory",
                        needed, allowed);
    return jit_fail(error,
                    "out of memory: the system refused to let the tables grow to %s; free some "
                    "memory or use a smaller workload",
                    needed);
}
