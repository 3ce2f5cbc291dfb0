/* The operations on given keys. */
#include <inttypes.h>

#include "jit/keys/key.h"
#include "jit/memory_account.h"
#include "lab/error.h"
#include "lab/measure/model/state.h"

enum { MARKER_KEYS = 16, MOST_COUNTED = 200, BATCH_RARITY = 64 };

/* With new junk in its padding each time. */
static const void *key_from(struct model *model, const GArray *keys, uint32_t which)
{
    const struct key_type *type = model->keys->type;
    for (uint32_t i = 0; i < key_type_words(type); i++)
        model->key[i] = key_type_word(type, keys->data + (size_t)which * type->size, i) |
                        (random_word(model->random) & ~key_type_mask(type, i));
    return model->key;
}

static const void *lookup(struct model *model, uint32_t which)
{
    return key_from(model, model->keys->lookups, which);
}

static bool wrong(struct model *model, const char *operation, uint32_t which, const char *fault)
{
    g_autofree char *key = key_in_words(model->keys->type, lookup(model, which));
    return lab_fail(model->error, "%s_%s of %s %s", model->call->name, operation, key, fault);
}

static bool check_presence(struct model *model, const char *operation, uint32_t which, bool said)
{
    return said == model->entries[which].is_present ||
           wrong(model, operation, which,
                 said ? "found a key that is absent" : "missed a key that is present");
}

void model_forget(struct model *model, uint32_t which)
{
    model->size -= model->entries[which].is_present;
    model->entries[which] = (struct model_entry){.was_visited = model->entries[which].was_visited};
}

static void remember(struct model *model, uint32_t which)
{
    model->size += !model->entries[which].is_present;
    model->entries[which].is_present = true;
}

uint64_t model_number(const struct model *model, uint32_t which)
{
    uint64_t number;
    memcpy(&number, model->entries[which].value, sizeof number);
    return model->call->value_size ? number : model->entries[which].is_present;
}

static bool check_find(struct model *model, uint32_t which)
{
    const struct model_map *call = model->call;
    const void *found = call->find(model->map, lookup(model, which));
    if (!check_presence(model, "find", which, found != NULL) ||
        (call->contains && !check_presence(model, "contains", which,
                                           call->contains(model->map, lookup(model, which)))))
        return false;
    if (found && memcmp(found, model->entries[which].value, call->value_size) != 0)
        return wrong(model, "find", which, "gave another value than was stored");
    if (call->value_size && (uintptr_t)found % MIN(call->value_size & -call->value_size, 8))
        return wrong(model, "find", which, "gave a value that is not aligned");
    return !call->peek ||
           call->peek(model->map, lookup(model, which)) == model_number(model, which) ||
           wrong(model, "peek", which, "gave another value than was stored");
}

/* Each of these may be refused memory, and must then change nothing. */

static bool check_upsert(struct model *model, uint32_t which, const void *key, bool may_fail)
{
    struct model_entry *entry = &model->entries[which];
    uint8_t *stored = model->call->upsert(model->map, key);
    if (!stored)
        return may_fail || wrong(model, "upsert", which, "gave NULL");
    if (memcmp(stored, entry->value, model->call->value_size) != 0)
        return wrong(model, "upsert", which,
                     entry->is_present ? "lost the key's value"
                                       : "gave a new key a value other than 0");
    remember(model, which);
    const uint64_t word = random_word(model->random);
    for (uint64_t i = 0; i < model->call->value_size; i++)
        stored[i] = entry->value[i] = (uint8_t)((word >> i % 8 * 8) + i / 8);
    return true;
}

static bool check_insert(struct model *model, uint32_t which, const void *key, bool may_fail)
{
    const int outcome = model->call->insert(model->map, key);
    if (outcome == -1 && may_fail)
        return true;
    if (outcome != !model->entries[which].is_present)
        return wrong(model, "insert", which, "did not say whether the key was new");
    remember(model, which);
    return true;
}

static void set_number(struct model *model, uint32_t which, uint64_t number)
{
    remember(model, which);
    memcpy(model->entries[which].value, &number, model->call->value_size);
}

static bool check_put(struct model *model, uint32_t which, const void *key, bool may_fail)
{
    const uint64_t value = random_word(model->random);
    if (!model->call->put(model->map, key, value))
        return may_fail || wrong(model, "put", which, "gave false");
    set_number(model, which, value);
    return true;
}

/* `total` may be NULL. */
static bool check_total(struct model *model, const char *operation, uint32_t which, uint64_t amount,
                        const void *total)
{
    set_number(model, which, model_number(model, which) + amount);
    return !total || memcmp(total, model->entries[which].value, model->call->value_size) == 0 ||
           wrong(model, operation, which, "gave a wrong total");
}

