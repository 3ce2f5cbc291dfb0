#include "jit/foreign/user/signature.h"

#include <dwarf.h>
#include <elfutils/libdw.h>
#include <fcntl.h>
#include <unistd.h>

/* NOLINTBEGIN(bugprone-macro-parentheses) */
#define EACH_CHILD(child, parent)                                                    \
    for (Dwarf_Die child##_room, *child = first_child(parent, &child##_room); child; \
         child = dwarf_siblingof(child, child) == 0 ? child : NULL)
/* NOLINTEND(bugprone-macro-parentheses) */

static Dwarf_Die *first_child(Dwarf_Die *parent, Dwarf_Die *room)
{
    return dwarf_child(parent, room) == 0 ? room : NULL;
}

/* NULL for void. */
static Dwarf_Die *type_of(Dwarf_Die *entry, Dwarf_Die *room)
{
    Dwarf_Attribute attribute;
    return dwarf_formref_die(dwarf_attr_integrate(entry, DW_AT_type, &attribute), room);
}

static Dwarf_Word encoding_of(Dwarf_Die *type)
{
    Dwarf_Attribute attribute;
    Dwarf_Word encoding = 0;
    dwarf_formudata(dwarf_attr(type, DW_AT_encoding, &attribute), &encoding);
    return encoding;
}

static bool is_struct(Dwarf_Die *type)
{
    const int tag = dwarf_tag(type);
    return tag == DW_TAG_structure_type || tag == DW_TAG_class_type || tag == DW_TAG_union_type;
}

/* Whether an entry's type can be filled with any bytes. */
static bool holds_only_numbers(Dwarf_Die *entry)
{
    Dwarf_Die type;
    if (!type_of(entry, &type) || dwarf_peel_type(&type, &type) != 0)
        return false;
    if (dwarf_tag(&type) == DW_TAG_array_type)
        return holds_only_numbers(&type);
    if (!is_struct(&type))
        return dwarf_tag(&type) == DW_TAG_base_type || dwarf_tag(&type) == DW_TAG_enumeration_type;
    EACH_CHILD (member, &type)
        if ((dwarf_tag(member) == DW_TAG_member || dwarf_tag(member) == DW_TAG_inheritance) &&
            !dwarf_hasattr(member, DW_AT_declaration) && !holds_only_numbers(member))
            return false;
    return dwarf_bytesize(&type) > 0;
}

static uint64_t padding_of(Dwarf_Die *type)
{
    uint64_t padding = is_struct(type) ? UINT64_MAX : 0;
    EACH_CHILD (member, type) {
        Dwarf_Attribute attribute;
        Dwarf_Word offset = 0, size = 0;
        Dwarf_Die room;
        if ((dwarf_tag(member) != DW_TAG_member && dwarf_tag(member) != DW_TAG_inheritance) ||
            dwarf_hasattr(member, DW_AT_declaration))
            continue;
        if (dwarf_hasattr(member, DW_AT_bit_size) || !type_of(member, &room) ||
            dwarf_aggregate_size(&room, &size) != 0)
            return 0;
        dwarf_formudata(dwarf_attr(member, DW_AT_data_member_location, &attribute), &offset);
        for (Dwarf_Word byte = offset; byte < MIN(offset + size, 64); byte++)
            padding &= ~(UINT64_C(1) << byte);
    }
    return padding;
}

static const char *spelling_of(Dwarf_Die *named)
{
    const int tag = dwarf_tag(named);
    g_autoptr(GString) text = g_string_new(dwarf_diename(named));
    Dwarf_Die *scopes = NULL;
    const int depth = dwarf_getscopes_die(named, &scopes);
    for (int i = 1; i < depth - 1 && dwarf_diename(&scopes[i]); i++)
        g_string_prepend(g_string_prepend(text, "::"), dwarf_diename(&scopes[i]));
    free(scopes);
    if (!strstr(text->str, "::"))
        g_string_prepend(text, tag == DW_TAG_structure_type     ? "struct "
                               : tag == DW_TAG_union_type       ? "union "
                               : tag == DW_TAG_enumeration_type ? "enum "
                                                                : "");
    g_string_replace(text, "long long unsigned int", "unsigned long long", 0);
    g_string_replace(text, "long unsigned int", "unsigned long", 0);
    return g_intern_string(text->str);
}

