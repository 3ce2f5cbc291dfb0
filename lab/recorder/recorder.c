/*
 * Writes a program's map operations to the spool. It keeps no file open and never calls malloc, so
 * the program's descriptors and heap are what they would have been.
 */
#include <errno.h>
#include <pthread.h>
#include <sys/mman.h>

#include "lab/recorder/addresses.h"
#include "lab/recorder/inside.h"
#include "lab/recorder/spool.h"
#include "lab_trace.h"

/* Chunks double, so that a process that does little takes little room. */
enum { LARGEST_CHUNK = 1 << 20, MOST_BYTES_BESIDE_TEXT = 128, WALK_COUNT_BYTES = 5 };

_Static_assert((int)RECORDER_OPERATION == LAB_TRACE_OPERATION_, "recorder_repeat writes a trace");

struct map {
    struct recorder_map known;
    uint64_t number;
    /* The count of its latest walk, which grows in place, and its offset in the spool. */
    uint64_t walked, walk_offset;
};

/* Two pages of an earlier chunk, so that a count on the first may run over to the second. */
struct window {
    uint64_t offset;
    unsigned char *bytes;
};
enum { WINDOWS = 31, WINDOW_BYTES = 2 * SPOOL_PAGE };

/* In memory that a fork zeroes: the child starts as a new process, with the lock free. */
static struct process {
    pthread_mutex_t lock;
    uint64_t number, sites, maps;
    bool has_stopped;
    struct spool_chunk *chunk;
    uint64_t chunk_offset;
    struct window windows[WINDOWS];
    struct recorder_cursor cursor;
    uint64_t previous_map;
    struct addresses live; /* of struct map */
} * self;

static struct spool_header *spool;
/* A signal handler may call exit, which destroys maps, while its thread holds the lock. */
static PER_THREAD bool is_inside;

__attribute__((constructor)) static void start(void)
{
    const int saved = errno;
    if (!spool && !marks_are_sampled())
        spool = shared_file_map(SPOOL_FILE, SPOOL_PAGE);
    if (spool && !self) {
        self = private_memory(sizeof *self);
        if (!self || madvise(self, sizeof *self, MADV_WIPEONFORK) != 0) {
            spool->problem = (uint32_t)errno;
            self = NULL;
        }
    }
    errno = saved;
}

static bool stop(int problem)
{
    spool->problem = (uint32_t)problem;
    self->has_stopped = true;
    return false;
}

__attribute__((noinline)) static bool claim_chunk(size_t needed)
{
    uint64_t size = self->chunk ? 2 * self->chunk->size : SPOOL_PAGE;
    size = size < LARGEST_CHUNK ? size : LARGEST_CHUNK;
    while (size < sizeof *self->chunk + needed)
        size *= 2;
    const uint64_t offset = __atomic_fetch_add(&spool->end, size, __ATOMIC_RELAXED);
    if (offset + size > spool->limit)
        return stop(EFBIG);
    const int saved = errno;
    struct spool_chunk *chunk =
        self->chunk ? shared_file_map_further(self->chunk, offset - self->chunk_offset, size)
                    : shared_file_map_further(spool, offset, size);
    if (!chunk)
        stop(errno);
    else if (self->chunk)
        munmap(self->chunk, self->chunk->size);
    errno = saved;
    if (!chunk)
        return false;
    if (!self->number)
        self->number = __atomic_add_fetch(&spool->processes, 1, __ATOMIC_RELAXED);
    *chunk = (struct spool_chunk){self->number, size, 0};
    self->chunk = chunk;
    self->chunk_offset = offset;
    self->cursor.used = &chunk->used;
    self->cursor.at = chunk->records;
    self->cursor.end = (unsigned char *)chunk + size;
    return true;
}

static bool make_room(size_t text)
{
    const size_t needed = text + MOST_BYTES_BESIDE_TEXT;
    return (size_t)(self->cursor.end - self->cursor.at) >= needed || claim_chunk(needed);
}

static void commit(unsigned char *end)
{
    self->cursor.at = end;
    __atomic_store_n(&self->chunk->used, (uint64_t)(end - self->chunk->records), __ATOMIC_RELEASE);
}

static void write_event(enum lab_trace_record letter, const struct map *map, uint64_t amount)
{
    if (make_room(0))
        commit(lab_trace_encode_event_(self->cursor.at, letter, map->number, amount));
}

