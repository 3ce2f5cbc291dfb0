/* What the files of this back end share. Texts belong to the module. */
#pragma once

#include "jit/ir/c/c.h"
#include "jit/ir/c/liveness.h"

/* What printed code may need before it, besides the primitives, whose numbers come first. */
enum support {
    SUPPORT_INLINE = IR_PRIMITIVE_COUNT,
    SUPPORT_NOINLINE,
    SUPPORT_POINTER_CALL,
    SUPPORT_LANES,
    SUPPORT_LANES_OF,
    SUPPORT_COUNT,
};

struct printer {
    ir_module *ir;
    const struct c_options *options;
    struct liveness liveness;

    /* What the text so far refers to, in the order of first use. */
    GPtrArray *callees, *structs, *globals, *headers;
    bool uses[SUPPORT_COUNT];

    GPtrArray *scope;  /* the names that are taken */
    GHashTable *names; /* of locals */
};

/* ---- names.c ---- */

/* Adds to a list unless it is there. */
void c_note(GPtrArray *list, const void *item);
void c_include(struct printer *printer, const char *headers);
const char *c_prefixed(const struct printer *printer, const char *name);
const char *c_function_name(const struct printer *printer, const ir_function *function);
void c_reserve_names(struct printer *printer);
/* Gives the local a name that hides no other, and returns its declaration. */
const char *c_declare_local(struct printer *printer, const ir_val *local);
/* "uint64_t *name". The name may be empty. */
const char *c_declaration(struct printer *printer, const ir_type *type, const char *name);

/* ---- support.c ---- */

const char *c_support_name(const struct printer *printer, uint32_t support);
/* Notes that it is needed, and returns its name. */
const char *c_use(struct printer *printer, uint32_t support);
void c_print_support(const struct printer *printer, GString *macros, GString *definitions);

/* ---- expressions.c ---- */

const char *c_expression(struct printer *printer, const ir_val *value);
const char *c_negation(struct printer *printer, const ir_val *condition);
/* "a = b", "a += b" or "a++". */
const char *c_assignment(struct printer *printer, const ir_val *place, const ir_val *value);

/* ---- statements.c ---- */

void c_print_block(struct printer *printer, GString *out, const struct ir_block *block,
                   uint32_t depth);

/* ---- What jit/target/ supplies ---- */

/* Templates like macros.inc and primitives.inc, for the primitives that those lack. */
struct c_support {
    const char *macros, *primitives;
};
struct c_support target_c_support(void);
/* In words, the processors that run code with these primitives. */
const char *target_needed_by(const bool *uses);