/* `owner` is the entry whose type is `bare` under its typedefs. */
static enum c_kind kind_of(Dwarf_Die *owner, Dwarf_Die *bare, const struct c_type *type)
{
    if (g_str_has_prefix(type->spelling, "std::basic_string_view<char,"))
        return C_STRING_VIEW;
    if (!holds_only_numbers(owner) || encoding_of(bare) == DW_ATE_boolean)
        return C_OTHER;
    if (encoding_of(bare) == DW_ATE_float)
        return C_FLOAT;
    return is_struct(bare) || type->size > sizeof(uint64_t) ? C_BLOCK : C_INTEGER;
}

static struct c_type read_type(Dwarf_Die *entry)
{
    struct c_type type = {.kind = C_VOID, .spelling = "void"};
    for (Dwarf_Die owner = *entry, at; type_of(&owner, &at); owner = at) {
        const int tag = dwarf_tag(&at);
        const bool is_reference =
            tag == DW_TAG_reference_type || tag == DW_TAG_rvalue_reference_type;
        if (dwarf_diename(&at))
            type.spelling = spelling_of(&at);
        if (tag == DW_TAG_pointer_type && !type.is_pointer) {
            type = (struct c_type){C_VOID, 0, "void", .is_pointer = true};
        } else if (is_reference || tag == DW_TAG_const_type) {
            type.is_reference |= is_reference;
            type.is_const = !is_reference;
        } else if (tag != DW_TAG_typedef && tag != DW_TAG_volatile_type &&
                   tag != DW_TAG_restrict_type) {
            type.size = (uint32_t)MAX(dwarf_bytesize(&at), 0);
            type.is_signed =
                encoding_of(&at) == DW_ATE_signed || encoding_of(&at) == DW_ATE_signed_char;
            type.kind = kind_of(&owner, &at, &type);
            type.padding = padding_of(&at);
            return type;
        }
    }
    type.spelling = "void";
    return type;
}

static bool read_function(struct signature *signature, Dwarf_Die *function)
{
    *signature = (struct signature){.result = read_type(function)};
    EACH_CHILD (entry, function) {
        if (dwarf_tag(entry) == DW_TAG_unspecified_parameters || signature->count == MAX_PARAMETERS)
            return false;
        if (dwarf_tag(entry) == DW_TAG_formal_parameter)
            signature->parameters[signature->count++] = (struct parameter){
                read_type(entry),
                dwarf_diename(entry) ? g_intern_string(dwarf_diename(entry)) : ""};
    }
    return true;
}

struct search {
    struct signature *signature;
    const char *name;
};

/* A type has no names for its parameters, and a definition does. */
static int take_names(Dwarf_Die *function, void *context)
{
    const struct search *search = context;
    struct signature defined;
    if (g_strcmp0(dwarf_diename(function), search->name) != 0 ||
        !read_function(&defined, function) || defined.count != search->signature->count)
        return DWARF_CB_OK;
    for (uint32_t i = 0; i < defined.count; i++)
        search->signature->parameters[i].name = defined.parameters[i].name;
    return DWARF_CB_ABORT;
}

static bool read_unit(struct signature *signature, Dwarf_Die *unit, const char *pointer,
                      const char *function)
{
    const char *colon = strrchr(function, ':');
    EACH_CHILD (variable, unit) {
        Dwarf_Die type;
        if (g_strcmp0(dwarf_diename(variable), pointer) != 0 || !type_of(variable, &type))
            continue;
        if (dwarf_peel_type(&type, &type) != 0 || !type_of(&type, &type) ||
            dwarf_peel_type(&type, &type) != 0 || dwarf_tag(&type) != DW_TAG_subroutine_type ||
            !read_function(signature, &type))
            return false;
        dwarf_getfuncs(unit, take_names, &(struct search){signature, colon ? colon + 1 : function},
                       0);
        return true;
    }
    return false;
}

bool signature_read(struct signature *signature, const char *path, const char *pointer,
                    const char *function)
{
    const int file = open(path, O_RDONLY | O_CLOEXEC);
    Dwarf *dwarf = dwarf_begin(file, DWARF_C_READ);
    bool found = false;
    Dwarf_Die unit;
    for (Dwarf_CU *at = NULL;
         !found && dwarf_get_units(dwarf, at, &at, NULL, NULL, &unit, NULL) == 0;)
        found = read_unit(signature, &unit, pointer, function);
    dwarf_end(dwarf);
    close(file);
    return found;
}
