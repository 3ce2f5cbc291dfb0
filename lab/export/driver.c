#include "lab/export/export.h"

#include "jit/ir/c/c.h"
#include "jit/tables/map.h"
#include "jit/tables/table.h"

/* The user's own prefix might clash with a name in the kernel. */
#define PREFIX "exported"

/*
 * The header's function takes a map, and then `first` and `second` unless they are NULL.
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
    if (type->generator->variant->key_type != KEY_TEXT)
        return import(type, result, name, IR_U64, NULL);
    const ir_type *bytes = ir_pointer(ir, IR_U8);
    ir_function *operation = import(type, result, name, bytes, IR_U64);
    ir_function *by_word = ir_function_new(ir, IR_INLINE, result, ir_format(ir, "%s_word", name));
    IR_BODY (by_word) {
        ir_val *map = map_param(type).self;
        ir_val *text = ir_cast(ir_pointer(ir, type->generator->text), ir_param(ir, "key", IR_U64));
        ir_return(ir, ir_call(operation, map, ir_field(text, "data"), ir_field(text, "length")));
    }
    return by_word;
}

/* All but upsert. The table kernel does not iterate, so `next` need not fit text keys. */
static void define_imports(struct map_type *type)
{
    ir_module *ir = type->generator->ir;
    const ir_type *words = ir_pointer(ir, IR_U64);
    type->layout = ir_struct(ir, PREFIX);
    type->value = IR_U64;
    type->find = define_operation(type, words, "find");
    type->erase = define_operation(type, IR_BOOL, "erase");
    type->next = import(type, words, "next", words, words);
    type->size = import(type, IR_U64, "size", NULL, NULL);
    type->reserve = import(type, IR_BOOL, "reserve", IR_U64, NULL);
    type->destroy = import(type, IR_VOID, "destroy", NULL, NULL);
    type->init = ir_function_new(ir, IR_INLINE, IR_BOOL, "initialise");
    IR_BODY (type->init) {
        ir_val *map = map_param(type).self;
        ir_param(ir, "entries", IR_U64); /* the header knows them */
        ir_return(ir, ir_call(import(type, IR_BOOL, "init", NULL, NULL), map));
    }
}

static void define_owning(struct map_type *type)
{
    define_imports(type);
    type->upsert = define_operation(type, ir_pointer(type->generator->ir, IR_U64), "upsert");
}

/* The kernel's key is the address of a struct that is laid out as the header's. */
static void define_borrowing(struct map_type *type)
{
    define_imports(type);
    ir_module *ir = type->generator->ir;
    const ir_type *words = ir_pointer(ir, IR_U64), *address = ir_pointer(ir, IR_VOID);
    ir_function *upsert = import(type, words, "upsert", address, NULL);
    type->upsert = ir_function_new(ir, IR_INLINE, words, "upsert_word");
    IR_BODY (type->upsert) {
        ir_val *map = map_param(type).self;
        ir_return(ir, ir_call(upsert, map, ir_cast(address, ir_param(ir, "key", IR_U64))));
    }
}

char *export_driver(const struct export *export, struct program program)
{
    const struct table table = {.name = "header",
                                .define = export->borrows_keys ? define_borrowing : define_owning};
    g_autoptr(GString) header =
        export_header(&(struct export){export->variant, PREFIX, export->borrows_keys});
    struct variant variant = export->variant;
    variant.table = &table;
    g_autoptr(Generator) generator =
        build_generate(&(struct build){.variant = &variant, .program = program});
    const struct c_text code = c_print(generator->ir, &(struct c_options){0});
    return g_strconcat(header->str, code.preamble, code.definitions, NULL);
}
