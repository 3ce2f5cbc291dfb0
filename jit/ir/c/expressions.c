/* Expressions, with the parentheses that C needs or that -Wparentheses asks for, and no others. */
#include <inttypes.h>

#include "jit/ir/c/printer.h"

/* How tightly a phrase binds. */
enum level { LOGICAL, COMPARISON, BITWISE, SHIFT, SUM, PRODUCT, UNARY, POSTFIX };

static const struct {
    const char *symbol;
    enum level level;
    enum ir_operator opposite; /* of a comparison */
} OPERATORS[] = {
    [IR_ADD] = {"+", SUM, 0},
    [IR_SUB] = {"-", SUM, 0},
    [IR_MUL] = {"*", PRODUCT, 0},
    [IR_DIV] = {"/", PRODUCT, 0},
    [IR_REM] = {"%", PRODUCT, 0},
    [IR_AND] = {"&", BITWISE, 0},
    [IR_OR] = {"|", BITWISE, 0},
    [IR_XOR] = {"^", BITWISE, 0},
    [IR_SHL] = {"<<", SHIFT, 0},
    [IR_SHR] = {">>", SHIFT, 0},
    [IR_EQ] = {"==", COMPARISON, IR_NE},
    [IR_NE] = {"!=", COMPARISON, IR_EQ},
    [IR_LT] = {"<", COMPARISON, IR_GE},
    [IR_LE] = {"<=", COMPARISON, IR_GT},
    [IR_GT] = {">", COMPARISON, IR_LE},
    [IR_GE] = {">=", COMPARISON, IR_LT},
    [IR_BOTH] = {"&&", LOGICAL, 0},
    [IR_EITHER] = {"||", LOGICAL, 0},
};

struct phrase {
    const char *text;
    enum level level;
};

#define PHRASE(level, ...) ((struct phrase){ir_format(printer->ir, __VA_ARGS__), level})

static struct phrase phrase_of(struct printer *printer, const ir_val *value);

static const char *enclosed(const struct printer *printer, struct phrase phrase, enum level least)
{
    return phrase.level >= least ? phrase.text : ir_format(printer->ir, "(%s)", phrase.text);
}

static const char *operand(struct printer *printer, const ir_val *value, enum level least)
{
    return enclosed(printer, phrase_of(printer, value), least);
}

static struct phrase cast_to(struct printer *printer, const ir_type *type, struct phrase phrase)
{
    return PHRASE(UNARY, "(%s)%s", c_declaration(printer, type, ""),
                  enclosed(printer, phrase, UNARY));
}

/* A literal that C converts to the constant's type without changing the arithmetic around it. */
static struct phrase literal(struct printer *printer, const ir_val *constant, bool is_mask)
{
    const uint64_t number = constant->number;
    const ir_type *type = constant->type;
    if (type->is_signed && number >> (8 * type->bytes - 1))
        return PHRASE(UNARY, "(%s)0x%" PRIX64, type->name, number);
    if (number == UINT64_MAX)
        return PHRASE(POSTFIX, "UINT64_MAX");
    if (~number <= UINT16_MAX)
        return PHRASE(UNARY, "~UINT64_C(0x%" PRIX64 ")", ~number);
    if (number > INT32_MAX || (is_mask && number > 9))
        return PHRASE(POSTFIX, "0x%" PRIX64, number);
    return PHRASE(POSTFIX, "%" PRIu64, number);
}

static struct phrase constant_phrase(struct printer *printer, const ir_val *constant)
{
    if (constant->type->kind == IR_TYPE_POINTER)
        return PHRASE(POSTFIX, "NULL");
    if (constant->type == IR_BOOL)
        return PHRASE(POSTFIX, "%s", constant->number ? "true" : "false");
    if (constant->type == IR_LANES)
        return PHRASE(POSTFIX, "%s(%s)", c_use(printer, SUPPORT_LANES_OF),
                      literal(printer, constant, true).text);
    return literal(printer, constant, false);
}

/* For an operand that decides the type of its operation. */
static struct phrase typed_phrase(struct printer *printer, const ir_val *value)
{
    const struct phrase phrase = phrase_of(printer, value);
    const ir_type *type = value->type;
    if (value->kind != IR_VAL_CONSTANT || type->kind != IR_TYPE_INTEGER || type->bytes < 4 ||
        !g_ascii_isdigit(phrase.text[0]))
        return phrase;
    return PHRASE(POSTFIX, "%sINT%u_C(%s)", type->is_signed ? "" : "U", 8 * type->bytes,
                  phrase.text);
}

/* C computes with such a type as int, where the IR wraps around. */
static bool is_promoted(const ir_type *type)
{
    return type->kind == IR_TYPE_INTEGER && type->bytes < 4;
}

