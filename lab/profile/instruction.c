#include "lab/profile/instruction.h"

#include <Zydis/Zydis.h>
#include <inttypes.h>

/* Decoding that starts inside an instruction falls into step well within so many bytes. */
enum { RUN_UP = 64 };
enum { LINES_BEFORE = 6, LINES_AFTER = 4 };

struct decoded {
    ZydisDecodedInstruction info;
    ZydisDecodedOperand operands[ZYDIS_MAX_OPERAND_COUNT];
};

/* `operands` may be NULL, which is quicker. */
static bool decode_in(struct code_bytes code, uint64_t address, ZydisDecodedInstruction *info,
                      ZydisDecodedOperand *operands)
{
    if (address < code.start || address >= code.end)
        return false;
    ZydisDecoder decoder;
    ZydisDecoderInit(&decoder, ZYDIS_MACHINE_MODE_LONG_64, ZYDIS_STACK_WIDTH_64);
    const uint8_t *bytes = code.bytes + (address - code.start);
    const uint64_t size = code.end - address;
    return ZYAN_SUCCESS(operands
                            ? ZydisDecoderDecodeFull(&decoder, bytes, size, info, operands)
                            : ZydisDecoderDecodeInstruction(&decoder, NULL, bytes, size, info));
}

static bool decode(struct code_address place, struct decoded *decoded)
{
    return place.module && decode_in(module_code_at(place.module, place.address), place.address,
                                     &decoded->info, decoded->operands);
}

/* A call through the loader's table is a direct one in the source. */
static bool is_through_pointer(const struct decoded *call, struct code_address place)
{
    ZyanU64 slot;
    return call->operands->type != ZYDIS_OPERAND_TYPE_IMMEDIATE &&
           !(ZYAN_SUCCESS(
                 ZydisCalcAbsoluteAddress(&call->info, call->operands, place.address, &slot)) &&
             module_imports_at(place.module, slot));
}

static bool is_widening(const struct decoded *decoded)
{
    const ZydisMnemonic mnemonic = decoded->info.mnemonic;
    const ZydisDecodedOperand *operands = decoded->operands;
    return mnemonic == ZYDIS_MNEMONIC_CWD || mnemonic == ZYDIS_MNEMONIC_CDQ ||
           mnemonic == ZYDIS_MNEMONIC_CQO ||
           (mnemonic == ZYDIS_MNEMONIC_XOR && operands[0].type == ZYDIS_OPERAND_TYPE_REGISTER &&
            operands[1].type == ZYDIS_OPERAND_TYPE_REGISTER &&
            operands[0].reg.value == ZYDIS_REGISTER_EDX &&
            operands[1].reg.value == ZYDIS_REGISTER_EDX);
}

static bool is_quick(const struct decoded *decoded)
{
    for (uint8_t i = 0; i < decoded->info.operand_count; i++)
        if (decoded->operands[i].type == ZYDIS_OPERAND_TYPE_MEMORY &&
            decoded->operands[i].actions & ZYDIS_OPERAND_ACTION_MASK_READ)
            return false;
    return decoded->info.meta.branch_type == ZYDIS_BRANCH_TYPE_NONE;
}

struct operation_at instruction_at(struct code_address place)
{
    struct operation_at found = {place};
    struct decoded decoded;
    if (!decode(place, &decoded))
        return found;
    const ZydisMnemonic mnemonic = decoded.info.mnemonic;
    found.length = decoded.info.length;
    if (mnemonic == ZYDIS_MNEMONIC_DIV || mnemonic == ZYDIS_MNEMONIC_IDIV) {
        found.operation = OPERATION_DIVISION;
        found.width = (uint8_t)decoded.operands->size;
        found.is_signed = mnemonic == ZYDIS_MNEMONIC_IDIV;
    } else if (mnemonic == ZYDIS_MNEMONIC_CALL && is_through_pointer(&decoded, place)) {
        found.operation = OPERATION_INDIRECT_CALL;
    } else if (mnemonic == ZYDIS_MNEMONIC_ENDBR64) {
        found.operation = OPERATION_LANDING;
    } else if (is_widening(&decoded)) {
        found.operation = OPERATION_WIDENING;
    } else if (is_quick(&decoded)) {
        found.operation = OPERATION_QUICK;
    }
    return found;
}

struct code_address instruction_before(struct code_address place)
{
    const struct code_bytes code = module_code_at(place.module, place.address - 1);
    if (!code.bytes)
        return (struct code_address){0};
    for (uint64_t start = place.address - MIN(RUN_UP, place.address - code.start);
         start < place.address; start++) {
        ZydisDecodedInstruction info;
        for (uint64_t at = start; at < place.address && decode_in(code, at, &info, NULL);
             at += info.length)
            if (at + info.length == place.address)
                return (struct code_address){place.module, at};
    }
    return (struct code_address){0};
}

