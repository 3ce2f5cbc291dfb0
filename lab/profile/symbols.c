#include "lab/profile/symbols.h"

#include <stdlib.h>

#include "lab/files/folder.h"
#include "lab/profile/cxx_name.h"
#include "lab/profile/debug_info.h"
#include "lab/profile/profile.h"

enum { LONGEST_LINE = 500 };

/* What has been looked up in one module. */
struct known_module {
    struct debug_info *info;
    GHashTable *frames; /* by address */
    char *path;
    bool is_systems;
};

struct known_file {
    char *path, *readable;
    enum origin origin;
};

struct known_name {
    char *full, *brief;
};

struct symbols {
    const struct project *project;
    GStringChunk *texts;
    GHashTable *modules, *files, *names;
    GHashTable *sources; /* the lines of each file, by its readable path */
};

static void known_module_free(void *item)
{
    struct known_module *module = item;
    g_hash_table_unref(module->frames);
    debug_info_free(module->info);
    g_free(module);
}

struct symbols *symbols_new(const struct project *project)
{
    const struct symbols symbols = {
        project,
        g_string_chunk_new(4096),
        g_hash_table_new_full(NULL, NULL, NULL, known_module_free),
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free),
        g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free),
        g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)g_ptr_array_unref),
    };
    return g_memdup2(&symbols, sizeof symbols);
}

void symbols_free(struct symbols *symbols)
{
    g_hash_table_unref(symbols->sources);
    g_hash_table_unref(symbols->names);
    g_hash_table_unref(symbols->files);
    g_hash_table_unref(symbols->modules);
    g_string_chunk_free(symbols->texts);
    g_free(symbols);
}

/* Takes over the text. */
static char *keep(struct symbols *symbols, char *text)
{
    g_autofree char *owned = text;
    return g_string_chunk_insert_const(symbols->texts, owned);
}

static char *users_path(struct symbols *symbols, const char *path)
{
    return keep(symbols,
                symbols->project ? project_moved_back(symbols->project, path) : g_strdup(path));
}

static bool matches(const char *pattern, const char *path)
{
    return g_regex_match_simple(pattern, path, G_REGEX_RAW, 0);
}

static struct known_module *module_of(struct symbols *symbols, const struct module *module)
{
    struct known_module *known = g_hash_table_lookup(symbols->modules, module);
    if (!known) {
        known = g_new0(struct known_module, 1);
        known->info = debug_info_open(module);
        known->frames = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free,
                                              (GDestroyNotify)g_array_unref);
        known->path = users_path(symbols, module->path);
        known->is_systems = matches("^\\[vdso|^(/usr)?/lib\\w*/.*\\.so[.\\d]*$", known->path);
        g_hash_table_insert(symbols->modules, (void *)module, known);
    }
    return known;
}

const char *symbols_module_path(struct symbols *symbols, const struct module *module)
{
    return module_of(symbols, module)->path;
}

static enum origin origin_of(const struct symbols *symbols, const char *path)
{
    if (matches("^/usr/(local/)?(include|lib)/|/include/c\\+\\+/", path))
        return ORIGIN_SYSTEM;
    return symbols->project && path_is_within(path, symbols->project->confinement.original)
               ? ORIGIN_PROJECT
               : ORIGIN_ELSEWHERE;
}

/* A reproducible build names its files from its top folder, which is most likely the current one.
 */
static const struct known_file *file_of(struct symbols *symbols, const struct debug_scope *scope)
{
    g_autofree char *named = g_path_is_absolute(scope->file) || !scope->folder ||
                                     g_str_has_prefix(scope->file, scope->folder)
                                 ? g_strdup(scope->file)
                                 : g_build_filename(scope->folder, scope->file, NULL);
    struct known_file *known = g_hash_table_lookup(symbols->files, named);
    if (known)
        return known;
    char *real = realpath(named, NULL);
    if (!real && !g_path_is_absolute(named))
        real = realpath(scope->file, NULL);
    known = g_new0(struct known_file, 1);
    known->readable = real ? keep(symbols, real) : NULL;
    g_autofree char *tidy = g_canonicalize_filename(named, "/");
    known->path = users_path(symbols, real ? known->readable : tidy + !g_path_is_absolute(named));
    known->origin = origin_of(symbols, known->path);
    g_hash_table_insert(symbols->files, g_steal_pointer(&named), known);
    return known;
}

