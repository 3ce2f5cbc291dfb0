/* C programs around a header: one for the model, and one that runs a workload. */
#include "lab/export/export.h"

#include "jit/foreign/user/call.h"
#include "jit/foreign/user/user.h"
#include "jit/hashes/hash.h"
#include "jit/ir/c/c.h"
#include "jit/memory_account.h"
#include "jit/support/embed.h"
#include "jit/tables/table.h"

/* The user's own prefix might clash with a name in the kernel. */
#define PREFIX "exported"

EMBED(export_adapter, "lab/export/adapter.inc");

/* The account's limit counts down to the allocation that fails. */
static const char MODEL_PROLOGUE[] =
    "#include <stdint.h>\n"
    "#include <stdlib.h>\n"
    "#ifdef __cplusplus\n"
    "#define LAB_ADAPTER extern \"C\"\n"
    "#else\n"
    "#define LAB_ADAPTER\n"
    "#endif\n"
    "uint64_t " ACCOUNT_SYMBOL "[%d];\n"
    "#define LAB_LIMIT " ACCOUNT_SYMBOL "[%d]\n"
    "#define LAB_UNLESS_REFUSED(call) (LAB_LIMIT && --LAB_LIMIT == 0 ? NULL : call)\n"
    "#define malloc(bytes) LAB_UNLESS_REFUSED(malloc(bytes))\n"
    "#define calloc(count, bytes) LAB_UNLESS_REFUSED(calloc(count, bytes))\n"
    "#define realloc(block, bytes) LAB_UNLESS_REFUSED(realloc(block, bytes))\n";

/* The line marker makes it a system header, since its warnings are not the header's. */
static void append_user_hash(GString *out, const struct variant *variant)
{
    const struct hash *hash = variant->hash;
    if (!hash->file)
        return;
    g_string_append_printf(out, "# 1 \"<lab>\" 3\n%s", user_call_of(variant)->prelude);
    user_append_include(out, hash->file, hash->options, "hash");
    g_string_append(out, "#pragma GCC diagnostic ignored \"-Wdeprecated-declarations\"\n"
                         "# 1 \"driver.c\"\n");
}

/* Without --value-type, which only the user's program declares. */
static void append_adapted(GString *out, const struct export *export, const char *prefix)
{
    const struct export plain = {export->variant, prefix};
    g_autoptr(GString) header = export_header(&plain);
    g_string_append_printf(out, "%s#define LAB_MAX_BATCH %d\n", header->str, MODEL_MAX_BATCH);
    export_expand(out, export_adapter, &plain);
}

char *export_model_driver(const struct export *exports, size_t count)
{
    GString *out = g_string_new(NULL);
    append_user_hash(out, &exports->variant);
    g_string_append_printf(out, MODEL_PROLOGUE, ACCOUNT_ENTRIES, ACCOUNT_LIMIT);
    for (size_t i = 0; i < count; i++)
        append_adapted(out, &exports[i], exports[i].prefix);
    return g_string_free(out, false);
}

/*
 * The function takes a map, and then `first` and `second` unless they are NULL.
 * Naming a standard header keeps it from being declared a second time.
 */
static ir_function *import(const struct map_type *type, const ir_type *result, const char *name,
                           const ir_type *first, const ir_type *second)
{
    ir_module *ir = type->generator->ir;
    return ir_import(ir, "stdlib.h", result, ir_format(ir, PREFIX "_%s", name),
                     ir_pointer(ir, type->layout), first, second, NULL);
}

static ir_function *define_operation(const struct map_type *type, const ir_type *result,
                                     const char *name)
{
    ir_module *ir = type->generator->ir;
    const ir_type *key = type->generator->key;
    ir_function *adapted = import(type, result, name, ir_pointer(ir, key), NULL);
    ir_function *operation = map_function(type, IR_INLINE, result, name, NULL);
    IR_BODY (operation) {
        ir_val *map = map_param(type).self;
        ir_return(ir, ir_call(adapted, map, ir_address(ir_param(ir, "key", key))));
    }
    return operation;
}

static void define_imports(struct map_type *type)
{
    ir_module *ir = type->generator->ir;
    const ir_type *value = ir_pointer(ir, type->value);
    type->layout = ir_struct(ir, PREFIX);
    type->find = define_operation(type, value, "model_find");
    type->upsert = define_operation(type, value, "model_upsert");
    type->erase = define_operation(type, IR_BOOL, "model_erase");
    type->iterator = ir_struct(ir, PREFIX "_iterator");
    const ir_type *iterator = ir_pointer(ir, type->iterator);
    type->begin = import(type, IR_VOID, "model_begin", iterator, NULL);
    type->advance =
        import(type, value, "model_advance", iterator, ir_pointer(ir, type->generator->key));
    type->size = import(type, IR_U64, "size", NULL, NULL);
    type->reserve = import(type, IR_BOOL, "reserve", IR_U64, NULL);
    type->destroy = import(type, IR_VOID, "destroy", NULL, NULL);
    type->init = map_function(type, IR_INLINE, IR_BOOL, "init", NULL);
    IR_BODY (type->init) {
        ir_val *map = map_param(type).self;
        ir_param(ir, "entries", IR_U64); /* the header knows them */
        ir_return(ir, ir_call(import(type, IR_BOOL, "init", NULL, NULL), map));
    }
}

char *export_workload_driver(const struct export *export, struct program program)
{
    GString *out =
        g_string_new("#define LAB_ADAPTER static inline __attribute__((always_inline))\n");
    append_user_hash(out, &export->variant);
    append_adapted(out, export, PREFIX);
    struct variant variant = export->variant;
    variant.table =
        &(struct table){.name = "header", .has_own_slots = true, .define = define_imports};
    g_autoptr(Generator) generator =
        build_generate(&(struct build){.variant = &variant, .program = program});
    const struct c_text code = c_print(generator->ir, &(struct c_options){0});
    g_string_append_printf(out, "%s%s", code.preamble, code.definitions);
    return g_string_free(out, false);
}
