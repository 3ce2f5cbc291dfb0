#include "lab/profile/module.h"

#include <dwarf.h>
#include <fcntl.h>
#include <gelf.h>
#include <unistd.h>

enum { DWARF_RBP = 6, DWARF_RSP = 7 };

static Elf *open_elf(const char *path)
{
    const int file = g_path_is_absolute(path) ? open(path, O_RDONLY | O_CLOEXEC) : -1;
    if (file < 0)
        return NULL;
    elf_version(EV_CURRENT);
    Elf *elf = elf_begin(file, ELF_C_READ_MMAP, NULL);
    const Elf64_Ehdr *header = elf64_getehdr(elf);
    const bool is_usable =
        header && header->e_machine == EM_X86_64 && elf_cntl(elf, ELF_C_FDREAD) == 0;
    close(file);
    if (!is_usable)
        elf_end(elf);
    return is_usable ? elf : NULL;
}

struct module *module_open(const char *path)
{
    struct module *module = g_new0(struct module, 1);
    module->path = g_strdup(path);
    module->elf = open_elf(path);
    module->frames = module->elf ? dwarf_getcfi_elf(module->elf) : NULL;
    return module;
}

void module_free(struct module *module)
{
    dwarf_cfi_end(module->frames);
    elf_end(module->elf);
    g_free(module->path);
    g_free(module);
}

/* Steps `index` past the next segment that is loaded. */
static bool next_segment(const struct module *module, int *index, GElf_Phdr *segment)
{
    while (module->elf && gelf_getphdr(module->elf, (*index)++, segment))
        if (segment->p_type == PT_LOAD)
            return true;
    return false;
}

uint64_t module_address_of(const struct module *module, uint64_t offset)
{
    GElf_Phdr segment;
    for (int i = 0; next_segment(module, &i, &segment);)
        if (offset - segment.p_offset < segment.p_filesz)
            return segment.p_vaddr + offset - segment.p_offset;
    return 0;
}

uint64_t module_base(const struct module *module)
{
    GElf_Phdr first;
    return next_segment(module, &(int){0}, &first) ? first.p_vaddr - first.p_offset : 0;
}

bool module_imports_at(const struct module *module, uint64_t address)
{
    size_t names;
    GElf_Shdr header;
    if (elf_getshdrstrndx(module->elf, &names) != 0)
        return false;
    for (Elf_Scn *section = NULL; (section = elf_nextscn(module->elf, section));) {
        const char *name =
            gelf_getshdr(section, &header) ? elf_strptr(module->elf, names, header.sh_name) : NULL;
        if (name && g_str_has_prefix(name, ".got") && address - header.sh_addr < header.sh_size)
            return true;
    }
    return false;
}

struct code_bytes module_code_at(const struct module *module, uint64_t address)
{
    size_t size = 0;
    const uint8_t *file = module->elf ? (const uint8_t *)elf_rawfile(module->elf, &size) : NULL;
    GElf_Phdr segment;
    for (int i = 0; file && next_segment(module, &i, &segment);)
        if (address - segment.p_vaddr < segment.p_filesz && segment.p_offset <= size &&
            segment.p_filesz <= size - segment.p_offset)
            return (struct code_bytes){file + segment.p_offset, segment.p_vaddr,
                                       segment.p_vaddr + segment.p_filesz};
    return (struct code_bytes){0};
}

bool module_frame_at(const struct module *module, uint64_t address, struct frame_rule *rule)
{
    g_autofree Dwarf_Frame *frame = NULL;
    Dwarf_Op room[3], *steps;
    size_t count;
    if (dwarf_cfi_addrframe(module->frames, address, &frame) != 0 ||
        dwarf_frame_cfa(frame, &steps, &count) != 0 || count == 0)
        return false;
    /* A stub that jumps to a shared library has a formula, but no frame of its own. */
    *rule = (struct frame_rule){.top = sizeof(uint64_t)};
    if (count > 1)
        return true;
    if (steps->atom != DW_OP_bregx || (steps->number != DWARF_RSP && steps->number != DWARF_RBP))
        return false;
    *rule = (struct frame_rule){steps->number == DWARF_RBP, (int64_t)steps->number2};
    dwarf_frame_info(frame, &rule->since, NULL, NULL);
    if (dwarf_frame_register(frame, DWARF_RBP, room, &steps, &count) == 0 && count == 2 &&
        steps[1].atom == DW_OP_plus_uconst)
        rule->saved_rbp = (int64_t)steps[1].number;
    return true;
}

static bool is_empty(const struct frame_rule *rule)
{
    return !rule->is_from_rbp && rule->top == sizeof(uint64_t);
}

/* This needs no symbols. An empty frame also begins where an epilogue has undone a full one. */
bool module_function_begins_at(const struct module *module, uint64_t address)
{
    struct frame_rule here, before;
    return module_frame_at(module, address, &here) && here.since == address && is_empty(&here) &&
           (!module_frame_at(module, address - 1, &before) || is_empty(&before));
}
