/* The model is an array with an entry for each key of the sample. */
#include "lab/measure/model.h"

#include <inttypes.h>
#include <malloc.h>

#include "jit/keys/key.h"
#include "jit/memory_account.h"
#include "jit/support/random.h"
#include "jit/tables/map.h"
#include "lab/error.h"

enum { TABLES = 2, STEPS_PER_KEY = 2, MIN_KEYS = 2048 };
/* Freed blocks that malloc keeps in its caches look as if they were in use. */
enum { HEAP_SLACK = 8192 };

struct operations {
    void *(*create)(void);
    void (*destroy)(void *table);
    bool (*reserve)(void *table, uint64_t entries);
    uint64_t (*size)(void *table);
    uint64_t *(*find)(void *table, uint64_t key);
    uint64_t *(*upsert)(void *table, uint64_t key);
    bool (*erase)(void *table, uint64_t key);
    uint64_t *(*next)(void *table, uint64_t *cursor, uint64_t *key);
};

struct model {
    const struct operations *call;
    void *table;
    const struct key_type *key_type;
    const uint64_t *keys, *lookups; /* equal keys, and for text different words */
    uint64_t *values;               /* 0 for an absent key; otherwise it tells the key's number */
    uint64_t count, size;
};

static void export_function(const struct map_type *type, ir_function *function,
                            const ir_type *result, const char *name)
{
    ir_module *ir = type->generator->ir;
    IR_BODY (ir_function_new(ir, IR_EXPORTED, result, name)) {
        ir_val *self = map_param(type).self;
        ir_return(ir, ir_call(function, self, ir_param(ir, "word", IR_U64)));
    }
}

void model_emit(struct generator *generator)
{
    ir_module *ir = generator->ir;
    const struct map_type *type = map_define(generator, "map", MAP_WORDS);
    const ir_type *words = ir_pointer(ir, IR_U64);
    IR_BODY (ir_function_new(ir, IR_EXPORTED, ir_pointer(ir, type->layout), "lab_model_create"))
        ir_return(ir, map_new(type).self);
    IR_BODY (ir_function_new(ir, IR_EXPORTED, IR_VOID, "lab_model_destroy"))
        map_delete(map_param(type));
    IR_BODY (ir_function_new(ir, IR_EXPORTED, IR_U64, "lab_model_size"))
        ir_return(ir, map_size(map_param(type)));
    export_function(type, type->reserve, IR_BOOL, "lab_model_reserve");
    export_function(type, type->find, words, "lab_model_find");
    export_function(type, type->upsert, words, "lab_model_upsert");
    export_function(type, type->erase, IR_BOOL, "lab_model_erase");
    IR_BODY (ir_function_new(ir, IR_EXPORTED, words, "lab_model_next")) {
        ir_val *self = map_param(type).self;
        ir_val *cursor = ir_param(ir, "cursor", words);
        ir_return(ir, ir_call(type->next, self, cursor, ir_param(ir, "key", words)));
    }
}

#define BOUND(name) .name = (__typeof__(call.name))library_function(library, "lab_model_" #name)

static bool wrong(const struct model *model, const char *operation, uint64_t which,
                  const char *fault, GError **error)
{
    g_autofree char *key = key_in_words(model->key_type, &model->keys[which]);
    return lab_fail(error, "lab_table_%s of %s %s", operation, key, fault);
}

static bool check_find(const struct model *model, uint64_t which, GError **error)
{
    const uint64_t *found = model->call->find(model->table, model->lookups[which]);
    if (!found != !model->values[which])
        return wrong(model, "find", which,
                     found ? "found a key that is absent" : "missed a key that is present", error);
    return !found || *found == model->values[which] ||
           wrong(model, "find", which, "gave another value than was stored", error);
}

static bool check_upsert(struct model *model, uint64_t which, GError **error)
{
    uint64_t *value = &model->values[which];
    uint64_t *stored =
        model->call->upsert(model->table, (*value ? model->lookups : model->keys)[which]);
    if (!stored)
        return wrong(model, "upsert", which, "gave NULL", error);
    if (*stored != *value)
        return wrong(model, "upsert", which,
                     *value ? "lost the key's value" : "gave a new key a value other than 0",
                     error);
    model->size += !*value;
    *stored = *value = (*value ? *value : which) + (UINT64_C(1) << 32);
    return true;
}

static bool check_erase(struct model *model, uint64_t which, GError **error)
{
    const bool erased = model->call->erase(model->table, model->lookups[which]);
    if (erased != (model->values[which] != 0))
        return wrong(model, "erase", which,
                     erased ? "erased a key that is absent" : "missed a key that is present",
                     error);
    model->size -= erased;
    model->values[which] = 0;
    return true;
}