static struct phrase right_phrase(struct printer *printer, const ir_val *binary)
{
    const ir_val *right = binary->operands[1];
    if (right->kind == IR_VAL_CONSTANT &&
        (right->type->kind == IR_TYPE_INTEGER || right->type == IR_LANES))
        return literal(printer, right, OPERATORS[binary->op].level == BITWISE);
    return phrase_of(printer, right);
}

/* What an operand must bind like to go without parentheses, unless it repeats the operator. */
static enum level level_within(enum level level)
{
    static const enum level within[] = {
        [LOGICAL] = COMPARISON, [COMPARISON] = SUM, [BITWISE] = UNARY,
        [SHIFT] = UNARY,        [SUM] = PRODUCT,    [PRODUCT] = UNARY};
    return within[level];
}

static const char *left_text(struct printer *printer, const ir_val *binary)
{
    const ir_val *left = binary->operands[0];
    const enum level level = OPERATORS[binary->op].level;
    struct phrase phrase = level == SHIFT || binary->operands[1]->kind == IR_VAL_CONSTANT
                               ? typed_phrase(printer, left)
                               : phrase_of(printer, left);
    if (binary->op == IR_MUL && left->type == IR_U16) /* as int, the product may overflow */
        phrase = cast_to(printer, IR_U32, phrase);
    if (left->kind == IR_VAL_NOT && left->type == IR_BOOL && level != LOGICAL)
        return enclosed(printer, phrase, POSTFIX);
    const bool chains = level == SUM || level == PRODUCT ||
                        (left->kind == IR_VAL_BINARY && left->op == binary->op &&
                         (level == BITWISE || level == LOGICAL));
    return enclosed(printer, phrase, chains ? level : level_within(level));
}

static bool is_number(const ir_val *value, uint64_t number)
{
    return value->kind == IR_VAL_CONSTANT && value->number == number;
}

static struct phrase binary_phrase(struct printer *printer, const ir_val *binary,
                                   enum ir_operator op)
{
    const enum level level = OPERATORS[op].level;
    const ir_val *right = binary->operands[1];
    if (level == SUM && is_number(right, 0))
        return typed_phrase(printer, binary->operands[0]);
    if ((op == IR_LT || op == IR_GE) && is_number(right, 1) && !right->type->is_signed)
        return PHRASE(level, "%s %s 0", left_text(printer, binary), op == IR_LT ? "==" : "!=");
    const bool associates =
        right->kind == IR_VAL_BINARY && right->op == op && (level == BITWISE || level == LOGICAL);
    const char *left = left_text(printer, binary);
    const struct phrase phrase = PHRASE(
        level, "%s %s %s", left, OPERATORS[op].symbol,
        enclosed(printer, right_phrase(printer, binary), associates ? level : level_within(level)));
    const bool may_overflow = level == SUM || op == IR_MUL || op == IR_SHL;
    return is_promoted(binary->type) && may_overflow ? cast_to(printer, binary->type, phrase)
                                                     : phrase;
}

static struct phrase negation_phrase(struct printer *printer, const ir_val *condition)
{
    if (condition->kind == IR_VAL_BINARY && OPERATORS[condition->op].level == COMPARISON)
        return binary_phrase(printer, condition, OPERATORS[condition->op].opposite);
    return PHRASE(UNARY, "!%s", operand(printer, condition, UNARY));
}

static struct phrase unary_phrase(struct printer *printer, const char *symbol, const ir_val *value)
{
    const enum level least = value->kind == IR_VAL_NEGATE ? POSTFIX : UNARY; /* never "--" */
    const struct phrase phrase =
        PHRASE(UNARY, "%s%s", symbol, enclosed(printer, typed_phrase(printer, value), least));
    return is_promoted(value->type) ? cast_to(printer, value->type, phrase) : phrase;
}

static struct phrase cast_phrase(struct printer *printer, const ir_type *type, const ir_val *value)
{
    const bool from_pointer = value->type->kind == IR_TYPE_POINTER;
    if (from_pointer && type->target == IR_VOID)
        return phrase_of(printer, value);
    if (from_pointer && type == IR_U64)
        return PHRASE(UNARY, "(uintptr_t)%s", operand(printer, value, UNARY));
    return cast_to(printer, type, phrase_of(printer, value));
}

static struct phrase field_phrase(struct printer *printer, const ir_val *field)
{
    const ir_val *record = field->operands[0];
    if (record->kind == IR_VAL_DEREF)
        return PHRASE(POSTFIX, "%s->%s", operand(printer, record->operands[0], POSTFIX),
                      field->field->name);
    return PHRASE(POSTFIX, "%s.%s", operand(printer, record, POSTFIX), field->field->name);
}