char *instruction_listing(struct code_address place)
{
    struct decoded decoded;
    if (!decode(place, &decoded))
        return NULL;
    struct code_address at = place;
    int lines = 1 + LINES_AFTER;
    for (int i = 0; i < LINES_BEFORE && instruction_before(at).module; i++, lines++)
        at = instruction_before(at);

    ZydisFormatter formatter;
    ZydisFormatterInit(&formatter, ZYDIS_FORMATTER_STYLE_INTEL);
    ZydisFormatterSetProperty(&formatter, ZYDIS_FORMATTER_PROP_HEX_UPPERCASE, false);
    ZydisFormatterSetProperty(&formatter, ZYDIS_FORMATTER_PROP_ADDR_PADDING_ABSOLUTE,
                              ZYDIS_PADDING_DISABLED);
    GString *listing = g_string_new(NULL);
    for (; lines > 0 && decode(at, &decoded); lines--, at.address += decoded.info.length) {
        char text[128] = "";
        ZydisFormatterFormatInstruction(&formatter, &decoded.info, decoded.operands,
                                        decoded.info.operand_count_visible, text, sizeof text,
                                        at.address, NULL);
        g_string_append_printf(listing, "%c %" PRIx64 "  %s\n",
                               at.address == place.address ? '>' : ' ', at.address, text);
    }
    return g_string_free(listing, false);
}

/* ---- Operands ---- */

static ZydisRegister whole_of(ZydisRegister part)
{
    return ZydisRegisterGetLargestEnclosing(ZYDIS_MACHINE_MODE_LONG_64, part);
}

/* The bits above the register's own width are not cleared. */
static uint64_t value_of(const struct user_regs_struct *all, ZydisRegister name)
{
    const uint64_t general[] = {all->rax, all->rcx, all->rdx, all->rbx, all->rsp, all->rbp,
                                all->rsi, all->rdi, all->r8,  all->r9,  all->r10, all->r11,
                                all->r12, all->r13, all->r14, all->r15};
    const size_t index = (size_t)whole_of(name) - ZYDIS_REGISTER_RAX;
    const bool is_second_byte = name >= ZYDIS_REGISTER_AH && name <= ZYDIS_REGISTER_BH;
    return index < G_N_ELEMENTS(general) ? general[index] >> (is_second_byte ? 8 : 0) : 0;
}

/* `next` is where the following instruction lies in the thread's memory. */
static bool read_operand(const ZydisDecodedOperand *operand, const struct stopped_thread *thread,
                         uint64_t next, uint64_t *value)
{
    const struct user_regs_struct *registers = &thread->registers;
    *value = 0;
    if (operand->type == ZYDIS_OPERAND_TYPE_REGISTER) {
        *value = value_of(registers, operand->reg.value);
        return true;
    }
    const uint64_t address =
        (operand->mem.segment == ZYDIS_REGISTER_FS ? registers->fs_base : 0) +
        (operand->mem.base == ZYDIS_REGISTER_RIP ? next : value_of(registers, operand->mem.base)) +
        value_of(registers, operand->mem.index) * operand->mem.scale +
        (uint64_t)operand->mem.disp.value;
    const size_t size = MIN(operand->size / 8U, sizeof *value);
    return thread_read(thread->id, address, value, size) == size;
}

static bool holds_result(ZydisRegister name, uint8_t width)
{
    return whole_of(name) == ZYDIS_REGISTER_RAX ||
           (whole_of(name) == ZYDIS_REGISTER_RDX && width > 8);
}

static bool is_overwritten(const ZydisDecodedOperand *divisor, uint8_t width)
{
    return divisor->type == ZYDIS_OPERAND_TYPE_REGISTER
               ? holds_result(divisor->reg.value, width)
               : holds_result(divisor->mem.base, width) || holds_result(divisor->mem.index, width);
}

static uint64_t extended(const struct operation_at *division, uint64_t value)
{
    const int spare = 64 - division->width;
    return division->is_signed ? (uint64_t)((int64_t)(value << spare) >> spare)
                               : value << spare >> spare;
}

static uint64_t magnitude(const struct operation_at *division, uint64_t value)
{
    return division->is_signed && (int64_t)value < 0 ? -value : value;
}

bool division_operands(const struct operation_at *division, const struct stopped_thread *thread,
                       bool is_done, struct operands *operands)
{
    const struct user_regs_struct *registers = &thread->registers;
    struct decoded decoded;
    uint64_t divisor;
    if (!decode(division->place, &decoded) ||
        (is_done && is_overwritten(decoded.operands, division->width)) ||
        !read_operand(decoded.operands, thread, registers->rip + (is_done ? 0 : division->length),
                      &divisor))
        return false;
    *operands = (struct operands){extended(division, registers->rax), extended(division, divisor)};
    if (!is_done)
        return operands->divisor != 0;
    const uint64_t quotient = operands->dividend,
                   remainder = extended(division, division->width == 8 ? registers->rax >> 8
                                                                       : registers->rdx);
    operands->dividend = extended(division, quotient * operands->divisor + remainder);
    /* Otherwise the thread came here by a jump, past the division. */
    return magnitude(division, remainder) < magnitude(division, operands->divisor);
}

uint64_t call_target(const struct operation_at *call, const struct stopped_thread *thread)
{
    struct decoded decoded;
    uint64_t target;
    return decode(call->place, &decoded) &&
                   read_operand(decoded.operands, thread, thread->registers.rip + call->length,
                                &target)
               ? target
               : 0;
}
