#include <sys/ioctl.h>
#include <unistd.h>

#include "jit/ir/c/c.h"
#include "jit/machine_code/listing.h"
#include "lab/command.h"
#include "lab/console.h"
#include "lab/options/inputs.h"
#include "lab/options/matrix.h"
#include "lab/options/trace.h"
#include "reports/writing/side_by_side.h"

enum view { VIEW_C, VIEW_ASM };
static const struct choice views[] = {
    [VIEW_C] = {"c", "the source"},
    [VIEW_ASM] = {"asm", "the machine code that is timed"},
    {NULL, NULL},
};
static CATALOGUE_OF_ROWS(view_at, views)

static const struct flag_group flags = {
    "Listing",
    (const struct flag[]){
        {"show", "VIEW", "what to show", view_at},
        {"on", "NAME", "the workload (default: the smallest that the other flags bear on)",
         workload_at},
        {"width", "N", "of two listings side by side (default: the terminal's, or any)", NULL},
        {0},
    },
};

struct inspection {
    struct session *session;
    size_t view;
    uint64_t width;
    struct job *job;
    GArray *variants; /* struct named_variant */
};

static size_t default_workload(const struct arguments *arguments)
{
    static const char *const rows[][2] = {
        {"trace", "replay"},    {"engine", "life"},   {"pattern", "life"},  {"rule", "life"},
        {"stages", "pipeline"}, {"table", "table"},   {"index", "table"},   {"load", "table"},
        {"reserve", "table"},   {"eq-call", "table"}, {"ops-call", "table"}};
    const char *name = "hash";
    for (size_t i = G_N_ELEMENTS(rows); i-- > 0;)
        if (arguments_has(arguments, rows[i][0]))
            name = rows[i][1];
    size_t index = 0;
    catalogue_find(workload_at, "on", name, &index, NULL);
    return index;
}

static struct job *job_from_flags(const struct session *session, GError **error)
{
    size_t index = default_workload(session->arguments);
    g_auto(LoadedInputs) loaded = {0};
    if (!arguments_choice(session->arguments, "on", workload_at, &index, error) ||
        !inputs_load(&loaded, session->arguments, session->seed, workloads[index]->needs, error))
        return NULL;
    return job_new(workloads[index], &loaded.inputs, error);
}

static const struct named_variant *variant_at(const struct inspection *inspection, guint index)
{
    return &g_array_index(inspection->variants, struct named_variant, index);
}

static char *assembly_of(const struct inspection *inspection, struct build *build, GError **error)
{
    compile_builds(&build, 1, inspection->session->scratch, NULL, NULL);
    g_autoptr(Disassembly) code = NULL;
    if (build->problem)
        g_set_error(error, LAB_ERROR, EXIT_ERROR, "it did not compile: %s", build->problem);
    else
        code = disassemble(build, error);
    build_clear(build);
    return code ? listing_assembly(build, code) : NULL;
}

static char *listing_of(const struct inspection *inspection, guint index, enum extent extent,
                        GError **error)
{
    const struct named_variant *named = variant_at(inspection, index);
    struct build build = {.variant = &named->variant, .program = job_program(inspection->job)};
    if (inspection->view == VIEW_C)
        return listing_c(&build, extent);
    char *listing = assembly_of(inspection, &build, error);
    if (!listing)
        g_prefix_error(error, "%s: ", named->name);
    return listing;
}

static char *heading_of(const struct inspection *inspection, guint index)
{
    return g_strconcat(variant_at(inspection, index)->name, ", ", inspection->job->workload->where,
                       NULL);
}

static bool show_one(const struct inspection *inspection, guint index, GString *out, GError **error)
{
    g_autofree char *listing = listing_of(inspection, index, EXTENT_WHOLE, error);
    if (!listing)
        return false;
    g_autofree char *heading = heading_of(inspection, index);
    g_autoptr(GString) text = g_string_new(index > 0 ? "\n" : "");
    if (inspection->view == VIEW_C) {
        g_autofree char *comment = g_strconcat(
            heading, ".\n" RUN_SYMBOL " is what is timed. Compile with -fno-strict-aliasing.",
            NULL);
        c_comment(text, 0, comment);
    } else {
        g_string_append_printf(text, "; %s\n;\n", heading);
    }
    g_autofree char *safe = terminal_safe(g_string_append(text, listing)->str);
    g_string_append(out, safe);
    return true;
}

static bool show_two(const struct inspection *inspection, GString *out, GError **error)
{
    g_autofree char *left = listing_of(inspection, 0, EXTENT_TIMED_PATH, error);
    g_autofree char *right = left ? listing_of(inspection, 1, EXTENT_TIMED_PATH, error) : NULL;
    if (!right)
        return false;
    g_autofree char *left_heading = heading_of(inspection, 0);
    g_autofree char *right_heading = heading_of(inspection, 1);
    side_by_side((struct terminal){out, console_has_colour()}, (struct column){left_heading, left},
                 (struct column){right_heading, right}, (uint32_t)inspection->width);
    return true;
}

static bool show(const struct inspection *inspection, GError **error)
{
    const guint count = inspection->variants->len;
    for (guint i = 0; i < (count == 2 ? 1 : count); i++) {
        g_autoptr(GString) out = g_string_new(NULL);
        if (!(count == 2 ? show_two(inspection, out, error)
                         : show_one(inspection, i, out, error)) ||
            !console_write(out, error))
            return false;
    }
    return true;
}

/* 0 unless standard output is a terminal. */
static uint64_t terminal_columns(void)
{
    struct winsize size;
    return ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) == 0 ? size.ws_col : 0;
}

static bool run(struct session *session, GError **error)
{
    const struct arguments *arguments = session->arguments;
    struct inspection inspection = {.session = session, .width = terminal_columns()};
    if (!arguments_choice(arguments, "show", view_at, &inspection.view, error) ||
        !arguments_number(arguments, "width", 60, 1000, &inspection.width, error))
        return false;
    g_autoptr(GPtrArray) notes = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GArray) variants = inspection.variants = matrix_new(arguments, "jit", notes, error);
    g_autoptr(Job) job = inspection.job = variants ? job_from_flags(session, error) : NULL;
    if (!job || (inspection.view == VIEW_ASM && !compile_check_tools(session->scratch, error)))
        return false;
    for (guint i = 0; i < notes->len; i++)
        console_say("%s", (const char *)notes->pdata[i]);
    return show(&inspection, error);
}

const struct command inspect_command = {
    .name = "inspect",
    .summary = "show a variant's generated code, as C or as machine code",
    .topic = TOPIC_EXPLAIN,
    .description = "Shows the code that a variant runs. Two variants appear side by side, and more "
                   "one after another. Here --spec defaults to jit alone.",
    .examples = (const char *const[]){"lab inspect --show=asm --rem=div,reciprocal",
                                      "lab inspect --on=table --spec=generic,jit",
                                      "lab inspect --on=life --rule=B36/S23 > life.c", NULL},
    .groups = (const struct flag_group *const[]){&flags, &axis_flags, &key_flags, &pattern_flags,
                                                 &trace_flags, &seed_flags, NULL},
    .generates_code = true,
    .run = run,
};
