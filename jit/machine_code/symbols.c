#include "jit/machine_code/symbols.h"

#include <gelf.h>

struct section {
    GElf_Shdr header;
    const char *title;
    Elf_Data *data;
};

static struct section section_at(Elf *elf, size_t index)
{
    Elf_Scn *found = elf_getscn(elf, index);
    struct section section = {.data = elf_getdata(found, NULL)};
    size_t titles;
    gelf_getshdr(found, &section.header);
    elf_getshdrstrndx(elf, &titles);
    section.title = elf_strptr(elf, titles, section.header.sh_name);
    return section;
}

static void add_defined(Elf *elf, const struct section *table, GArray *symbols)
{
    GElf_Sym entry;
    for (int i = 0; gelf_getsym(table->data, i, &entry); i++) {
        if (GELF_ST_TYPE(entry.st_info) != STT_FUNC || entry.st_size == 0)
            continue;
        const struct section home = section_at(elf, entry.st_shndx);
        const struct symbol function = {
            .name = elf_strptr(elf, table->header.sh_link, entry.st_name),
            .section = home.title,
            .address = entry.st_value,
            .size = entry.st_size,
            .code = (const uint8_t *)home.data->d_buf + (entry.st_value - home.header.sh_addr),
        };
        g_array_append_vals(symbols, &function, 1);
    }
}

/* The function whose address the loader writes to `slot`, or NULL. */
static const char *import_in(Elf *elf, uint64_t slot)
{
    for (Elf_Scn *each = NULL; (each = elf_nextscn(elf, each));) {
        const struct section section = section_at(elf, elf_ndxscn(each));
        GElf_Rela relocation;
        GElf_Sym entry;
        for (int i = 0; gelf_getrela(section.data, i, &relocation); i++) {
            const struct section table = section_at(elf, section.header.sh_link);
            if (relocation.r_offset == slot &&
                gelf_getsym(table.data, (int)GELF_R_SYM(relocation.r_info), &entry))
                return elf_strptr(elf, table.header.sh_link, entry.st_name);
        }
    }
    return NULL;
}

/* Each entry of a procedure linkage table holds a `jmp [rip + offset]`, perhaps after a marker. */
static void add_stubs(Elf *elf, const struct section *table, GArray *symbols)
{
    static const uint8_t JUMP[] = {0xFF, 0x25};
    const uint8_t *code = table->data->d_buf;
    const uint64_t start = table->header.sh_addr;
    int32_t offset;
    const size_t length = sizeof JUMP + sizeof offset;
    for (size_t at = 0; at + length <= table->data->d_size; at++) {
        if (memcmp(code + at, JUMP, sizeof JUMP) != 0)
            continue;
        memcpy(&offset, code + at + sizeof JUMP, sizeof offset);
        const struct symbol stub = {
            .name = import_in(elf, start + at + length + (uint64_t)offset),
            .section = table->title,
            .address = start + at - at % MAX(table->header.sh_addralign, 1),
        };
        if (stub.name)
            g_array_append_vals(symbols, &stub, 1);
    }
}

GArray *symbols_read(Elf *elf)
{
    GArray *symbols = g_array_new(false, false, sizeof(struct symbol));
    for (Elf_Scn *each = NULL; (each = elf_nextscn(elf, each));) {
        const struct section section = section_at(elf, elf_ndxscn(each));
        if (section.header.sh_type == SHT_SYMTAB)
            add_defined(elf, &section, symbols);
        else if (g_str_has_prefix(section.title, ".plt"))
            add_stubs(elf, &section, symbols);
    }
    return symbols;
}
