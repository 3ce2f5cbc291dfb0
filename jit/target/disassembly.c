#include "jit/machine_code/disassembly.h"

#include <Zydis/Zydis.h>

#include "jit/ir/tree.h"
#include "jit/library.h"
#include "jit/machine_code/symbols.h"

struct reader {
    const ir_module *ir;
    GArray *functions;  /* struct symbol */
    GPtrArray *reached; /* those on the timed path */
    ZydisFormatter formatter;
    struct disassembly *out;
};

/* A user's table marks its growth with a section. The linker may add ".lto_priv.0" to a name. */
static bool is_cold(const ir_module *ir, const struct symbol *symbol)
{
    if (g_str_equal(symbol->section, "lab_growth"))
        return true;
    g_autofree char *name = g_strndup(symbol->name, strcspn(symbol->name, "."));
    for (guint i = 0; i < ir->functions->len; i++) {
        const ir_function *function = ir->functions->pdata[i];
        if (function->linkage == IR_COLD && g_str_equal(function->name, name))
            return true;
    }
    return false;
}

/* Where a branch goes, or what an operand relative to the instruction points at; or 0. */
static uint64_t target_of(const ZydisDisassembledInstruction *decoded)
{
    ZyanU64 target;
    for (size_t i = 0; i < decoded->info.operand_count_visible; i++)
        if (ZYAN_SUCCESS(ZydisCalcAbsoluteAddress(&decoded->info, &decoded->operands[i],
                                                  decoded->runtime_address, &target)))
            return target;
    return 0;
}

static uint64_t immediate_of(const ZydisDisassembledInstruction *decoded)
{
    for (size_t i = 0; i < decoded->info.operand_count_visible; i++) {
        const ZydisDecodedOperand *operand = &decoded->operands[i];
        if (operand->type == ZYDIS_OPERAND_TYPE_IMMEDIATE && !operand->imm.is_relative)
            return decoded->info.operand_width == 32 ? (uint32_t)operand->imm.value.u
                                                     : operand->imm.value.u;
    }
    return 0;
}

static struct symbol *function_at(GArray *functions, uint64_t address)
{
    for (guint i = 0; i < functions->len; i++)
        if (g_array_index(functions, struct symbol, i).address == address)
            return &g_array_index(functions, struct symbol, i);
    return NULL;
}

static bool is_jump(const ZydisDisassembledInstruction *decoded)
{
    const ZydisInstructionCategory category = decoded->info.meta.category;
    return (category == ZYDIS_CATEGORY_COND_BR || category == ZYDIS_CATEGORY_UNCOND_BR) &&
           decoded->operands[0].type == ZYDIS_OPERAND_TYPE_IMMEDIATE;
}

static enum instruction_kind classify(const ZydisDisassembledInstruction *decoded)
{
    switch (decoded->info.mnemonic) {
    case ZYDIS_MNEMONIC_DIV:
    case ZYDIS_MNEMONIC_IDIV:
        return INSTRUCTION_DIVISION;
    case ZYDIS_MNEMONIC_MUL:
    case ZYDIS_MNEMONIC_MULX:
        return INSTRUCTION_WIDE_MULTIPLICATION;
    case ZYDIS_MNEMONIC_IMUL:
        return decoded->info.operand_count_visible == 1 ? INSTRUCTION_WIDE_MULTIPLICATION
                                                        : INSTRUCTION_MULTIPLICATION;
    case ZYDIS_MNEMONIC_CALL:
        return decoded->operands[0].type == ZYDIS_OPERAND_TYPE_IMMEDIATE
                   ? INSTRUCTION_DIRECT_CALL
                   : INSTRUCTION_INDIRECT_CALL;
    default:
        return INSTRUCTION_OTHER;
    }
}

static const char *text_of(const struct reader *reader, ZydisDisassembledInstruction *decoded)
{
    ZydisFormatterFormatInstruction(&reader->formatter, &decoded->info, decoded->operands,
                                    decoded->info.operand_count_visible, decoded->text,
                                    sizeof decoded->text, decoded->runtime_address, NULL);
    return g_string_chunk_insert(reader->out->texts, decoded->text);
}

