#include "lab/profile/debug_info.h"

#include <dwarf.h>
#include <elfutils/libdwelf.h>
#include <elfutils/libdwfl.h>

/* Addresses that belong to a compilation unit or a function. */
struct range {
    uint64_t start, end;
    Dwarf_Die owner;
    Dwarf_Die lines; /* of a unit: itself, or its skeleton where DWARF is split */
};

struct debug_info {
    Dwfl *session;
    Dwfl_Module *module;
    Dwarf_Addr bias;
    GArray *units;         /* struct range; Clang writes no index of them */
    GHashTable *functions; /* an array of struct range for each unit that was asked about */
};

static void add_ranges(GArray *ranges, Dwarf_Die *ranged, Dwarf_Die *owner)
{
    struct range range = {.owner = *owner, .lines = *ranged};
    Dwarf_Addr base;
    for (ptrdiff_t at = 0; (at = dwarf_ranges(ranged, at, &base, &range.start, &range.end)) > 0;)
        if (range.start > 0) /* the linker moves code that it drops to 0 */
            g_array_append_val(ranges, range);
}

static struct range *range_at(const GArray *ranges, uint64_t address)
{
    for (guint i = 0; i < ranges->len; i++) {
        struct range *range = &g_array_index(ranges, struct range, i);
        if (address >= range->start && address < range->end)
            return range;
    }
    return NULL;
}

/* The program may have been built again at the same path since it ran. */
static bool is_same_build(Dwfl_Module *opened, const struct module *module)
{
    Dwarf_Addr bias;
    Elf *elf = dwfl_module_getelf(opened, &bias);
    const void *now = NULL, *then = NULL;
    const ssize_t size = elf ? dwelf_elf_gnu_build_id(elf, &now) : -1;
    return size == dwelf_elf_gnu_build_id(module->elf, &then) &&
           (size <= 0 || memcmp(now, then, (size_t)size) == 0);
}

/* libdw would download what it lacks from the servers in this variable. */
static Dwarf *load_offline(struct debug_info *info)
{
    static const char SERVERS[] = "DEBUGINFOD_URLS";
    g_autofree char *servers = g_strdup(g_getenv(SERVERS));
    g_unsetenv(SERVERS);
    dwfl_module_getsymtab(info->module);
    Dwarf *dwarf = dwfl_module_getdwarf(info->module, &info->bias);
    if (servers)
        g_setenv(SERVERS, servers, true);
    return dwarf;
}

struct debug_info *debug_info_open(const struct module *module)
{
    static const Dwfl_Callbacks callbacks = {.find_debuginfo = dwfl_standard_find_debuginfo};
    struct debug_info *info = g_new0(struct debug_info, 1);
    info->units = g_array_new(false, false, sizeof(struct range));
    info->functions = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_array_unref);
    info->session = dwfl_begin(&callbacks);
    Dwfl_Module *opened =
        module->elf ? dwfl_report_elf(info->session, module->path, module->path, -1, 0, true)
                    : NULL;
    dwfl_report_end(info->session, NULL, NULL);
    info->module = opened && is_same_build(opened, module) ? opened : NULL;
    Dwarf *dwarf = info->module ? load_offline(info) : NULL;
    Dwarf_Die unit, split;
    uint8_t type;
    for (Dwarf_CU *at = NULL;
         dwarf && dwarf_get_units(dwarf, at, &at, NULL, &type, &unit, &split) == 0;)
        add_ranges(info->units, &unit, type == DW_UT_skeleton && split.cu ? &split : &unit);
    return info;
}

void debug_info_free(struct debug_info *info)
{
    g_hash_table_unref(info->functions);
    g_array_unref(info->units);
    dwfl_end(info->session);
    g_free(info);
}

/* A function may be defined in a namespace, or in a class inside another function. */
static void add_functions(GArray *ranges, Dwarf_Die *parent)
{
    Dwarf_Die child;
    for (int end = dwarf_child(parent, &child); !end; end = dwarf_siblingof(&child, &child)) {
        const int tag = dwarf_tag(&child);
        if (tag == DW_TAG_subprogram)
            add_ranges(ranges, &child, &child);
        if (tag != DW_TAG_inlined_subroutine)
            add_functions(ranges, &child);
    }
}

static struct range *function_at(struct debug_info *info, struct range *unit, uint64_t address)
{
    GArray *ranges = g_hash_table_lookup(info->functions, unit->owner.addr);
    if (!ranges) {
        ranges = g_array_new(false, false, sizeof(struct range));
        add_functions(ranges, &unit->owner);
        g_hash_table_insert(info->functions, unit->owner.addr, ranges);
    }
    return range_at(ranges, address);
}

