/* Records the tables of uthash. */
#include "lab/libraries/uthash/recorder/handles.h"

#include <stdio.h>
#include <string.h>

#include "lab/recorder/marks.h"
#include "lab/recorder/sites.h"

static void describe(uint32_t id, const struct lab_place *place, size_t rest)
{
    const uint32_t form = id % LAB_UTHASH_FORMS;
    const size_t key_size =
        form == LAB_UTHASH_TEXT || form == LAB_UTHASH_OPAQUE ? sizeof(void *) : form;
    char bytes[sizeof "bytes64"];
    snprintf(bytes, sizeof bytes, "bytes%u", form);
    const struct recorder_site like = {
        .library = "uthash",
        .key_type = form == LAB_UTHASH_TEXT     ? "text"
                    : form == LAB_UTHASH_OPAQUE ? "opaque"
                    : form == sizeof(uint32_t)  ? "u32"
                    : form == sizeof(uint64_t)  ? "integer"
                                                : bytes,
        .key_size = key_size,
        .value_size = rest > key_size ? rest - key_size : 0,
        .type_id = id,
    };
    site_declare(like, place);
}

/* It is called for every new table, so a sampled run takes its time out of the program's. */
static unsigned declare(const struct lab_place *place, unsigned form, unsigned long rest)
{
    volatile uint64_t unsampled = 0, *mark = marks_own_if_sampled();
    mark = mark ? mark : &unsampled;
    const uint64_t before = *mark;
    *mark = MARK_RECORDER;
    const char *file = place_file(place);
    uint64_t hash = site_hash(place->lab_line + (rest << 32), file, strlen(file));
    hash = site_hash(hash, place->lab_name, strlen(place->lab_name));
    /* The highest bit keeps it apart from the marks that are no site's. */
    const uint32_t id = ((uint32_t)hash * LAB_UTHASH_FORMS + form) | UINT32_C(1) << 31;
    if (mark == &unsampled && !site_with_id(id))
        describe(id, place, rest);
    *mark = before;
    return id;
}

static int record(unsigned id, const void *table, unsigned long size, enum lab_event what,
                  const struct lab_uthash_key *key)
{
    const enum recorder_event event = (enum recorder_event)what;
    const uint32_t form = id % LAB_UTHASH_FORMS;
    struct recorder_site *site = site_with_id(id);
    const void *bytes = key->lab_bytes;
    size_t length = key->lab_length;
    if (!site) /* a library that was not built again made the table */
        return true;
    if (event > RECORDER_HOLD)
        return lab_recorder.record(site, table, size, event, NULL, length);
    if (form == LAB_UTHASH_OPAQUE)
        return lab_recorder.record(site, table, size, event, &key->lab_hash, sizeof key->lab_hash);

    /* uthash does not read a key to delete its entry, so by then the program may have freed it. */
    const uint64_t name = recorder_key_name(key->lab_hash, bytes, length);
    if (event == RECORDER_INSERT)
        lab_recorder.remember(name, bytes, length);
    else if (event != RECORDER_FIND)
        lab_recorder.recall(name, &bytes, &length);
    /* A key of another length is in no entry. Its hash stands for it. */
    const uint64_t stranger =
        form != LAB_UTHASH_TEXT && length != form ? site_hash(0, bytes, length) : 0;
    if (stranger) {
        bytes = &stranger;
        length = form < sizeof stranger ? form : sizeof stranger;
    }
    return lab_recorder.record(site, table, size, event, bytes, length);
}

EXPORTED const struct lab_uthash_functions lab_uthash_recorder = {declare, record};
