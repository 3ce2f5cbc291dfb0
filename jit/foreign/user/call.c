/* Gives each parameter of a user's hash its role, and refuses a key that does not fit them. */
#include "jit/foreign/user/call.h"

#include <errno.h>
#include <unistd.h>

#include "jit/error.h"
#include "jit/foreign/user/user.h"

const struct parameter *user_call_parameter(const struct user_call *call, enum role role)
{
    for (uint32_t i = 0; i < call->signature.count; i++)
        if (call->roles[i] == role)
            return &call->signature.parameters[i];
    return NULL;
}

bool user_call_reads_string(const struct user_call *call)
{
    return user_call_parameter(call, ROLE_DATA) && !user_call_parameter(call, ROLE_LENGTH);
}

uint64_t user_call_limit(const struct user_call *call, enum role role)
{
    const struct parameter *parameter = call->problem ? NULL : user_call_parameter(call, role);
    return parameter ? UINT64_MAX >> (64 - 8 * parameter->type.size + parameter->type.is_signed)
                     : UINT64_MAX;
}

static bool is_integer(const struct parameter *parameter)
{
    return parameter->type.kind == C_INTEGER && !parameter->type.is_pointer;
}

static bool is_named(const struct parameter *parameter, const char *pattern)
{
    return g_regex_match_simple(pattern, parameter->name, G_REGEX_CASELESS | G_REGEX_RAW, 0);
}

static bool is_key_integer(const struct parameter *parameter)
{
    return is_integer(parameter) && !is_named(parameter, "seed");
}

static bool is_writable(const struct parameter *parameter)
{
    const struct c_type *type = &parameter->type;
    return type->is_pointer && !type->is_const && type->kind != C_OTHER;
}

static bool is_byte_pointer(const struct parameter *parameter)
{
    const struct c_type *type = &parameter->type;
    return type->is_pointer &&
           (type->kind == C_VOID || (type->kind == C_INTEGER && type->size == 1));
}

static bool is_word_pointer(const struct parameter *parameter)
{
    return parameter->type.is_pointer && parameter->type.kind == C_INTEGER;
}

static bool is_view(const struct parameter *parameter)
{
    return parameter->type.kind == C_STRING_VIEW && !parameter->type.is_pointer;
}

static bool is_object(const struct parameter *parameter)
{
    return parameter->type.kind == C_BLOCK || parameter->type.kind == C_FLOAT;
}

/* Gives the role to the first parameter, from `first` on, that has none and suits it. */
static bool give(struct user_call *call, enum role role, bool (*suits)(const struct parameter *),
                 uint32_t first)
{
    for (uint32_t i = first; i < call->signature.count; i++) {
        if (call->roles[i] == ROLE_UNKNOWN && suits(&call->signature.parameters[i])) {
            call->roles[i] = role;
            return true;
        }
    }
    return false;
}

static void give_result(struct user_call *call)
{
    const struct signature *signature = &call->signature;
    const bool returns = signature->result.kind != C_VOID || signature->result.is_pointer;
    uint32_t pointers = 0;
    for (uint32_t i = 0; i < signature->count; i++)
        pointers += signature->parameters[i].type.is_pointer;
    call->result_bytes = signature->result.size;
    for (uint32_t i = signature->count; (!returns || pointers > 1) && i-- > 0;)
        if (give(call, ROLE_RESULT, is_writable, i))
            return;
}

static void give_roles(struct user_call *call)
{
    give_result(call);
    if (give(call, ROLE_DATA, is_byte_pointer, 0) ||
        (!give(call, ROLE_VIEW, is_view, 0) && !give(call, ROLE_OBJECT, is_object, 0) &&
         give(call, ROLE_DATA, is_word_pointer, 0))) {
        const struct parameter *data = user_call_parameter(call, ROLE_DATA);
        const uint32_t at = (uint32_t)(data - call->signature.parameters);
        if (!give(call, ROLE_LENGTH, is_key_integer, at) &&
            !give(call, ROLE_LENGTH, is_key_integer, 0) && data->type.size > 1)
            call->roles[at] = ROLE_OBJECT;
    } else if (!user_call_parameter(call, ROLE_VIEW) && !user_call_parameter(call, ROLE_OBJECT) &&
               !give(call, ROLE_WORD, is_key_integer, 0)) {
        give(call, ROLE_WORD, is_integer, 0);
    }
    give(call, ROLE_SEED, is_integer, 0);
}

/* A seed of 0 in the place of a table's size would make nonsense of the hash. */
static void doubt_seed(struct user_call *call)
{
    const struct parameter *seed = user_call_parameter(call, ROLE_SEED);
    if (seed && is_named(seed, "mask|bits|shift|size|mod|bucket|cap|range|slots"))
        call->roles[seed - call->signature.parameters] = ROLE_UNKNOWN;
}

static bool falls_in_padding(const struct key_type *type, uint64_t padding)
{
    for (uint32_t byte = 0; byte < MIN(type->size, 64); byte++)
        if ((padding >> byte) & (key_type_mask(type, byte / 8) >> (byte % 8 * 8)) & 1)
            return true;
    return false;
}

