#include "lab/profile/process.h"

#include <fcntl.h>
#include <stdio.h>
#include <sys/uio.h>
#include <unistd.h>

size_t thread_read(pid_t thread, uint64_t address, void *bytes, size_t size)
{
    const struct iovec theirs = {(void *)address, size}; /* NOLINT(performance-no-int-to-ptr) */
    const ssize_t count = process_vm_readv(thread, &(struct iovec){bytes, size}, 1, &theirs, 1, 0);
    return (size_t)MAX(count, 0);
}

/* ---- Threads ---- */

struct proc_text {
    char text[4096]; /* empty if the thread is gone */
};

static void read_proc(struct proc_text *proc, pid_t thread, const char *name)
{
    char path[64];
    snprintf(path, sizeof path, "/proc/%d/task/%d/%s", thread, thread, name);
    const int file = open(path, O_RDONLY | O_CLOEXEC);
    const ssize_t count = file < 0 ? 0 : read(file, proc->text, sizeof proc->text - 1);
    proc->text[MAX(count, 0)] = '\0';
    if (file >= 0)
        close(file);
}

static uint64_t status_number(pid_t thread, const char *label, guint base)
{
    struct proc_text status;
    read_proc(&status, thread, "status");
    const char *found = strstr(status.text, label);
    return found ? g_ascii_strtoull(found + strlen(label), NULL, base) : 0;
}

pid_t thread_process(pid_t thread)
{
    return (pid_t)status_number(thread, "\nTgid:", 10);
}

bool thread_catches(pid_t thread, int signal_number)
{
    return status_number(thread, "\nSigCgt:", 16) >> (signal_number - 1) & 1;
}

uint64_t thread_cpu_ns(pid_t thread)
{
    struct proc_text times;
    read_proc(&times, thread, "schedstat");
    return g_ascii_strtoull(times.text, NULL, 10);
}

bool thread_is_running(pid_t thread, uint64_t *page_faults)
{
    enum { FIELDS_BEFORE_FAULTS = 6 }; /* after the state; see proc_pid_stat(5) */
    struct proc_text stat;
    read_proc(&stat, thread, "stat");
    char *at = strrchr(stat.text, ')');
    if (!at || !g_str_has_prefix(at, ") R"))
        return false;
    at += strlen(") R");
    for (int i = 0; i <= FIELDS_BEFORE_FAULTS; i++)
        *page_faults = g_ascii_strtoull(at, &at, 10);
    return true;
}

/* ---- Mappings ---- */

/* Reading them takes at most a hundredth of the time. */
enum { LEAST_LIFE_US = 10 * 1000, LIFE_PER_READING = 100 };

struct mapping {
    uint64_t start, end, offset;
    const struct module *module;
};

struct address_space {
    GHashTable *modules;
    GArray *mappings; /* of code alone */
    int64_t expires;
};

struct address_space *address_space_new(GHashTable *modules)
{
    const struct address_space space = {modules, g_array_new(false, false, sizeof(struct mapping))};
    return g_memdup2(&space, sizeof space);
}

void address_space_free(struct address_space *space)
{
    g_array_unref(space->mappings);
    g_free(space);
}

/* Moves past one field of a line, and the spaces after it. */
static char *after_field(char *at)
{
    at += strcspn(at, " ");
    return at + strspn(at, " ");
}

/* `file` is "DEVICE INODE PATH", so a program that is built again is another module. */
static const struct module *module_for(GHashTable *modules, char *file)
{
    struct module *module = g_hash_table_lookup(modules, file);
    if (!module) {
        const char *path = after_field(after_field(file));
        module = module_open(*path ? path : "[generated code]");
        g_hash_table_insert(modules, g_strdup(file), module);
    }
    return module;
}

/* The line is "START-END rwxp OFFSET DEVICE INODE PATH". */
static void add_mapping(struct address_space *space, char *line)
{
    char *rights = after_field(line), *offset = after_field(rights), *end;
    if (!*offset || rights[2] != 'x')
        return;
    struct mapping mapping = {g_ascii_strtoull(line, &end, 16)};
    mapping.end = g_ascii_strtoull(end + 1, NULL, 16);
    mapping.offset = g_ascii_strtoull(offset, NULL, 16);
    mapping.module = module_for(space->modules, after_field(offset));
    g_array_append_val(space->mappings, mapping);
}

void address_space_refresh(struct address_space *space, pid_t thread, uint64_t running)
{
    const int64_t now = g_get_monotonic_time();
    if (now < space->expires && address_space_find(space, running).module)
        return;
    g_autofree char *path = g_strdup_printf("/proc/%d/maps", thread), *text = NULL;
    if (!g_file_get_contents(path, &text, NULL, NULL))
        return;
    space->expires = now + MAX(LEAST_LIFE_US, LIFE_PER_READING * (g_get_monotonic_time() - now));
    g_array_set_size(space->mappings, 0);
    for (char *rest = text; rest;)
        add_mapping(space, strsep(&rest, "\n"));
}

struct code_address address_space_find(const struct address_space *space, uint64_t address)
{
    for (guint i = 0; i < space->mappings->len; i++) {
        const struct mapping *mapping = &g_array_index(space->mappings, struct mapping, i);
        if (address >= mapping->start && address < mapping->end)
            return (struct code_address){
                mapping->module,
                module_address_of(mapping->module, address - mapping->start + mapping->offset)};
    }
    return (struct code_address){0};
}
