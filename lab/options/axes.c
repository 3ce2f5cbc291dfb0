#include "lab/options/axes.h"

#include <inttypes.h>

#include "jit/user/user.h"
#include "life/engines/engine.h"
#include "reports/results.h"

static const uint64_t MAX_RESERVE = UINT64_C(1) << 32;
static const double MIN_LOAD = 0.05, MAX_LOAD = 0.98;

enum spec { SPEC_GENERIC, SPEC_JIT };
static const struct choice spec_choices[] = {
    [SPEC_GENERIC] = {"generic", "function pointers and a division, as in a generic C table"},
    [SPEC_JIT] = {"jit", "everything inlined, and a constant reciprocal"},
    {NULL, NULL},
};
static CATALOGUE_OF_ROWS(spec_at, spec_choices)

static const struct flag flags[AXIS_COUNT + 1] = {
    [AXIS_KEY_TYPE] = {"key-type", "NAME", "what the keys are, in every variant", key_type_at},
    [AXIS_HASH] =
        {"hash", "LIST",
         "the hash function (for text keys, xxh3 by default), or your own as FILE.c:FUNCTION",
         hash_at},
    [AXIS_MODULUS] = {"modulus", "LIST", "of mod and mod-signed (default 946840871)", NULL},
    [AXIS_TABLE] = {"table", "LIST", "the table, or your own as FILE.c", table_at},
    [AXIS_INDEX] = {"index", "LIST", "how a hash becomes a slot", index_at},
    [AXIS_LOAD] = {"load", "LIST",
                   "the highest load factor, 0.05 to 0.98 (default: the table's own)", NULL},
    [AXIS_RESERVE] = {"reserve", "LIST", "entries to make room for up front (default 0)", NULL},
    [AXIS_ENGINE] = {"engine", "LIST", "the Life engine", engine_at},
    [AXIS_STAGES] = {"stages", "LIST", "of the pipeline kernel", stages_at},
    [AXIS_ISA] = {"isa", "LIST", "the instruction set (default: the best that this processor has)",
                  isa_at},
    [AXIS_SPEC] = {"spec", "LIST",
                   "presets of the next four (default: both; jit if one of the four is given)",
                   spec_at},
    [AXIS_HASH_CALL] = {"hash-call", "LIST", "how the table reaches the hash", call_at},
    [AXIS_EQ_CALL] = {"eq-call", "LIST", "how the table reaches equality", call_at},
    [AXIS_OPS_CALL] = {"ops-call", "LIST", "how the workload reaches the table", call_at},
    [AXIS_REM] = {"rem", "LIST", "how mod and mod-signed take a remainder", rem_at},
};

const struct flag_group axis_flags = {
    "Variants (each flag takes a comma list or 'all', and defaults to its first value; the "
    "variants are the product of the lists, and the first is the baseline)",
    flags,
};

const char *axis_name(enum axis axis)
{
    return flags[axis].name;
}

char **axis_all(enum axis axis)
{
    if (axis == AXIS_LOAD)
        return g_strsplit("0.25,0.5,0.75,0.875", ",", -1);
    return flags[axis].choices ? catalogue_all(flags[axis].choices) : NULL;
}

static void set_choice(enum axis axis, struct variant *variant, size_t choice)
{
    switch (axis) {
    case AXIS_KEY_TYPE:
        variant->key_type = (enum key_type)choice;
        if (!hash_takes(variant->hash, variant->key_type))
            variant->hash = hash_named("xxh3");
        break;
    case AXIS_HASH:
        variant->hash = hashes[choice];
        break;
    case AXIS_TABLE:
        variant->table = tables[choice];
        break;
    case AXIS_INDEX:
        variant->index = (enum index)choice;
        break;
    case AXIS_ENGINE:
        variant->engine = engines[choice];
        break;
    case AXIS_STAGES:
        variant->stages = (enum stages)choice;
        break;
    case AXIS_ISA:
        variant->isa = (enum isa)choice;
        break;
    case AXIS_SPEC:
        variant_specialise(variant, choice == SPEC_JIT);
        break;
    case AXIS_HASH_CALL:
        variant->hash_call = (enum call)choice;
        break;
    case AXIS_EQ_CALL:
        variant->eq_call = (enum call)choice;
        break;
    case AXIS_OPS_CALL:
        variant->ops_call = (enum call)choice;
        break;
    case AXIS_REM:
        variant->rem = (enum rem)choice;
        break;
    default:
        g_assert_not_reached();
    }
}