static void add_instruction(const struct reader *reader, const struct symbol *function,
                            ZydisDisassembledInstruction *decoded)
{
    GStringChunk *texts = reader->out->texts;
    struct instruction instruction = {
        .function = g_string_chunk_insert_const(texts, function->name),
        .address = decoded->runtime_address,
        .kind = classify(decoded),
        .text = text_of(reader, decoded),
        .mnemonic = ZydisMnemonicGetString(decoded->info.mnemonic),
        .immediate = immediate_of(decoded),
    };
    struct symbol *referred = function_at(reader->functions, target_of(decoded));
    if (referred && referred != function) {
        instruction.refers_to = g_string_chunk_insert_const(texts, referred->name);
        if (is_jump(decoded)) /* a tail call */
            instruction.kind = INSTRUCTION_DIRECT_CALL;
        if (is_cold(reader->ir, referred))
            instruction.kind = INSTRUCTION_OTHER;
        else if (!g_ptr_array_find(reader->reached, referred, NULL))
            g_ptr_array_add(reader->reached, referred);
    } else if (is_jump(decoded)) {
        instruction.jumps_to = target_of(decoded);
    }
    g_array_append_vals(reader->out->instructions, &instruction, 1);
    reader->out->counts[instruction.kind]++;
}

/* A user's code may hold bytes that are no instruction, and the function is read up to them. */
static void read_function(const struct reader *reader, const struct symbol *function)
{
    ZydisDisassembledInstruction decoded;
    for (uint64_t at = 0;
         at < function->size &&
         ZYAN_SUCCESS(ZydisDisassembleIntel(ZYDIS_MACHINE_MODE_LONG_64, function->address + at,
                                            function->code + at, function->size - at, &decoded));
         at += decoded.info.length)
        add_instruction(reader, function, &decoded);
}

static void start_formatter(ZydisFormatter *formatter)
{
    ZydisFormatterInit(formatter, ZYDIS_FORMATTER_STYLE_INTEL);
    ZydisFormatterSetProperty(formatter, ZYDIS_FORMATTER_PROP_ADDR_PADDING_ABSOLUTE,
                              ZYDIS_PADDING_DISABLED);
    ZydisFormatterSetProperty(formatter, ZYDIS_FORMATTER_PROP_IMM_PADDING, ZYDIS_PADDING_DISABLED);
    ZydisFormatterSetProperty(formatter, ZYDIS_FORMATTER_PROP_DISP_PADDING, ZYDIS_PADDING_DISABLED);
}

struct disassembly *disassemble(const struct build *build, GError **error)
{
    g_autofree char *file = NULL;
    gsize length;
    if (!g_file_get_contents(build->path, &file, &length, error))
        return NULL;
    elf_version(EV_CURRENT);
    g_autoptr(Elf) elf = elf_memory(file, length);
    g_autoptr(Generator) generator = build_generate(build);
    g_autoptr(GArray) functions = symbols_read(elf);
    g_autoptr(GPtrArray) reached = g_ptr_array_new();
    for (guint i = 0; i < functions->len; i++)
        if (g_str_equal(g_array_index(functions, struct symbol, i).name, RUN_SYMBOL))
            g_ptr_array_add(reached, &g_array_index(functions, struct symbol, i));

    struct reader reader = {.ir = generator->ir,
                            .functions = functions,
                            .reached = reached,
                            .out = g_new0(struct disassembly, 1)};
    reader.out->instructions = g_array_new(false, false, sizeof(struct instruction));
    reader.out->texts = g_string_chunk_new(4096);
    start_formatter(&reader.formatter);
    for (guint i = 0; i < reached->len; i++)
        read_function(&reader, reached->pdata[i]);
    return reader.out;
}

void disassembly_free(struct disassembly *disassembly)
{
    g_array_unref(disassembly->instructions);
    g_string_chunk_free(disassembly->texts);
    g_free(disassembly);
}
