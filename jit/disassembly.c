#include "jit/disassembly.h"

#include <Zydis/Zydis.h>
#include <elf.h>

#include "jit/ir/tree.h"
#include "jit/library.h"

struct symbol {
    const char *name;
    uint64_t address, size;
    const uint8_t *code;
    bool is_cold;
};

static bool is_cold(const ir_module *ir, const char *name)
{
    for (guint i = 0; i < ir->functions->len; i++) {
        const ir_function *function = ir->functions->pdata[i];
        if (function->linkage == IR_COLD && g_str_equal(function->name, name))
            return true;
    }
    return false;
}

/* The file comes straight from the linker, so its offsets are trusted. */
static GArray *read_functions(const uint8_t *file, const ir_module *ir)
{
    const Elf64_Ehdr *header = (const Elf64_Ehdr *)file;
    const Elf64_Shdr *sections = (const Elf64_Shdr *)(file + header->e_shoff);
    const Elf64_Shdr *table = sections;
    while (table->sh_type != SHT_SYMTAB)
        table++;
    const Elf64_Sym *entries = (const Elf64_Sym *)(file + table->sh_offset);
    const char *names = (const char *)file + sections[table->sh_link].sh_offset;

    GArray *functions = g_array_new(false, false, sizeof(struct symbol));
    for (size_t i = 0; i < table->sh_size / sizeof *entries; i++) {
        const Elf64_Sym *entry = &entries[i];
        if (ELF64_ST_TYPE(entry->st_info) != STT_FUNC || entry->st_size == 0)
            continue;
        const Elf64_Shdr *home = &sections[entry->st_shndx];
        const struct symbol function = {
            .name = names + entry->st_name,
            .address = entry->st_value,
            .size = entry->st_size,
            .code = file + home->sh_offset + (entry->st_value - home->sh_addr),
            .is_cold = is_cold(ir, names + entry->st_name),
        };
        g_array_append_vals(functions, &function, 1);
    }
    return functions;
}

static struct symbol *referred_function(const ZydisDisassembledInstruction *decoded,
                                        GArray *functions)
{
    for (size_t i = 0; i < decoded->info.operand_count_visible; i++) {
        ZyanU64 target;
        if (!ZYAN_SUCCESS(ZydisCalcAbsoluteAddress(&decoded->info, &decoded->operands[i],
                                                   decoded->runtime_address, &target)))
            continue;
        for (guint j = 0; j < functions->len; j++)
            if (g_array_index(functions, struct symbol, j).address == target)
                return &g_array_index(functions, struct symbol, j);
    }
    return NULL;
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

static void decode(struct disassembly *out, const struct symbol *function, GArray *functions,
                   GPtrArray *reached)
{
    ZydisDisassembledInstruction decoded;
    for (uint64_t at = 0; at < function->size; at += decoded.info.length) {
        const ZyanStatus status =
            ZydisDisassembleIntel(ZYDIS_MACHINE_MODE_LONG_64, function->address + at,
                                  function->code + at, function->size - at, &decoded);
        g_assert(ZYAN_SUCCESS(status));
        struct symbol *referred = referred_function(&decoded, functions);
        if (referred == function)
            referred = NULL;
        const struct instruction instruction = {
            .function = g_string_chunk_insert_const(out->texts, function->name),
            .address = function->address + at,
            .kind = referred && referred->is_cold ? INSTRUCTION_OTHER : classify(&decoded),
            .refers_to = referred ? g_string_chunk_insert_const(out->texts, referred->name) : NULL,
            .text = g_string_chunk_insert(out->texts, decoded.text),
        };
        g_array_append_vals(out->instructions, &instruction, 1);
        out->counts[instruction.kind]++;
        if (referred && !referred->is_cold && !g_ptr_array_find(reached, referred, NULL))
            g_ptr_array_add(reached, referred);
    }
}

struct disassembly *disassemble(const struct build *build, GError **error)
{
    g_autofree char *file = NULL;
    if (!g_file_get_contents(build->path, &file, NULL, error))
        return NULL;
    g_autoptr(Generator) generator = build_generate(build);
    g_autoptr(GArray) functions = read_functions((const uint8_t *)file, generator->ir);

    g_autoptr(GPtrArray) reached = g_ptr_array_new();
    for (guint i = 0; i < functions->len; i++)
        if (g_str_equal(g_array_index(functions, struct symbol, i).name, RUN_SYMBOL))
            g_ptr_array_add(reached, &g_array_index(functions, struct symbol, i));

    struct disassembly *disassembly = g_new0(struct disassembly, 1);
    disassembly->instructions = g_array_new(false, false, sizeof(struct instruction));
    disassembly->texts = g_string_chunk_new(4096);
    for (guint i = 0; i < reached->len; i++)
        decode(disassembly, reached->pdata[i], functions, reached);
    return disassembly;
}

void disassembly_free(struct disassembly *disassembly)
{
    g_array_unref(disassembly->instructions);
    g_string_chunk_free(disassembly->texts);
    g_free(disassembly);
}
