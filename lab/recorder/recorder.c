/*
 * Writes a program's map operations to the spool. It keeps no file open and never
 * calls malloc, so the program's descriptors and heap are what they would have been.
 */
#include "lab/recorder/recorder.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <pthread.h>
#include <sys/mman.h>
#include <sys/param.h>

#include "lab/recorder/addresses.h"
#include "lab/recorder/spool.h"
#include "lab_trace.h"

/* Chunks double, so that a process that does little takes little room. */
enum { LARGEST_CHUNK = 1 << 20, MOST_BYTES_BESIDE_TEXT = 128, WALK_COUNT_BYTES = 5 };

_Static_assert((int)RECORDER_OPERATION == LAB_TRACE_OPERATION_, "recorder_repeat writes a trace");

struct map {
    struct recorder_map known;
    uint64_t number;
    /* The count of its latest iteration, which grows in place while its chunk is mapped. */
    uint64_t walk_chunk, walked;
    unsigned char *walk;
};

/* In memory that a fork zeroes: the child starts as a new process, with the lock free. */
static struct process {
    pthread_mutex_t lock;
    uint64_t number, sites, maps, chunks;
    bool has_stopped;
    struct spool_chunk *chunk;
    struct recorder_cursor cursor;
    uint64_t previous_map;
    struct addresses live; /* of struct map */
} * self;

static struct spool_header *spool;
/* A signal handler may call exit, which destroys maps, while its thread holds the lock. */
static __thread bool is_inside __attribute__((tls_model("initial-exec")));

/* It is kept from the start, since dladdr takes a lock that a fork may leave locked. */
const char *recorder_path(void)
{
    static Dl_info library;
    if (!library.dli_fname)
        dladdr(&library, &library);
    return library.dli_fname;
}

int recorder_open(const char *name)
{
    char path[PATH_MAX];
    const char *library = recorder_path();
    snprintf(path, sizeof path, "%.*s%s", (int)(basename(library) - library), library, name);
    return open(path, O_RDWR | O_CLOEXEC);
}

/*
 * Without its blocks, a full disk would end the program with SIGBUS. Writing gets them in large
 * pieces, at a quarter of the cost of posix_fallocate and a fault for each page.
 */
static bool write_zeros(int file, uint64_t from, uint64_t until)
{
    static char zeros[LARGEST_CHUNK];
    ssize_t written = 0;
    for (; from < until && written >= 0; from += (uint64_t)written)
        written = pwrite(file, zeros, MIN(until - from, sizeof zeros), (off_t)from);
    return written >= 0;
}

/* The header is there already, and a chunk is new. */
static void *map_spool(uint64_t offset, uint64_t size)
{
    const int file = recorder_open(SPOOL_FILE);
    if (file < 0)
        return NULL;
    void *memory = offset == 0 || write_zeros(file, offset, offset + size)
                       ? mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, file, (off_t)offset)
                       : MAP_FAILED;
    const int problem = errno;
    if (memory != MAP_FAILED)
        madvise(memory, size, MADV_POPULATE_WRITE);
    close(file);
    errno = problem;
    return memory == MAP_FAILED ? NULL : memory;
}

__attribute__((constructor)) static void start(void)
{
    const int saved = errno;
    if (!spool && !marks_are_sampled())
        spool = map_spool(0, SPOOL_PAGE);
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
    struct spool_chunk *chunk = map_spool(offset, size);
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
    self->chunks++;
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
                                    (site->has_direct_keys ? LAB_TRACE_DIRECT_KEYS_ : 0)};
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

/* The count is written at its full width, so that it can grow. */
static void write_walk(struct map *map, bool is_new, uint64_t entries)
{
    if (is_new || map->walk_chunk != self->chunks) {
        write_event(LAB_TRACE_ITERATE, map, UINT32_MAX);
        map->walk = self->cursor.at - WALK_COUNT_BYTES;
        map->walk_chunk = self->chunks;
        map->walked = 0;
    }
    map->walked += entries;
    for (uint32_t i = 0; i < WALK_COUNT_BYTES && !self->has_stopped; i++)
        map->walk[i] = (map->walked >> 7 * i & 0x7f) | (i + 1 < WALK_COUNT_BYTES ? 0x80 : 0);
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

static int record_locked(struct recorder_site *site, const void *address, size_t size,
                         enum recorder_event event, const void *key, size_t amount)
{
    struct map *map = addresses_find(&self->live, address, sizeof *map);
    if (event == RECORDER_ADVANCE && map)
        write_walk(map, false, amount);
    if (event == RECORDER_ADVANCE || (!map && size == 0 && event == RECORDER_DESTROY))
        return true;
    if (!map || map->known.type_id != site->type_id)
        map = create(site, address, map);
    if (!map)
        return true;
    if (event != RECORDER_HOLD && (size < map->known.least || size > map->known.most)) {
        if (map->known.most > 0)
            write_event(LAB_TRACE_CLEAR, map, 0);
        map->known.least = map->known.most = size;
        if (size > 0)
            return false;
    }
    if (event != RECORDER_HOLD)
        recorder_expect_size(&map->known, size, event);
    if (event <= RECORDER_HOLD) {
        write_key(map, event, key, amount);
    } else if (event == RECORDER_RESERVE) {
        write_event(LAB_TRACE_RESERVE, map, amount);
    } else if (event == RECORDER_CLEAR) {
        write_event(LAB_TRACE_CLEAR, map, 0);
        map->known.least = map->known.most = 0;
    } else if (event == RECORDER_BEGIN) {
        write_walk(map, true, amount);
    } else {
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

__attribute__((visibility("default"))) const struct recorder lab_recorder = {
    record, record_word, cursor, exchange, announce, marks_are_sampled, marks_own};
