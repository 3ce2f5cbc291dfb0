/*
 * How a user's hash is called, for one type of key. The compiler tells its signature (probe.c), a
 * few trial calls tell what a signature cannot (try_calls.c), and each parameter gets a role
 * (call.c).
 */
#pragma once

#include "jit/foreign/user/signature.h"
#include "jit/hashes/hash.h"

enum role {
    ROLE_UNKNOWN,
    ROLE_WORD,   /* the key as an integer */
    ROLE_OBJECT, /* the key as a struct or a double, or the address of one */
    ROLE_DATA,   /* with no length, a string that ends in a zero byte */
    ROLE_VIEW,   /* a std::string_view */
    ROLE_LENGTH,
    ROLE_SEED,
    ROLE_RESULT,
};

/* Its texts are interned. */
struct user_call {
    struct hash_form form;
    const char *problem; /* why there is no call; the rest then means nothing */
    bool is_cxx;
    const char *prelude; /* the #includes that the file needs before it */
    const char *callee;  /* the function's name, or "NAME()" for a C++ function object */
    struct signature signature;
    enum role roles[MAX_PARAMETERS];
    uint32_t result_bytes; /* of which lab takes the first 8 */
};

/* ---- call.c ---- */

/* Compiles in child processes. The form begins a new struct user_call. */
struct hash_form *user_call_find(const struct variant *variant);
/* What hash_prepare has found. */
const struct user_call *user_call_of(const struct variant *variant);
/* The first parameter with the role, or NULL. */
const struct parameter *user_call_parameter(const struct user_call *call, enum role role);
bool user_call_reads_string(const struct user_call *call);
/* The largest value that the parameter with this role takes; UINT64_MAX if there is none. */
uint64_t user_call_limit(const struct user_call *call, enum role role);

/* ---- probe.c ---- */

/* In the probe, the variable that points to the function. */
#define PROBE_SYMBOL "lab_probe"
/* Builds the shared object `path`, and sets the call's language, callee and signature. */
bool probe_build(struct user_call *call, const struct hash *hash, const char *path, GError **error);

/* ---- try_calls.c ---- */

/* Corrects the roles and `result_bytes` by running the probe. */
bool user_call_try(struct user_call *call, const char *path, GError **error);

/* ---- call_text.c ---- */

/* Defines `uint64_t NAME(uint64_t)` or, if it reads bytes, `(const void *, uint64_t)`. */
void user_call_define(GString *out, const struct variant *variant, const char *start,
                      const char *name);
/* Such as "f(data, length, seed)", interned; NULL if there is no call. */
const char *user_call_spell(const struct variant *variant);
/* Always false: the cause, and then a wrapper with a blank for each parameter without a role. */
bool user_call_advise_wrapper(const struct user_call *call, const struct hash *hash,
                              const char *cause, GError **error);
