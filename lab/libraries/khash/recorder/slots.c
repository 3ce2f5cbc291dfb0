/* Records the tables of khash and khashl. */
#include "lab/libraries/khash/recorder/slots.h"

#include <string.h>

#include "lab/recorder/sites.h"

enum key_form { FORM_OPAQUE, FORM_NUMBER, FORM_STRING, FORM_KSTRING };

/* The libraries' own hashes and equalities. */
static const struct {
    const char *hash, *equality;
    enum key_form form;
} FORMS[] = {
    {"kh_int_hash_func", "kh_int_hash_equal", FORM_NUMBER},
    {"kh_int64_hash_func", "kh_int64_hash_equal", FORM_NUMBER},
    {"kh_str_hash_func", "kh_str_hash_equal", FORM_STRING},
    {"kh_kstr_hash_func", "kh_kstr_hash_equal", FORM_KSTRING},
    {"kh_hash_dummy", "kh_eq_generic", FORM_NUMBER},
    {"kh_hash_uint32", "kh_eq_generic", FORM_NUMBER},
    {"kh_hash_uint64", "kh_eq_generic", FORM_NUMBER},
    {"kh_hash_str", "kh_eq_str", FORM_STRING},
};

struct kstring {
    size_t length, room;
    const char *text;
};

static enum key_form form_of(const struct lab_slots *type)
{
    static const size_t LARGEST[] = {[FORM_NUMBER] = sizeof(uint64_t),
                                     [FORM_STRING] = sizeof(char *),
                                     [FORM_KSTRING] = sizeof(struct kstring)};
    for (size_t i = 0; i < sizeof FORMS / sizeof *FORMS; i++)
        if (strcmp(type->lab_hash_name, FORMS[i].hash) == 0 &&
            strcmp(type->lab_equality_name, FORMS[i].equality) == 0 &&
            type->lab_key_size <= LARGEST[FORMS[i].form])
            return FORMS[i].form;
    return FORM_OPAQUE;
}

/* The id leaves out the place, since files that share a table often each declare its type. */
static void declare(struct lab_slots *type)
{
    const enum key_form form = form_of(type);
    const uint64_t traits[] = {form, type->lab_key_size, type->lab_value_size};
    const char *name = type->lab_place.lab_name;
    const struct recorder_site like = {
        .library = type->lab_library,
        .key_type = form == FORM_OPAQUE                     ? "opaque"
                    : form != FORM_NUMBER                   ? "text"
                    : type->lab_key_size > sizeof(uint32_t) ? "integer"
                                                            : "u32",
        .key_size = type->lab_key_size,
        .value_size = type->lab_value_size,
        .type_id = site_hash(site_hash(0, traits, sizeof traits), name, strlen(name)),
    };
    site_declare(like, &type->lab_place);
    type->lab_form = (int)form;
    __atomic_store_n(&type->lab_id, like.type_id, __ATOMIC_RELEASE);
}

/* ---- Keys ---- */

struct key {
    uint64_t word;
    const void *elsewhere; /* its bytes, unless they are the word's */
    size_t length;
};

static const void *bytes_of(const struct key *key)
{
    return key->elsewhere ? key->elsewhere : &key->word;
}

/* khashl packs its slots, so a key may have any alignment. */
static struct key read_key(const struct lab_slots *type, void *key)
{
    struct kstring string = {0};
    uint64_t word = 0;
    switch ((enum key_form)type->lab_form) {
    case FORM_STRING:
        memcpy(&string.text, key, sizeof string.text);
        return (struct key){0, string.text, string.text ? strlen(string.text) : 0};
    case FORM_KSTRING:
        memcpy(&string, key, sizeof string);
        return (struct key){0, string.text, string.length};
    case FORM_NUMBER:
        memcpy(&word, key, type->lab_key_size);
        break;
    case FORM_OPAQUE:
        word = type->lab_hash(key);
    }
    return (struct key){word, NULL, recorder_word_length(word)};
}

/*
 * A program may free what a key points to before it erases the entry, so each key is remembered by
 * what its slot holds. But just after an insertion the slot often gets a copy in place of the key.
 * So the newest key is remembered by its table, until that is about to change again.
 */
enum newest { NEWEST_INDEX, NEWEST_KEY };

static uint64_t name_of_newest(const struct lab_slots *type, const void *table, enum newest part)
{
    return recorder_key_name(type->lab_id, table, part);
}

static uint64_t name_of_held(const struct lab_slots *type, const void *key)
{
    return site_hash(type->lab_id, key, type->lab_key_size);
}

static void added(struct lab_slots *type, const void *table, unsigned long index)
{
    if (type->lab_form == FORM_NUMBER)
        return;
    const struct key key = read_key(type, type->lab_key_at(table, index));
    lab_recorder.remember(name_of_newest(type, table, NEWEST_INDEX), &index, sizeof index);
    lab_recorder.remember(name_of_newest(type, table, NEWEST_KEY), bytes_of(&key), key.length);
}