static void write_site(struct recorder_site *site)
{
    if (!make_room(3 * LAB_TRACE_MAX_NAME))
        return;
    site->number = self->sites++;
    site->process = self->number;
    const uint64_t numbers[] = {site->number, site->key_size, site->value_size, site->type_id,
                                (site->owns_texts ? LAB_TRACE_OWNS_TEXTS_ : 0) |
                                    (site->has_assertions ? LAB_TRACE_ASSERTS_ : 0) |
                                    (site->has_direct_keys ? LAB_TRACE_DIRECT_KEYS_ : 0) |
                                    site->max_load << LAB_TRACE_MAX_LOAD_SHIFT_};
    const char *const texts[] = {site->name, site->library, site->key_type};
    commit(lab_trace_encode_site_(self->cursor.at, numbers, texts));
}

static inline unsigned char *begin_operation(unsigned char *at, struct map *map,
                                             enum recorder_event event, size_t length)
{
    const bool is_same_map = map->number == self->previous_map;
    self->previous_map = map->number;
    self->cursor.latest = &map->known;
    return lab_trace_encode_operation_(at, event, is_same_map ? NULL : &map->number, length);
}

static void write_key(struct map *map, enum recorder_event event, const void *key, size_t length)
{
    if (length > LAB_TRACE_MAX_TEXT)
        stop(EMSGSIZE);
    if (self->has_stopped || !make_room(length))
        return;
    unsigned char *at = self->cursor.at;
    if (event == RECORDER_HOLD)
        *at++ = LAB_TRACE_HELD;
    at = begin_operation(at, map, event == RECORDER_HOLD ? RECORDER_INSERT : event, length);
    if (length > sizeof(uint64_t))
        memcpy(at, key, length);
    else
        for (size_t i = 0; i < length; i++)
            at[i] = ((const unsigned char *)key)[i];
    commit(at + length);
}

/* A byte that this process has written. NULL if it cannot be mapped again. */
static unsigned char *written_at(uint64_t offset)
{
    if (offset >= self->chunk_offset)
        return (unsigned char *)self->chunk + (offset - self->chunk_offset);
    const uint64_t page = offset / SPOOL_PAGE;
    struct window *window = &self->windows[page % WINDOWS];
    if (window->offset != page * SPOOL_PAGE) {
        const int saved = errno;
        if (window->bytes)
            munmap(window->bytes, WINDOW_BYTES);
        window->offset = page * SPOOL_PAGE;
        window->bytes = shared_file_map_further(spool, window->offset, WINDOW_BYTES);
        if (!window->bytes)
            stop(errno);
        errno = saved;
    }
    return window->bytes ? window->bytes + offset % SPOOL_PAGE : NULL;
}

/* The count is written at its full width, so that it can grow. */
static void write_walk(struct map *map, bool is_new, uint64_t entries)
{
    if (is_new || !map->walk_offset) {
        write_event(LAB_TRACE_ITERATE, map, UINT32_MAX);
        const unsigned char *count = self->cursor.at - WALK_COUNT_BYTES;
        map->walk_offset = self->chunk_offset + (uint64_t)(count - (unsigned char *)self->chunk);
        map->walked = 0;
    }
    map->walked += entries;
    unsigned char *count = self->has_stopped ? NULL : written_at(map->walk_offset);
    for (uint32_t i = 0; count && i < WALK_COUNT_BYTES; i++)
        count[i] = (map->walked >> 7 * i & 0x7f) | (i + 1 < WALK_COUNT_BYTES ? 0x80 : 0);
}

static void forget(struct map *map)
{
    write_event(LAB_TRACE_DESTROY, map, 0);
    addresses_remove(&self->live, map, sizeof *map);
}

/* Another site's map at the same address has gone without being destroyed. */
__attribute__((noinline)) static struct map *create(struct recorder_site *site, const void *address,
                                                    struct map *gone)
{
    if (gone)
        forget(gone);
    if (!self->number || site->process != self->number)
        write_site(site);
    struct map *map = addresses_add(&self->live, address, sizeof *map);
    if (!map) {
        stop(ENOMEM);
        return NULL;
    }
    *map = (struct map){{address, site->type_id}, ++self->maps};
    write_event(LAB_TRACE_CREATE, map, site->number);
    return map;
}

/* False if the map has entries that the trace lacks. Those that it no longer has are cleared. */
static bool catch_up(struct map *map, size_t size)
{
    if (size >= map->known.least && size <= map->known.most)
        return true;
    if (map->known.most > 0)
        write_event(LAB_TRACE_CLEAR, map, 0);
    map->known.least = map->known.most = size;
    return size == 0;
}

static void limit_load(struct recorder_site *site, uint64_t thousandths)
{
    if (site->max_load == thousandths)
        return;
    site->max_load = thousandths;
    write_site(site);
}

