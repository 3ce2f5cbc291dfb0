/* Checks a header against a model, under the system's compiler. */
#include "lab/export/export.h"

#include <inttypes.h>

#include <errno.h>
#include <unistd.h>

#include "jit/support/child.h"
#include "jit/support/embed.h"
#include "lab/console.h"
#include "lab/error.h"
#include "lab/export/model.h" /* declares nothing here, but rebuilds this file when it changes */

EMBED(export_model, "lab/export/model.h");

static bool write_into(const char *folder, const char *name, const char *text, GError **error)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    return g_file_set_contents_full(path, text, -1, G_FILE_SET_CONTENTS_NONE, 0600, error);
}

char *export_write_check(const struct export *exports, size_t count, uint64_t seed,
                         const char *folder, GError **error)
{
    g_autoptr(GString) source = g_string_new(NULL);
    g_autoptr(GString) calls = g_string_new(NULL);
    for (const struct export *export = exports; export < exports + count; export ++) {
        g_autoptr(GString) header = export_header(export);
        g_autofree char *name = g_strconcat(export->prefix, ".h", NULL);
        if (!write_into(folder, name, header->str, error))
            return NULL;
        g_string_append_printf(source,
                               "#include \"%s\"\n#define MODEL_MAP %s\n#define MODEL_HAS_TEXT %d\n"
                               "#define MODEL_BORROWS %d\n#include \"model.inc\"\n\n",
                               name, export->prefix, export->variant.key_type == KEY_TEXT,
                               export->borrows_keys);
        g_string_append_printf(calls, "    wrong += !%s_check(UINT64_C(%" PRIu64 "));\n",
                               export->prefix, seed);
    }
    g_string_append_printf(
        source, "int main(void)\n{\n    int wrong = 0;\n%s    return wrong;\n}\n", calls->str);
    if (!write_into(folder, "model.inc", export_model, error) ||
        !write_into(folder, "check.c", source->str, error))
        return NULL;
    return g_build_filename(folder, "check.c", NULL);
}

struct tool {
    const char *folder;
    char **argv;
};

static bool execute(void *context, GError **error)
{
    const struct tool *tool = context;
    g_setenv("TMPDIR", tool->folder, true);
    if (chdir(tool->folder) == 0)
        execvp(tool->argv[0], tool->argv);
    return lab_fail(error, "cannot run '%s': %s", tool->argv[0], g_strerror(errno));
}

const char *export_compiler(void)
{
    const char *chosen = g_getenv("CC");
    return chosen && *chosen ? chosen : "cc";
}

bool export_compile(const char *folder, const char *const *words, GError **error)
{
    g_auto(GStrv) compiler = NULL;
    g_autofree char *found = g_shell_parse_argv(export_compiler(), NULL, &compiler, NULL)
                                 ? g_find_program_in_path(compiler[0])
                                 : NULL;
    if (!found)
        return lab_fail(error, "the compiler '%s' was not found; install it, or name another in CC",
                        export_compiler());
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_add(builder, found);
    g_strv_builder_addv(builder, (const char **)compiler + 1);
    g_strv_builder_add(builder, "-O2");
    g_strv_builder_addv(builder, (const char **)words);
    g_auto(GStrv) argv = g_strv_builder_end(builder);
    struct tool tool = {folder, argv};
    if (child_run(&(struct child){.work = execute, .context = &tool}, error))
        return true;
    g_prefix_error(error, "the header does not compile with %s: ", export_compiler());
    return false;
}

bool export_check_model(const struct export *export, struct workspace *workspace, GError **error)
{
    const char *folder = workspace->scratch;
    progress_show(&workspace->progress, "checking the header against a model");
    g_autofree char *source = export_write_check(export, 1, workspace->seed, folder, error);
    if (!source)
        return false;
    for (enum isa isa = export->variant.isa; isa <= ISA_BASELINE; isa++) {
        const char *const words[] = {
            "-Wall", "-Wextra", "-Werror", "check.c", "-o", "check", export_isa_flag(isa), NULL};
        if (!export_compile(folder, words, error))
            return false;
        struct tool check = {folder, (char *[]){(char *)"./check", NULL}};
        if (!child_run(&(struct child){.work = execute, .context = &check}, error)) {
            g_prefix_error(error, "the header disagrees with the model: ");
            return false;
        }
    }
    progress_clear(&workspace->progress);
    console_say("the header compiles without warnings under %s, and agrees with the model",
                export_compiler());
    return true;
}

const char *export_isa_flag(enum isa isa)
{
    return isa == ISA_AVX2 ? EXPORT_AVX2_FLAG : NULL;
}