static const struct known_name *name_of(struct symbols *symbols, const char *name)
{
    struct known_name *known = g_hash_table_lookup(symbols->names, name);
    if (!known) {
        known = g_new0(struct known_name, 1);
        known->full = keep(symbols, cxx_demangled(name));
        known->brief = keep(symbols, cxx_short_name(known->full));
        g_hash_table_insert(symbols->names, (void *)name, known);
    }
    return known;
}

static struct frame frame_of(struct symbols *symbols, const struct known_module *module,
                             const struct debug_scope *scope)
{
    struct frame frame = {.origin = ORIGIN_ELSEWHERE};
    if (scope->name) {
        const struct known_name *name = name_of(symbols, scope->name);
        frame.full_name = name->full;
        frame.place.function = name->brief;
        frame.linkage = scope->is_external ? TARGET_EXTERNAL : TARGET_STATIC;
    } else {
        g_autofree char *name = g_path_get_basename(module->path);
        frame.place.function = keep(symbols, g_strdup_printf(*name == '[' ? "%s" : "[%s]", name));
    }
    if (scope->file) {
        const struct known_file *file = file_of(symbols, scope);
        frame.place.file = file->path;
        frame.place.line = scope->line;
        frame.place.column = scope->column;
        frame.readable = file->readable;
        frame.origin = file->origin;
    }
    if (module->is_systems || (!scope->file && g_str_has_prefix(frame.place.function, "std::")))
        frame.origin = ORIGIN_SYSTEM;
    return frame;
}

const GArray *symbols_frames(struct symbols *symbols, struct code_address code)
{
    const struct known_module *module = module_of(symbols, code.module);
    GArray *frames = g_hash_table_lookup(module->frames, &code.address);
    if (frames)
        return frames;
    frames = g_array_new(false, false, sizeof(struct frame));
    g_autoptr(GArray) scopes = debug_info_scopes(module->info, code.address);
    for (guint i = 0; i < scopes->len; i++) {
        const struct frame frame =
            frame_of(symbols, module, &g_array_index(scopes, struct debug_scope, i));
        g_array_append_val(frames, frame);
    }
    g_hash_table_insert(module->frames, g_memdup2(&code.address, sizeof code.address), frames);
    return frames;
}

const struct frame *frames_nearest(const GArray *frames)
{
    const struct frame *all = &g_array_index(frames, struct frame, 0), *nearest = all;
    for (guint i = 1; i < frames->len; i++)
        if (all[i].origin < nearest->origin)
            nearest = &all[i];
    return nearest;
}

struct frame symbols_definition(struct symbols *symbols, struct code_address entry)
{
    const struct known_module *module = module_of(symbols, entry.module);
    const struct debug_scope scope = debug_info_definition(module->info, entry.address);
    return frame_of(symbols, module, &scope);
}

static GPtrArray *read_lines(const char *path)
{
    GPtrArray *lines = texts_new();
    g_autofree char *text = NULL;
    if (g_file_test(path, G_FILE_TEST_IS_REGULAR))
        g_file_get_contents(path, &text, NULL, NULL);
    for (char *rest = text; rest;)
        g_ptr_array_add(lines,
                        g_strchomp(g_strdup_printf("%.*s", LONGEST_LINE, strsep(&rest, "\n"))));
    return lines;
}

const char *symbols_line(struct symbols *symbols, const struct frame *frame)
{
    if (!frame->readable)
        return NULL;
    GPtrArray *lines = g_hash_table_lookup(symbols->sources, frame->readable);
    if (!lines)
        g_hash_table_insert(symbols->sources, (void *)frame->readable,
                            lines = read_lines(frame->readable));
    return frame->place.line - 1 < lines->len ? lines->pdata[frame->place.line - 1] : NULL;
}

struct source_place source_place_copy(const struct source_place *place)
{
    return (struct source_place){text_new("%s", place->function), g_strdup(place->file),
                                 place->line, place->column};
}

bool source_place_at(const struct project *project, const char *module, uint64_t offset,
                     struct source_place *place)
{
    struct module *opened = module_open(module);
    struct symbols *symbols = symbols_new(project);
    const struct code_address code = {opened, module_base(opened) + offset};
    *place = source_place_copy(&frames_nearest(symbols_frames(symbols, code))->place);
    symbols_free(symbols);
    module_free(opened);
    return place->line > 0;
}