static bool record_locked(struct recorder_site *site, const void *address, size_t size,
                          enum recorder_event event, const void *key, size_t amount)
{
    struct map *map = addresses_find(&self->live, address, sizeof *map);
    const bool only_walks = event == RECORDER_ADVANCE || !site;
    if (only_walks && map)
        write_walk(map, event == RECORDER_BEGIN, amount);
    if (only_walks || (!map && event == RECORDER_DESTROY))
        return true;
    if (!map || map->known.type_id != site->type_id)
        map = create(site, address, map);
    if (!map)
        return true;
    /* The keys of entries that are about to go are not asked for: they may have been freed. */
    if (event != RECORDER_HOLD && event != RECORDER_CLEAR && event != RECORDER_DESTROY) {
        if (!catch_up(map, size))
            return false;
        recorder_expect_size(&map->known, size, event);
    }
    if (event <= RECORDER_HOLD) {
        write_key(map, event, key, amount);
    } else if (event == RECORDER_RESERVE) {
        write_event(LAB_TRACE_RESERVE, map, amount);
    } else if (event == RECORDER_LIMIT_LOAD) {
        limit_load(site, amount);
    } else if (event == RECORDER_CLEAR) {
        write_event(LAB_TRACE_CLEAR, map, 0);
        map->known.least = map->known.most = 0;
    } else if (event == RECORDER_BEGIN) {
        write_walk(map, true, amount);
    } else if (event == RECORDER_DESTROY) {
        forget(map);
    }
    return true;
}

enum entry { ENTRY_REFUSED, ENTRY_ALONE, ENTRY_LOCKED };

static enum entry enter(void)
{
    if (!self) /* another library's constructor may run before ours */
        start();
    if (!self || is_inside || self->cursor.is_writing || self->has_stopped)
        return ENTRY_REFUSED;
    is_inside = true;
    if (__libc_single_threaded) {
        self->cursor.is_writing = true;
        self->cursor.latest = NULL; /* maps may move */
        return ENTRY_ALONE;
    }
    pthread_mutex_lock(&self->lock);
    return ENTRY_LOCKED;
}

static void leave(enum entry entry)
{
    if (entry == ENTRY_LOCKED)
        pthread_mutex_unlock(&self->lock);
    else
        self->cursor.is_writing = false;
    is_inside = false;
}

static int record(struct recorder_site *site, const void *address, size_t size,
                  enum recorder_event event, const void *key, size_t amount)
{
    const enum entry entry = enter();
    if (entry == ENTRY_REFUSED)
        return true;
    const int is_done = record_locked(site, address, size, event, key, amount);
    leave(entry);
    return is_done;
}

static int record_word(uint64_t type_id, const void *address, size_t size,
                       enum recorder_event event, uint64_t word)
{
    struct process *const process = self;
    if (!process || is_inside || !__libc_single_threaded || process->has_stopped)
        return false;
    struct map *map = addresses_find(&process->live, address, sizeof *map);
    if (!map || !recorder_is_usual(&process->cursor, &map->known, type_id, size))
        return false;
    process->cursor.is_writing = true;
    __atomic_signal_fence(__ATOMIC_SEQ_CST);
    recorder_expect_size(&map->known, size, event);
    const size_t length = recorder_word_length(word);
    unsigned char *at = begin_operation(process->cursor.at, map, event, length);
    memcpy(at, &word, sizeof word);
    commit(at + length);
    __atomic_signal_fence(__ATOMIC_SEQ_CST);
    process->cursor.is_writing = false;
    return true;
}

static struct recorder_cursor *cursor(void)
{
    static struct recorder_cursor without_room;
    start();
    return self ? &self->cursor : &without_room;
}

static void exchange(const void *one, const void *other)
{
    const enum entry entry = enter();
    if (entry == ENTRY_REFUSED)
        return;
    const void *const addresses[] = {one, other};
    struct map taken[2] = {0};
    for (size_t i = 0; i < 2; i++) {
        struct map *map = addresses_find(&self->live, addresses[i], sizeof *map);
        if (map) {
            taken[i] = *map;
            taken[i].known.address = addresses[1 - i];
            addresses_remove(&self->live, map, sizeof *map);
        }
    }
    for (size_t i = 0; i < 2; i++) /* there is room, since as many have just left */
        if (taken[i].known.address)
            *(struct map *)addresses_add(&self->live, taken[i].known.address, sizeof *taken) =
                taken[i];
    leave(entry);
}

static void remember(uint64_t name, const void *key, size_t length)
{
    if (spool && length <= LAB_TRACE_MAX_TEXT && !borrowed_remember(name, key, length))
        spool->problem = ENOMEM;
}

static void announce(void)
{
    if (spool)
        spool->has_headers = true;
}

void recorder_note_escape(void)
{
    if (spool)
        spool->has_escape = true;
}

EXPORTED const struct recorder lab_recorder = {record,   record_word,       cursor,
                                               exchange, remember,          borrowed_recall,
                                               announce, marks_are_sampled, marks_own};
