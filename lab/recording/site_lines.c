#include "lab/recording/site_lines.h"

#include "lab/profile/profile.h"
#include "lab/recorder/caller.h"
#include "workloads/include/lab_trace.h"

/* "GHashTable from app+0x1265" becomes "GHashTable from load (src/app.c:12)". */
static void add_name(GPtrArray *names, const struct project *project, const char *name,
                     const char *module)
{
    const char *offset = strrchr(name, '+'), *from = strstr(name, " from ");
    struct source_place place = {0};
    if (module && offset && from &&
        source_place_at(project, module, g_ascii_strtoull(offset, NULL, 16), &place)) {
        g_autofree char *file = file_name_from(project->folder, place.file),
                        *better = text_new("%.*s from %.200s (%.3000s:%u)", (int)(from - name),
                                           name, place.function, file, place.line);
        pairs_add(names, name, better);
    }
    source_place_clear(&place);
}

GPtrArray *site_lines_find(const struct user_program *program, const char *folder)
{
    GPtrArray *names = pairs_new();
    if (program->copy && !copy_take_turn(program->copy, NULL))
        return names; /* the trace is whole without them */
    g_autoptr(GDir) entries = g_dir_open(folder, 0, NULL);
    for (const char *entry; entries && (entry = g_dir_read_name(entries));) {
        g_autofree char *link = g_build_filename(folder, entry, NULL),
                        *module = g_file_read_link(link, NULL);
        if (g_str_has_prefix(entry, CALLER_PREFIX))
            add_name(names, program->project, entry + strlen(CALLER_PREFIX), module);
    }
    if (program->copy)
        copy_end_turn(program->copy, NULL);
    return names;
}

/* As a site's record has it. */
static GString *encoded(const char *name)
{
    unsigned char length[LAB_TRACE_HEAD_];
    const unsigned char *end = lab_trace_encode_number_(length, strlen(name));
    GString *bytes = g_string_new_len((const char *)length, end - length);
    return g_string_append(bytes, name);
}

void site_lines_apply(const GPtrArray *names, GString *records)
{
    EACH (const struct pair, name, names) {
        g_autoptr(GString) old = encoded(name->name), new = encoded(name->value);
        for (const char *found; (found = memmem(records->str, records->len, old->str, old->len));) {
            const gssize at = found - records->str;
            g_string_insert_len(g_string_erase(records, at, (gssize)old->len), at, new->str,
                                (gssize) new->len);
        }
    }
}