/* `upserts` in four changes are upserts, and the rest erasures. */
static bool check_step(struct model *model, uint32_t upserts, GRand *random, GError **error)
{
    const uint64_t which = random_below(random, model->count);
    if (!(random_below(random, 4) < upserts ? check_upsert : check_erase)(model, which, error) ||
        !check_find(model, which, error) ||
        !check_find(model, random_below(random, model->count), error))
        return false;
    const uint64_t size = model->call->size(model->table);
    return size == model->size ||
           lab_fail(error, "lab_table_size gave %" PRIu64 " for %" PRIu64 " entries", size,
                    model->size);
}

static bool check_iteration(const struct model *model, GError **error)
{
    g_autofree bool *seen = g_new0(bool, model->count);
    uint64_t cursor = 0, key = 0, visits = 0;
    for (const uint64_t *value; (value = model->call->next(model->table, &cursor, &key));) {
        const uint32_t which = (uint32_t)*value;
        if (which >= model->count || !*value || *value != model->values[which] ||
            (key != model->keys[which] && key != model->lookups[which]))
            return lab_fail(error, "lab_table_next gave an entry that the table should not hold");
        if (seen[which])
            return lab_fail(error, "lab_table_next gave one entry twice");
        seen[which] = true;
        visits++;
    }
    return visits == model->size ||
           lab_fail(error, "lab_table_next gave %" PRIu64 " of %" PRIu64 " entries", visits,
                    model->size);
}

/* The tables take turns, which shows up state that they share. They fill, drain and refill. */
static bool check_phases(struct model *models, GError **error)
{
    static const uint32_t upserts_by_phase[] = {4, 2, 0, 3};
    g_autoptr(GRand) random = seeded_random(0, "model");
    for (size_t phase = 0; phase < G_N_ELEMENTS(upserts_by_phase); phase++) {
        for (uint64_t step = 0; step < STEPS_PER_KEY * models->count; step++)
            if (!check_step(&models[step % TABLES], upserts_by_phase[phase], random, error))
                return false;
        /* Room for fewer entries than there are, and for more. */
        if (!models->call->reserve(models->table, phase % 2 ? 4 * models->count : 1))
            return lab_fail(error, "lab_table_reserve gave false");
        for (size_t i = 0; i < TABLES; i++)
            if (!check_iteration(&models[i], error))
                return false;
    }
    return true;
}

static uint64_t heap_in_use(void)
{
    const struct mallinfo2 heap = mallinfo2();
    return heap.uordblks + heap.hblkhd;
}

static bool create_tables(struct model *models, GError **error)
{
    for (size_t i = 0; i < TABLES; i++) {
        models[i].table = models->call->create();
        if (!models[i].table)
            return lab_fail(error, "lab_table_init or lab_table_reserve gave false");
        if (!check_find(&models[i], 0, error) || !check_erase(&models[i], 0, error) ||
            !check_iteration(&models[i], error))
            return false;
    }
    return true;
}

bool model_check(const struct library *library, const struct keys *sample, bool *hides_memory,
                 GError **error)
{
    const struct operations call = {BOUND(create), BOUND(destroy), BOUND(reserve), BOUND(size),
                                    BOUND(find),   BOUND(upsert),  BOUND(erase),   BOUND(next)};
    g_autoptr(GArray) keys = keys_extended(sample, MAX(sample->array->len, MIN_KEYS));
    g_autoptr(GArray) lookups = g_array_copy(keys);
    keys_copy_for_lookup(sample, lookups);
    g_autofree uint64_t *values = g_new0(uint64_t, (size_t)TABLES * keys->len);
    struct model models[TABLES];
    for (size_t i = 0; i < TABLES; i++)
        models[i] = (struct model){.call = &call,
                                   .key_type = sample->texts ? KEY_TEXT : KEY_INTEGER,
                                   .keys = key_at(keys, 0),
                                   .lookups = key_at(lookups, 0),
                                   .values = values + i * keys->len,
                                   .count = keys->len};

    const uint64_t heap_before = heap_in_use();
    if (!create_tables(models, error) || !check_phases(models, error))
        return false;
    const uint64_t held = library->account[ACCOUNT_HELD];
    *hides_memory =
        held < models->size * sizeof(uint64_t) || heap_in_use() > heap_before + held + HEAP_SLACK;
    for (size_t i = 0; i < TABLES; i++)
        call.destroy(models[i].table);
    return true;
}