static const char *text_of(Dwarf_Die *entry, unsigned name)
{
    Dwarf_Attribute attribute;
    return dwarf_formstring(dwarf_attr_integrate(entry, name, &attribute));
}

static uint32_t number_of(Dwarf_Die *entry, unsigned name)
{
    Dwarf_Attribute attribute;
    Dwarf_Word number = 0;
    dwarf_formudata(dwarf_attr_integrate(entry, name, &attribute), &number);
    return (uint32_t)number;
}

/* The number is an index into the files of the unit in which the attribute stands. */
static const char *file_of(Dwarf_Die *entry, unsigned name)
{
    Dwarf_Attribute attribute;
    Dwarf_Die unit;
    Dwarf_Files *files;
    return dwarf_attr_integrate(entry, name, &attribute) &&
                   dwarf_cu_die(attribute.cu, &unit, NULL, NULL, NULL, NULL, NULL, NULL) &&
                   dwarf_getsrcfiles(&unit, &files, NULL) == 0
               ? dwarf_filesrc(files, number_of(entry, name), NULL, NULL)
               : NULL;
}

static const char *name_of(Dwarf_Die *function)
{
    const char *mangled = text_of(function, DW_AT_linkage_name);
    return mangled && g_str_has_prefix(mangled, "_Z") ? mangled : text_of(function, DW_AT_name);
}

/* GCC gives a C++ function with internal linkage its whole name in its symbol alone. */
static void name_outermost(const struct debug_info *info, uint64_t address,
                           struct debug_scope *scope)
{
    GElf_Sym symbol;
    GElf_Off offset;
    const char *name =
        dwfl_module_addrinfo(info->module, address, &offset, &symbol, NULL, NULL, NULL);
    if (!name || offset >= symbol.st_size)
        return;
    scope->is_external |= !scope->name && GELF_ST_BIND(symbol.st_info) != STB_LOCAL;
    if (!scope->name || (g_str_has_prefix(name, "_Z") && !g_str_has_prefix(scope->name, "_Z")))
        scope->name = name;
}

/* Goes from a scope to the one within it that holds the address. */
static bool descend(Dwarf_Die *scope, uint64_t address)
{
    Dwarf_Die child;
    for (int end = dwarf_child(scope, &child); !end; end = dwarf_siblingof(&child, &child)) {
        if (dwarf_haspc(&child, address) > 0) {
            *scope = child;
            return true;
        }
    }
    return false;
}

static void set_line(struct debug_scope *scope, struct range *unit, uint64_t address)
{
    Dwarf_Line *row = dwarf_getsrc_die(&unit->lines, address);
    int line = 0, column = 0;
    dwarf_lineno(row, &line);
    dwarf_linecol(row, &column);
    scope->file = dwarf_linesrc(row, NULL, NULL);
    scope->line = (uint32_t)line;
    scope->column = (uint32_t)column;
}

GArray *debug_info_scopes(struct debug_info *info, uint64_t address)
{
    GArray *scopes = g_array_new(false, true, sizeof(struct debug_scope));
    const uint64_t in_dwarf = address - info->bias;
    struct range *unit = range_at(info->units, in_dwarf),
                 *function = unit ? function_at(info, unit, in_dwarf) : NULL;
    struct debug_scope scope = {function ? name_of(&function->owner) : NULL,
                                unit ? text_of(&unit->lines, DW_AT_comp_dir) : NULL};
    name_outermost(info, address, &scope);
    for (Dwarf_Die inner = function ? function->owner : (Dwarf_Die){0};
         function && descend(&inner, in_dwarf);) {
        if (dwarf_tag(&inner) != DW_TAG_inlined_subroutine)
            continue;
        scope.file = file_of(&inner, DW_AT_call_file);
        scope.line = number_of(&inner, DW_AT_call_line);
        scope.column = number_of(&inner, DW_AT_call_column);
        g_array_prepend_val(scopes, scope);
        scope.name = name_of(&inner);
    }
    if (unit)
        set_line(&scope, unit, in_dwarf);
    return g_array_prepend_val(scopes, scope);
}

struct debug_scope debug_info_definition(struct debug_info *info, uint64_t address)
{
    struct range *unit = range_at(info->units, address - info->bias),
                 *function = unit ? function_at(info, unit, address - info->bias) : NULL;
    struct debug_scope scope = {0};
    if (function) {
        Dwarf_Die *entry = &function->owner;
        scope = (struct debug_scope){name_of(entry),
                                     text_of(&unit->lines, DW_AT_comp_dir),
                                     file_of(entry, DW_AT_decl_file),
                                     number_of(entry, DW_AT_decl_line),
                                     number_of(entry, DW_AT_decl_column),
                                     dwarf_hasattr_integrate(entry, DW_AT_external) != 0};
    }
    name_outermost(info, address, &scope);
    return scope;
}