bool axis_set(enum axis axis, struct variant *variant, const char *text, GError **error)
{
    const char *flag = axis_name(axis);
    if (axis == AXIS_MODULUS)
        return parse_number(flag, text, 1, UINT64_MAX, &variant->modulus, error);
    if (axis == AXIS_RESERVE)
        return parse_number(flag, text, 0, MAX_RESERVE, &variant->reserve, error);
    if (axis == AXIS_LOAD)
        return parse_real(flag, text, MIN_LOAD, MAX_LOAD, &variant->load, error);
    if (axis == AXIS_HASH && user_is_meant(text))
        return (variant->hash = user_hash_named(text, error)) != NULL;
    if (axis == AXIS_TABLE && user_is_meant(text))
        return (variant->table = user_table_named(text, error)) != NULL;
    size_t choice;
    if (!catalogue_find(flags[axis].choices, flag, text, &choice, error))
        return false;
    set_choice(axis, variant, choice);
    return true;
}

static const char *spec_of(const struct variant *variant)
{
    for (enum spec spec = SPEC_GENERIC; spec <= SPEC_JIT; spec++) {
        struct variant preset = *variant;
        variant_specialise(&preset, spec == SPEC_JIT);
        if (preset.hash_call == variant->hash_call && preset.eq_call == variant->eq_call &&
            preset.ops_call == variant->ops_call && preset.rem == variant->rem)
            return spec_choices[spec].name;
    }
    return NULL;
}

char *axis_get(enum axis axis, const struct variant *variant)
{
    if (axis == AXIS_MODULUS || axis == AXIS_RESERVE)
        return g_strdup_printf("%" PRIu64,
                               axis == AXIS_MODULUS ? variant->modulus : variant->reserve);
    if (axis == AXIS_LOAD)
        return g_strdup_printf("%g", variant_load(variant));
    const char *const names[AXIS_COUNT] = {
        [AXIS_KEY_TYPE] = key_type_choices[variant->key_type].name,
        [AXIS_HASH] = variant->hash->name,
        [AXIS_TABLE] = variant->table->name,
        [AXIS_INDEX] = index_choices[variant->index].name,
        [AXIS_ENGINE] = variant->engine->name,
        [AXIS_STAGES] = stages_choices[variant->stages].name,
        [AXIS_ISA] = isa_choices[variant->isa].name,
        [AXIS_SPEC] = spec_of(variant),
        [AXIS_HASH_CALL] = call_choices[variant->hash_call].name,
        [AXIS_EQ_CALL] = call_choices[variant->eq_call].name,
        [AXIS_OPS_CALL] = call_choices[variant->ops_call].name,
        [AXIS_REM] = rem_choices[variant->rem].name,
    };
    return g_strdup(names[axis]);
}

bool axis_names_itself(enum axis axis)
{
    return axis == AXIS_HASH || axis == AXIS_TABLE || axis == AXIS_ENGINE || axis == AXIS_STAGES ||
           axis == AXIS_SPEC || axis == AXIS_REM;
}

bool axis_reaches(enum axis axis, const struct variant *variant)
{
    return (axis != AXIS_INDEX && axis != AXIS_LOAD) || !user_table_file(variant->table);
}

static bool bears_on(enum axis axis, const char *workload)
{
    if (axis == AXIS_KEY_TYPE)
        return !g_str_equal(workload, "life");
    if (axis == AXIS_ENGINE)
        return g_str_equal(workload, "life");
    return axis != AXIS_STAGES || g_str_equal(workload, "pipeline");
}

void axes_describe(const struct variant *variant, const char *workload, GPtrArray *pairs)
{
    for (enum axis axis = 0; axis < AXIS_COUNT; axis++) {
        g_autofree char *value = axis_get(axis, variant);
        if (value && bears_on(axis, workload) && axis_reaches(axis, variant))
            pairs_add(pairs, axis_name(axis), value);
    }
}