static void settle_newest(const struct lab_slots *type, const void *table)
{
    const uint64_t name = name_of_newest(type, table, NEWEST_INDEX);
    struct key index, key;
    if (type->lab_form == FORM_NUMBER ||
        !lab_recorder.recall(name, &index.elsewhere, &index.length) || index.length == 0)
        return;
    const void *held = type->lab_key_at(table, *(const unsigned long *)index.elsewhere);
    if (held &&
        lab_recorder.recall(name_of_newest(type, table, NEWEST_KEY), &key.elsewhere, &key.length))
        lab_recorder.remember(name_of_held(type, held), key.elsewhere, key.length);
    lab_recorder.remember(name, "", 0);
}

static struct key recall_key(const struct lab_slots *type, void *held)
{
    struct key key = {0};
    return type->lab_form != FORM_NUMBER &&
                   lab_recorder.recall(name_of_held(type, held), &key.elsewhere, &key.length)
               ? key
               : read_key(type, held);
}

/* ---- Operations ---- */

static void send(const struct lab_slots *type, const void *table, enum recorder_event event,
                 struct key key)
{
    const size_t size = type->lab_size(table);
    if (event <= RECORDER_ERASE && type->lab_form <= FORM_NUMBER && !key.elsewhere &&
        lab_recorder.record_word(type->lab_id, table, size, event, key.word))
        return;
    struct recorder_site *site = site_with_id(type->lab_id);
    if (!site || lab_recorder.record(site, table, size, event, bytes_of(&key), key.length))
        return;
    settle_newest(type, table);
    for (size_t index = 0, left = size; left > 0 && index <= UINT32_MAX; index++) {
        void *slot = type->lab_key_at(table, index);
        if (!slot)
            continue;
        const struct key held = recall_key(type, slot);
        lab_recorder.record(site, table, size, RECORDER_HOLD, bytes_of(&held), held.length);
        left--;
    }
    lab_recorder.record(site, table, size, event, bytes_of(&key), key.length);
}

/* Both libraries round up to a power of two, and fill three quarters of it. */
static size_t entries_in(size_t slots)
{
    size_t rounded = 4;
    while (rounded < slots)
        rounded *= 2;
    return rounded / 4 * 3;
}

static void changing(struct lab_slots *type, const void *table, enum lab_event event, void *given,
                     unsigned long number)
{
    struct key key = {0};
    settle_newest(type, table);
    if (event == LAB_EVENT_ERASE) {
        void *held = type->lab_key_at(table, number);
        if (!held)
            return;
        key = recall_key(type, held);
    } else if (event == LAB_EVENT_RESERVE) {
        key.length = entries_in(number);
    } else if (given) {
        key = read_key(type, given);
    }
    send(type, table, (enum recorder_event)event, key);
}

/* ---- Walks are the program's own loops, and show as tests of one slot after its neighbour. ----
 */

enum { MOST_NESTED_WALKS = 8 };

struct walk {
    const void *table;
    size_t index;
    int direction; /* 1 or -1 once it has begun */
    bool was_used;
};

static PER_THREAD struct walk walks[MOST_NESTED_WALKS]; /* the latest first */
static PER_THREAD struct walk last_found;

/* An empty table does not look at the key. */
static void found(struct lab_slots *type, const void *table, void *key, unsigned long index)
{
    last_found = (struct walk){table, index};
    if (type->lab_size(table) > 0 || type->lab_form != FORM_OPAQUE)
        send(type, table, RECORDER_FIND, read_key(type, key));
}

static struct walk *walk_over(const void *table)
{
    size_t place = 0;
    while (place + 1 < MOST_NESTED_WALKS && walks[place].table != table)
        place++;
    const struct walk walk = walks[place];
    memmove(walks + 1, walks, place * sizeof *walks);
    walks[0] = walk;
    return walks;
}

static void tested(const void *table, unsigned long index, int is_used)
{
    const bool checks_lookup = last_found.table == table && last_found.index == index;
    last_found.table = NULL;
    if (checks_lookup)
        return;
    struct walk *walk = walk_over(table);
    if (walk->table == table && walk->index == index)
        return;
    const int direction =
        walk->table == table ? (index == walk->index + 1) - (index + 1 == walk->index) : 0;
    if (direction && direction != walk->direction)
        lab_recorder.record(NULL, table, 0, RECORDER_BEGIN, NULL, walk->was_used);
    if (direction && is_used)
        lab_recorder.record(NULL, table, 0, RECORDER_ADVANCE, NULL, 1);
    *walk = (struct walk){table, index, direction, is_used};
}

EXPORTED const struct lab_slots_functions lab_slots_recorder = {declare, found, added, changing,
                                                                tested};
