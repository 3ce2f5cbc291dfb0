/* The file comes straight from the linker, so its offsets are trusted. */
#include "jit/machine_code/symbols.h"

#include <elf.h>
#include <stdbool.h>

struct object {
    const uint8_t *file;
    const Elf64_Shdr *sections, *end;
    const char *titles; /* of the sections */
};

static const void *contents(const struct object *object, const Elf64_Shdr *section)
{
    return object->file + section->sh_offset;
}

static const char *name_of(const struct object *object, const Elf64_Shdr *table, size_t index)
{
    const Elf64_Sym *entries = contents(object, table);
    return (const char *)contents(object, &object->sections[table->sh_link]) +
           entries[index].st_name;
}

static void add_defined(const struct object *object, const Elf64_Shdr *table, GArray *symbols)
{
    const Elf64_Sym *entries = contents(object, table);
    for (size_t i = 0; i < table->sh_size / sizeof *entries; i++) {
        const Elf64_Sym *entry = &entries[i];
        if (ELF64_ST_TYPE(entry->st_info) != STT_FUNC || entry->st_size == 0)
            continue;
        const Elf64_Shdr *home = &object->sections[entry->st_shndx];
        const struct symbol function = {
            .name = name_of(object, table, i),
            .section = object->titles + home->sh_name,
            .address = entry->st_value,
            .size = entry->st_size,
            .code = object->file + home->sh_offset + (entry->st_value - home->sh_addr),
        };
        g_array_append_vals(symbols, &function, 1);
    }
}

/* The function whose address the loader writes to `slot`, or NULL. */
static const char *import_in(const struct object *object, uint64_t slot)
{
    for (const Elf64_Shdr *section = object->sections; section < object->end; section++) {
        const Elf64_Rela *entries = contents(object, section);
        for (size_t i = 0; section->sh_type == SHT_RELA && i < section->sh_size / sizeof *entries;
             i++)
            if (entries[i].r_offset == slot)
                return name_of(object, &object->sections[section->sh_link],
                               ELF64_R_SYM(entries[i].r_info));
    }
    return NULL;
}

/* Each entry of a procedure linkage table holds a `jmp [rip + offset]`, perhaps after a marker. */
static void add_stubs(const struct object *object, const Elf64_Shdr *table, GArray *symbols)
{
    static const uint8_t JUMP[] = {0xFF, 0x25};
    const uint8_t *code = contents(object, table);
    int32_t offset;
    const size_t length = sizeof JUMP + sizeof offset;
    for (size_t at = 0; at + length <= table->sh_size; at++) {
        if (memcmp(code + at, JUMP, sizeof JUMP) != 0)
            continue;
        memcpy(&offset, code + at + sizeof JUMP, sizeof offset);
        const struct symbol stub = {
            .name = import_in(object, table->sh_addr + at + length + (uint64_t)offset),
            .section = object->titles + table->sh_name,
            .address = table->sh_addr + at - at % MAX(table->sh_addralign, 1),
        };
        if (stub.name)
            g_array_append_vals(symbols, &stub, 1);
    }
}

GArray *symbols_read(const uint8_t *file)
{
    const Elf64_Ehdr *header = (const Elf64_Ehdr *)file;
    const Elf64_Shdr *sections = (const Elf64_Shdr *)(file + header->e_shoff);
    const struct object object = {file, sections, sections + header->e_shnum,
                                  (const char *)file + sections[header->e_shstrndx].sh_offset};
    GArray *symbols = g_array_new(false, false, sizeof(struct symbol));
    for (const Elf64_Shdr *section = sections; section < object.end; section++) {
        if (section->sh_type == SHT_SYMTAB)
            add_defined(&object, section, symbols);
        else if (g_str_has_prefix(object.titles + section->sh_name, ".plt"))
            add_stubs(&object, section, symbols);
    }
    return symbols;
}
