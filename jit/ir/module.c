/* A module's memory, types, functions and globals. */
#include "jit/ir/tree.h"

#define SCALAR(...) (&(const ir_type){__VA_ARGS__})
#define INTEGER(c_name, size, sign) \
    SCALAR(.kind = IR_TYPE_INTEGER, .name = (c_name), .bytes = (size), .is_signed = (sign))

const ir_type *const IR_VOID = SCALAR(.kind = IR_TYPE_VOID, .name = "void");
const ir_type *const IR_BOOL = SCALAR(.kind = IR_TYPE_BOOL, .name = "bool", .bytes = 1);
const ir_type *const IR_U8 = INTEGER("uint8_t", 1, false);
const ir_type *const IR_U16 = INTEGER("uint16_t", 2, false);
const ir_type *const IR_U32 = INTEGER("uint32_t", 4, false);
const ir_type *const IR_U64 = INTEGER("uint64_t", 8, false);
const ir_type *const IR_I32 = INTEGER("int32_t", 4, true);
const ir_type *const IR_I64 = INTEGER("int64_t", 8, true);
const ir_type *const IR_LANES = SCALAR(.kind = IR_TYPE_LANES, .name = "lanes", .bytes = 32);

static void free_fields(void *record)
{
    g_ptr_array_unref(((ir_type *)record)->fields);
}

ir_module *ir_module_new(void)
{
    ir_module *ir = g_new(ir_module, 1);
    *ir = (ir_module){
        .allocations = g_ptr_array_new_with_free_func(g_free),
        .structs = g_ptr_array_new_with_free_func(free_fields),
        .globals = g_ptr_array_new(),
        .functions = g_ptr_array_new(),
        .open_blocks = g_array_new(false, false, sizeof(struct ir_open_block)),
    };
    return ir;
}

void ir_module_free(ir_module *ir)
{
    g_ptr_array_unref(ir->structs);
    g_ptr_array_unref(ir->globals);
    g_ptr_array_unref(ir->functions);
    g_array_unref(ir->open_blocks);
    g_ptr_array_unref(ir->allocations);
    g_free(ir);
}

static void *own(ir_module *ir, void *memory)
{
    g_ptr_array_add(ir->allocations, memory);
    return memory;
}

void *ir_allocate(ir_module *ir, size_t bytes)
{
    return own(ir, g_malloc0(bytes));
}

const char *ir_format(ir_module *ir, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    return own(ir, text);
}

static ir_type *type_new(ir_module *ir, ir_type type)
{
    return own(ir, g_memdup2(&type, sizeof type));
}

const ir_type *ir_pointer(ir_module *ir, const ir_type *target)
{
    return type_new(ir, (ir_type){.kind = IR_TYPE_POINTER, .bytes = 8, .target = target});
}

const ir_type *ir_array(ir_module *ir, const ir_type *element, uint32_t length)
{
    return type_new(ir, (ir_type){.kind = IR_TYPE_ARRAY, .target = element, .length = length});
}

ir_type *ir_struct(ir_module *ir, const char *name)
{
    ir_type *record = type_new(ir, (ir_type){.kind = IR_TYPE_STRUCT, .name = name, .module = ir});
    record->fields = g_ptr_array_new();
    g_ptr_array_add(ir->structs, record);
    return record;
}

void ir_add_field(ir_type *record, const char *name, const ir_type *type, const char *purpose)
{
    struct ir_field *field = ir_allocate(record->module, sizeof *field);
    *field = (struct ir_field){name, type, purpose};
    g_ptr_array_add(record->fields, field);
}

bool ir_same_type(const ir_type *a, const ir_type *b)
{
    if (a->target && b->target)
        return a->kind == b->kind && a->length == b->length && ir_same_type(a->target, b->target);
    return a == b;
}

bool ir_is_struct(const ir_type *type)
{
    return type->kind == IR_TYPE_STRUCT;
}

const ir_type *ir_unsigned(uint64_t bytes)
{
    const ir_type *const types[] = {[1] = IR_U8, [2] = IR_U16, [4] = IR_U32, [8] = IR_U64};
    return bytes < G_N_ELEMENTS(types) ? types[bytes] : NULL;
}

uint64_t ir_alignment_of(const ir_type *type)
{
    if (type->kind == IR_TYPE_ARRAY)
        return ir_alignment_of(type->target);
    if (type->kind != IR_TYPE_STRUCT)
        return type->bytes;
    uint64_t widest = 1;
    for (guint i = 0; i < type->fields->len; i++) {
        const struct ir_field *field = type->fields->pdata[i];
        widest = MAX(widest, ir_alignment_of(field->type));
    }
    return widest;
}

static uint64_t align_for(const ir_type *type, uint64_t offset)
{
    const uint64_t alignment = ir_alignment_of(type);
    return (offset + alignment - 1) / alignment * alignment;
}

uint64_t ir_size_of(const ir_type *type)
{
    if (type->kind == IR_TYPE_ARRAY)
        return type->length * ir_size_of(type->target);
    if (type->kind != IR_TYPE_STRUCT)
        return type->bytes;
    uint64_t end = 0;
    for (guint i = 0; i < type->fields->len; i++) {
        const struct ir_field *field = type->fields->pdata[i];
        end = align_for(field->type, end) + ir_size_of(field->type);
    }
    return align_for(type, end);
}

ir_function *ir_function_named(const ir_module *ir, const char *name)
{
    for (guint i = 0; i < ir->functions->len; i++) {
        ir_function *function = ir->functions->pdata[i];
        if (g_str_equal(function->name, name))
            return function;
    }
    return NULL;
}

ir_function *ir_function_new(ir_module *ir, enum ir_linkage linkage, const ir_type *result,
                             const char *name)
{
    g_assert(!ir_function_named(ir, name)); /* libgccjit would leave this to the assembler */
    ir_function *function = ir_allocate(ir, sizeof *function);
    *function = (ir_function){.module = ir, .linkage = linkage, .name = name, .result = result};
    g_ptr_array_add(ir->functions, function);
    return function;
}

void ir_describe(ir_function *function, const char *purpose)
{
    function->purpose = purpose;
}

ir_function *ir_import(ir_module *ir, const char *header, const ir_type *result, const char *name,
                       ...)
{
    ir_function *function = ir_function_named(ir, name);
    if (function)
        return function;
    function = ir_function_new(ir, IR_IMPORTED, result, name);
    function->header = header;
    va_list types;
    va_start(types, name);
    IR_BODY (function)
        for (const ir_type *type; (type = va_arg(types, const ir_type *));)
            ir_param(ir, ir_format(ir, "argument%u", function->param_count), type);
    va_end(types);
    return function;
}

ir_val *ir_global(ir_module *ir, const char *name, const ir_type *type)
{
    ir_val *global = ir_val_new(ir, IR_VAL_GLOBAL, type);
    global->name = name;
    g_ptr_array_add(ir->globals, global);
    return global;
}

ir_val *ir_constants(ir_module *ir, const char *name, const ir_type *element, const void *data,
                     uint32_t length)
{
    for (guint i = 0; i < ir->globals->len; i++) {
        ir_val *known = ir->globals->pdata[i];
        if (g_str_equal(known->name, name))
            return known;
    }
    ir_val *array = ir_global(ir, name, ir_array(ir, element, length));
    const uint64_t bytes = ir_size_of(array->type);
    array->data = own(ir, data ? g_memdup2(data, bytes) : g_malloc0(bytes));
    return array;
}