static bool check_add(struct model *model, uint32_t which, const void *key, bool may_fail)
{
    const uint64_t amount = model->counts ? 1 : random_word(model->random);
    uint64_t *total = random_below(model->random, 4) ? &(uint64_t){0} : NULL;
    if (model->counts && model_number(model, which) == MOST_COUNTED)
        return true;
    if (!model->call->add(model->map, key, amount, total))
        return may_fail || wrong(model, "add", which, "gave false");
    return check_total(model, "add", which, amount, total);
}

/* Whether one of the next allocations is to fail. */
static bool limit_memory(struct model *model)
{
    const uint64_t limit = model->call->clear ? random_below(model->random, 6) : 0;
    return (model->call->account[ACCOUNT_LIMIT] = limit <= 2 ? limit : 0) > 0;
}

static bool check_addition(struct model *model, uint32_t which)
{
    const struct model_map *call = model->call;
    const bool is_present = model->entries[which].is_present;
    const void *key =
        key_from(model, is_present ? model->keys->lookups : model->keys->stored, which);
    const uint32_t way = random_below(model->random, 5);
    bool (*check)(struct model *, uint32_t, const void *, bool) = check_upsert;
    if (call->add && (model->counts || way < 3))
        check = model->counts || way < 2 ? check_add : check_put;
    else if (call->insert && way == 3)
        check = check_insert;
    const bool is_right = check(model, which, key, limit_memory(model) && !is_present);
    call->account[ACCOUNT_LIMIT] = 0;
    return is_right;
}

static bool check_removal(struct model *model, uint32_t which)
{
    if (model->counts && model->entries[which].is_present) {
        model->call->decrement(model->map, lookup(model, which));
        if (--model->entries[which].value[0] > 0)
            return true;
    } else if (!check_presence(model, "erase", which,
                               model->call->erase(model->map, lookup(model, which)))) {
        return false;
    }
    model_forget(model, which);
    return true;
}

static uint32_t draw_key(const struct model *model)
{
    const bool is_marker = random_below(model->random, 10) == 0;
    return random_below(model->random, is_marker ? MIN(MARKER_KEYS, model->count) : model->count);
}

/* One key in four repeats the one before. The arrays have no room to spare. */
static bool check_batch(struct model *model, bool adds)
{
    const struct model_map *call = model->call;
    const uint32_t count = random_below(model->random, MIN(model->count + 2, MODEL_MAX_BATCH));
    const size_t size = call->key_type->size;
    g_autofree uint32_t *which = g_new(uint32_t, count);
    g_autofree uint8_t *keys = g_malloc_n(count, size);
    for (uint32_t i = 0; i < count; i++) {
        which[i] = i > 0 && random_below(model->random, 4) == 0 ? which[i - 1] : draw_key(model);
        memcpy(keys + i * size, key_from(model, model->keys->stored, which[i]), size);
    }
    if (adds) {
        const uint64_t amount = random_below(model->random, 3) ? random_word(model->random) : 0;
        g_autofree uint8_t *totals =
            random_below(model->random, 4) ? g_malloc_n(count, call->value_size) : NULL;
        const bool may_fail = limit_memory(model);
        const bool added = call->add_many(model->map, keys, count, amount, totals);
        call->account[ACCOUNT_LIMIT] = 0;
        if (!added && !may_fail)
            return lab_fail(model->error, "%s_add_many gave false", call->name);
        for (uint32_t i = 0; added && i < count; i++)
            if (!check_total(model, "add_many", which[i], amount,
                             totals ? totals + i * call->value_size : NULL))
                return false;
    }
    g_autofree void **found = g_new(void *, count);
    call->find_many(model->map, keys, count, found);
    for (uint32_t i = 0; i < count; i++) {
        if (!check_find(model, which[i]))
            return false;
        if (found[i] != call->find(model->map, lookup(model, which[i])))
            return wrong(model, "find_many", which[i], "did not give what find gives");
    }
    return true;
}

bool model_step(struct model *model, uint32_t upserts)
{
    const uint32_t which = draw_key(model);
    const bool adds = random_below(model->random, 4) < upserts;
    if (!(adds ? check_addition : check_removal)(model, which) || !check_find(model, which) ||
        !check_find(model, draw_key(model)))
        return false;
    if (model->call->find_many && random_below(model->random, BATCH_RARITY) == 0 &&
        !check_batch(model, adds && model->call->add_many && !model->counts))
        return false;
    const uint64_t size = model->call->size(model->map);
    return size == model->size ||
           lab_fail(model->error, "%s_size gave %" PRIu64 " for %" PRIu64 " entries",
                    model->call->name, size, model->size);
}