static struct phrase address_phrase(struct printer *printer, const ir_val *address)
{
    const ir_val *place = address->operands[0], *variable = variable_of(place);
    if (place->kind == IR_VAL_DEREF)
        return phrase_of(printer, place->operands[0]);
    const struct phrase phrase = PHRASE(UNARY, "&%s", operand(printer, place, UNARY));
    const bool is_const = variable && variable->kind == IR_VAL_GLOBAL && variable->data;
    return is_const ? cast_to(printer, address->type, phrase) : phrase;
}

static const char *callee_text(struct printer *printer, const ir_val *call)
{
    if (call->kind == IR_VAL_PRIMITIVE)
        return c_use(printer, call->primitive);
    c_note(printer->callees, call->callee);
    const char *name = c_function_name(printer, call->callee);
    if (call->callee->linkage != IR_INDIRECT)
        return name;
    return ir_format(printer->ir, "%s(%s)", c_use(printer, SUPPORT_POINTER_CALL), name);
}

static struct phrase call_phrase(struct printer *printer, const ir_val *call)
{
    g_autoptr(GString) arguments = g_string_new(NULL);
    for (uint32_t i = 0; i < call->operand_count; i++)
        if (call->kind == IR_VAL_PRIMITIVE ||
            is_passed(&printer->liveness, call->callee->params[i]))
            g_string_append_printf(arguments, "%s%s", arguments->len ? ", " : "",
                                   c_expression(printer, call->operands[i]));
    return PHRASE(POSTFIX, "%s(%s)", callee_text(printer, call), arguments->str);
}

static struct phrase phrase_of(struct printer *printer, const ir_val *value)
{
    const ir_val *first = value->operands[0];
    switch (value->kind) {
    case IR_VAL_CONSTANT:
        return constant_phrase(printer, value);
    case IR_VAL_SIZEOF:
        return PHRASE(UNARY, "sizeof(%s)", c_declaration(printer, value->measured, ""));
    case IR_VAL_LOCAL:
        return (struct phrase){g_hash_table_lookup(printer->names, value), POSTFIX};
    case IR_VAL_GLOBAL:
        c_note(printer->globals, value);
        return (struct phrase){c_prefixed(printer, value->name), POSTFIX};
    case IR_VAL_BINARY:
        return binary_phrase(printer, value, value->op);
    case IR_VAL_NOT:
        return value->type == IR_BOOL ? negation_phrase(printer, first)
                                      : unary_phrase(printer, "~", first);
    case IR_VAL_NEGATE:
        return unary_phrase(printer, "-", first);
    case IR_VAL_CAST:
        return cast_phrase(printer, value->type, first);
    case IR_VAL_ELEMENT:
        return PHRASE(POSTFIX, "%s[%s]", operand(printer, first, POSTFIX),
                      c_expression(printer, value->operands[1]));
    case IR_VAL_DEREF:
        return PHRASE(UNARY, "*%s", operand(printer, first, UNARY));
    case IR_VAL_FIELD:
        return field_phrase(printer, value);
    case IR_VAL_ADDRESS:
        return address_phrase(printer, value);
    case IR_VAL_CALL:
    case IR_VAL_PRIMITIVE:
        return call_phrase(printer, value);
    }
    g_assert_not_reached();
}

const char *c_expression(struct printer *printer, const ir_val *value)
{
    return phrase_of(printer, value).text;
}

const char *c_negation(struct printer *printer, const ir_val *condition)
{
    return negation_phrase(printer, condition).text;
}

/* As a compound assignment, this would overflow an int or draw a warning from -Wconversion. */
static bool needs_cast_back(const ir_val *binary)
{
    return is_promoted(binary->type) && OPERATORS[binary->op].level >= SHIFT &&
           !(OPERATORS[binary->op].level == SUM && is_number(binary->operands[1], 1));
}

const char *c_assignment(struct printer *printer, const ir_val *place, const ir_val *value)
{
    const char *target = c_expression(printer, place);
    const bool updates = value->kind == IR_VAL_BINARY && value->op < IR_EQ &&
                         !needs_cast_back(value) &&
                         g_str_equal(c_expression(printer, value->operands[0]), target);
    if (!updates)
        return ir_format(printer->ir, "%s = %s", target, c_expression(printer, value));
    const char *symbol = OPERATORS[value->op].symbol, *right = right_phrase(printer, value).text;
    if (OPERATORS[value->op].level == SUM && g_str_equal(right, "1"))
        return ir_format(printer->ir, "%s%s%s", operand(printer, place, POSTFIX), symbol, symbol);
    return ir_format(printer->ir, "%s %s= %s", target, symbol, right);
}