/* What the function takes and the keys are not, with the remedy; NULL if they fit. */
static char *misfit_of(const struct user_call *call)
{
    const struct key_type *type = call->form.key_type;
    const struct parameter *word = user_call_parameter(call, ROLE_WORD),
                           *object = user_call_parameter(call, ROLE_OBJECT);
    if (word && (type == KEY_TEXT || type->size > word->type.size))
        return g_strdup_printf("a %u-bit integer; give --key-type=u%u", 8 * word->type.size,
                               8 * word->type.size);
    if (object && object->type.kind == C_FLOAT &&
        (type->kind != KIND_F64 || object->type.size != 8))
        return g_strdup_printf("a %s; give --key-type=f64 for a double", object->type.spelling);
    if (object && (type == KEY_TEXT || type->size != object->type.size))
        return g_strdup_printf("%u bytes, as %s; give a --key-type of that size", object->type.size,
                               object->type.spelling);
    if (object && falls_in_padding(type, object->type.padding))
        return g_strdup_printf("%s, whose padding would hide a part of each; give a --key-type "
                               "with its fields, in their order",
                               object->type.spelling);
    if (type != KEY_TEXT && user_call_reads_string(call))
        return g_strdup("a string that ends in a zero byte; give --key-type=text");
    if (type != KEY_TEXT && type->size > user_call_limit(call, ROLE_LENGTH))
        return g_strdup("a length too narrow for them; give a smaller --key-type");
    return NULL;
}

static bool check_key(struct user_call *call, const struct hash *hash, GError **error)
{
    g_autofree char *misfit = misfit_of(call);
    if (!misfit)
        return true;
    for (uint32_t i = 0; i < call->signature.count; i++)
        if (call->roles[i] != ROLE_SEED && call->roles[i] != ROLE_RESULT)
            call->roles[i] = ROLE_UNKNOWN;
    g_autofree char *cause = g_strdup_printf("%s keys do not fit %s, which takes %s, or adapt them",
                                             call->form.key_type->name, hash->function, misfit);
    return user_call_advise_wrapper(call, hash, cause, error);
}

static bool check_roles(const struct user_call *call, const struct hash *hash, GError **error)
{
    const struct signature *signature = &call->signature;
    if (signature->count == 0)
        return jit_fail(error, "%s takes no key; name a function that does", hash->function);
    if (user_call_parameter(call, ROLE_UNKNOWN)) {
        g_autofree char *cause =
            g_strdup_printf("lab cannot tell what to pass to %s", hash->function);
        return user_call_advise_wrapper(call, hash, cause, error);
    }
    const struct c_type *result = &signature->result;
    return user_call_parameter(call, ROLE_RESULT) ||
           (!result->is_pointer && (result->kind == C_INTEGER || result->kind == C_BLOCK)) ||
           jit_fail(error,
                    "%s returns %s%s; name a function that returns the hash as an integer, or "
                    "writes it through a pointer",
                    hash->function, result->spelling, result->is_pointer ? " *" : "");
}

static bool find_call(struct user_call *call, const struct hash *hash, const char *path,
                      GError **error)
{
    if (!probe_build(call, hash, path, error))
        return false;
    give_roles(call);
    if (!user_call_parameter(call, ROLE_UNKNOWN) && !user_call_try(call, path, error))
        return user_advise_library(error);
    doubt_seed(call);
    return check_key(call, hash, error) && check_roles(call, hash, error);
}

static bool find_call_in_new_folder(struct user_call *call, const struct hash *hash, GError **error)
{
    /* g_get_tmp_dir would give the folder from before lab made its own. */
    g_autofree char *folder = g_build_filename(
        g_getenv("TMPDIR") ? g_getenv("TMPDIR") : g_get_tmp_dir(), "lab-probe-XXXXXX", NULL);
    if (!g_mkdtemp(folder))
        return jit_fail(error, "cannot make the folder %s: %s", folder, g_strerror(errno));
    g_autofree char *path = g_build_filename(folder, "probe.so", NULL),
                    *header = g_build_filename(folder, "lab_table.h", NULL);
    const bool found = find_call(call, hash, path, error);
    unlink(path);
    unlink(header);
    rmdir(folder);
    return found;
}

static void describe_form(struct user_call *call)
{
    call->form.reads_bytes = call->problem || !user_call_parameter(call, ROLE_WORD);
    call->form.takes_seed = !call->problem && user_call_parameter(call, ROLE_SEED);
    call->form.width = call->problem ? 64 : 8 * MIN(call->result_bytes, 8);
}

struct hash_form *user_call_find(const struct variant *variant)
{
    struct user_call *call = g_new(struct user_call, 1);
    *call = (struct user_call){{variant->key_type, variant->isa}};
    g_autoptr(GError) error = NULL;
    if (!find_call_in_new_folder(call, variant->hash, &error))
        call->problem = g_intern_string(error->message);
    describe_form(call);
    return &call->form;
}

const struct user_call *user_call_of(const struct variant *variant)
{
    return (const struct user_call *)hash_form_of(variant);
}
