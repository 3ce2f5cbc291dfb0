/* One row for each result, as RFC 4180 has it. Columns are named by their paths in the JSON. */
#include <inttypes.h>

#include "reports/formats/format.h"
#include "reports/hotspot_words.h"
#include "reports/rows.h"
#include "reports/writing/terminal.h"

/* A run that only has a profile has a row for each hotspot instead. */
#define PROFILE_COLUMNS "kind,function,file,line,share,share_low,share_high,seen"

/* A spreadsheet runs a cell that starts like a formula, even in quotes, unless ' comes first. */
static void write_text(GString *out, const char *text)
{
    g_autofree char *safe = g_strdelimit(terminal_safe(text ? text : ""), "\n", ' ');
    g_autoptr(GString) cell = g_string_new(safe);
    const char first = safe[strspn(safe, " ")];
    if (first && strchr("=+-@", first))
        g_string_prepend_c(cell, '\'');
    g_string_replace(cell, "\"", "\"\"", 0);
    g_string_append_printf(out, strpbrk(safe, ",;\"") ? "\"%s\"," : "%s,", cell->str);
}

static void end_row(GString *out)
{
    g_string_append(g_string_truncate(out, out->len - 1), "\r\n");
}

/* The names of all the axes, in the order that they first appear. */
static GPtrArray *axes_of(const GArray *rows)
{
    enum { MOST_AXES = 64 };
    GPtrArray *names = g_ptr_array_new();
    for (guint i = 0; i < rows->len; i++) {
        const GPtrArray *axes = row_at(rows, i)->result->axes;
        for (guint j = 0; j < axes->len && names->len < MOST_AXES; j++) {
            char *name = ((const struct pair *)axes->pdata[j])->name;
            if (!g_ptr_array_find_with_equal_func(names, name, g_str_equal, NULL))
                g_ptr_array_add(names, name);
        }
    }
    return names;
}

static void write_heading(GString *out, const char *group, const char *name)
{
    g_autofree char *path = group ? g_strjoin(".", group, name, NULL) : g_strdup(name);
    write_text(out, path);
}

static void write_row(GString *out, const struct row *row, const GPtrArray *axes)
{
    const struct result *result = row->result;
    const char *const texts[] = {
        row->experiment->study,
        row->trial->name,
        row->trial->workload,
        row->trial->title,
        result->variant,
        status_names[result->status],
        verdict_names[result->verdict],
        result->texts[TEXT_DIGEST],
        result->texts[TEXT_PROBLEM],
        row->trial->unit,
    };
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++)
        write_text(out, texts[i]);
    g_string_append_printf(out, "%" PRIu64 ",", row->trial->work);
    for (enum figure i = 0; i < FIGURE_COUNT; i++) {
        if (result_has(result, i))
            g_string_append_printf(out, figure_fields[i].is_whole ? "%.0f" : "%.10g",
                                   result->figures[i]);
        g_string_append_c(out, ',');
    }
    for (enum text i = TEXT_PICK_PLACE; i <= TEXT_PICK_EXPORT; i++)
        write_text(out, result->texts[i]);
    for (guint i = 0; i < axes->len; i++)
        write_text(out, pairs_value(result->axes, axes->pdata[i]));
    end_row(out);
}

static void write_profile(GString *out, const struct profile *profile)
{
    g_string_append(out, PROFILE_COLUMNS "\r\n");
    EACH (const struct hotspot, hotspot, profile->hotspots) {
        g_autofree char *file = file_name_from(profile->folder, hotspot->place.file);
        g_auto(HotspotWords) words = hotspot_words(profile, hotspot);
        write_text(out, hotspot_kind_names[hotspot->kind]);
        write_text(out, hotspot->place.function);
        write_text(out, file);
        write_text(out, file ? words_printf("%u", hotspot->place.line).text : NULL);
        g_string_append_printf(out, "%.10g,%.10g,%.10g,", hotspot->share.estimate,
                               hotspot->share.low, hotspot->share.high);
        write_text(out, words.seen);
        end_row(out);
    }
}

static void write_csv(GString *out, const struct run *run, struct style style G_GNUC_UNUSED)
{
    g_autoptr(GArray) rows = run_rows(run);
    if (run->profile && rows->len == 0) {
        write_profile(out, run->profile);
        return;
    }
    g_autoptr(GPtrArray) axes = axes_of(rows);
    g_string_append(out,
                    "study,trial,workload,title,variant,status,verdict,digest,problem,unit,work,");
    for (enum figure i = 0; i < FIGURE_COUNT; i++)
        write_heading(out, figure_fields[i].group, figure_fields[i].name);
    for (enum text i = TEXT_PICK_PLACE; i <= TEXT_PICK_EXPORT; i++)
        write_heading(out, text_fields[i].group, text_fields[i].name);
    for (guint i = 0; i < axes->len; i++)
        write_heading(out, "axes", axes->pdata[i]);
    end_row(out);
    for (guint i = 0; i < rows->len; i++)
        write_row(out, row_at(rows, i), axes);
}

const struct format csv_format = {
    .name = "csv",
    .summary = "one row for each result, for spreadsheets",
    .file = "report.csv",
    .signature = "(study,trial,workload,title,variant,status,verdict,digest,|" PROFILE_COLUMNS ")",
    .write = write_csv,
};
