/*
 * Compiles a module together with foreign code. A user's files are units of their own, which
 * link-time optimisation inlines into the module.
 */
#include <stdio.h>
#include <unistd.h>

#include "jit/error.h"
#include "jit/foreign/foreign.h"
#include "jit/foreign/user/user.h"
#include "jit/ir/gccjit/gccjit.h"
#include "jit/support/tool.h"
#include "jit/target/target.h"

/* For a library's table. A user's code gets compile_options, on equal terms with lab's own. */
static const char *const AS_IN_A_PROGRAM[] = {
    /* A release build, whose calls go straight to their functions. */
    "-O2", "-DNDEBUG", "-fPIC", "-fvisibility=hidden", "-fno-semantic-interposition",
    /* What lab's own tables get, and the workloads are written for. */
    "-fno-strict-aliasing", "-fno-tree-vectorize", "-fno-reorder-blocks-and-partition",
    "-falign-functions=64",
#ifdef LAB_SANITIZE
    "-O1", "-fsanitize=address", "--param=asan-instrumentation-with-call-threshold=0",
#endif
    /* Each alignment is linked apart. */
    "-S",
    /* The module is C, which converts a void pointer by itself. */
    "-fpermissive", "-w", "-fmax-errors=3", "-fdiagnostics-plain-output", NULL};

/* NULL unless the module uses it. The kernels that only hash have no map. */
static const struct foreign_table *table_in(const struct generator *generator)
{
    return generator->maps->len > 0 ? foreign_table_of(generator->variant->table) : NULL;
}

static bool has_user_code(const struct generator *generator)
{
    const struct foreign_table *table = table_in(generator);
    const bool calls_hash = !table || !table->table.has_own_hash;
    return (table && table->table.file) || (calls_hash && generator->variant->hash->file);
}

bool foreign_is_used(const struct generator *generator)
{
    return table_in(generator) || has_user_code(generator);
}

/* The system's compiler takes the printed module, and `options` say what it makes of it. */
static bool compile_printed(const struct generator *generator, const char *folder, char **options,
                            const char *output, GError **error)
{
    const struct foreign_table *table = table_in(generator);
    g_autofree char *unit = foreign_unit(generator);
    g_autofree char *source =
        g_build_filename(folder, table->is_cxx ? "module.cc" : "module.c", NULL);
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    g_strv_builder_add_many(words, table->is_cxx ? "g++" : "gcc",
                            isa_compiler_option(generator->variant->isa), source, "-o", output,
                            NULL);
    g_strv_builder_addv(words, (const char **)options);
    if (table->add_flags)
        table->add_flags(&table->table, words);
    const bool compiled =
        g_file_set_contents(source, unit, -1, error) && tool_run(words, (struct tool){0}, error);
    unlink(source);
    return compiled;
}

/* Around a user's hash, lab's own table still goes through libgccjit: only the hash differs. */
static bool compile_generated(const struct generator *generator, char **options, const char *output,
                              GError **error)
{
    const struct variant *variant = generator->variant;
    g_autoptr(GStrvBuilder) for_module = g_strv_builder_new();
    g_strv_builder_addv(for_module, (const char **)compile_options);
    g_strv_builder_add_many(for_module, ONLY_FORCED_INLINING, "-flto",
                            user_sources_are_cxx(variant) ? "-fexceptions" : NULL, NULL);
    g_auto(GStrv) compiler = g_strv_builder_end(for_module);
    const struct gccjit_options settings = {.isa = variant->isa,
                                            .compiler = (const char *const *)compiler,
                                            .driver = (const char *const *)options};
    /* The compiler has printed what is wrong, and libgccjit knows only that something is. */
    return gccjit_compile(generator->ir, &settings, output, NULL) || jit_fail(error, "%s", "");
}

/* After link-time optimisation, the assembly is one of the linker's own files. */
static bool keep_assembly(const char *folder, const char *path, GError **error)
{
    g_autoptr(GDir) files = g_dir_open(folder, 0, NULL);
    for (const char *name; files && (name = g_dir_read_name(files));) {
        g_autofree char *found = g_build_filename(folder, name, NULL);
        if (g_pattern_match_simple("*lto*.s", name) && rename(found, path) == 0)
            return true;
    }
    return jit_fail(error, "the compiler left no assembly after linking; use GCC 11 or later");
}

static bool link_with_user_code(const struct generator *generator, const char *folder,
                                const char *library, GError **error)
{
    const struct variant *variant = generator->variant;
    const bool has_table = table_in(generator);
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    g_strv_builder_addv(words, (const char **)compile_options);
    g_strv_builder_add_many(words, isa_compiler_option(variant->isa), "-O2", "-shared", "-flto",
                            "-flto-partition=none", "-fuse-linker-plugin", "-save-temps",
                            "-dumpdir", folder, NULL);
    if (user_sources_are_cxx(variant)) /* or what may throw could not be inlined into C */
        g_strv_builder_add(words, "-fexceptions");
    if (!user_sources_write(variant, has_table, folder, words, error))
        return false;
    g_auto(GStrv) options = g_strv_builder_end(words);
    return (has_table ? compile_printed(generator, folder, options, library, error)
                      : compile_generated(generator, options, library, error)) ||
           user_sources_advise(variant, error);
}

bool foreign_compile(const struct build *build, const struct generator *generator,
                     const char *assembly, GError **error)
{
    g_autofree char *folder = g_strconcat(build->path, ".sources/", NULL);
    g_mkdir_with_parents(folder, 0700); /* a failure shows when the first file is written */
    if (has_user_code(generator))
        return link_with_user_code(generator, folder, build->path, error) &&
               keep_assembly(folder, assembly, error);
    const bool compiled =
        compile_printed(generator, folder, (char **)AS_IN_A_PROGRAM, assembly, error);
    rmdir(folder);
    return compiled;
}

void foreign_add_libraries(const struct variant *variant, GStrvBuilder *driver)
{
    const struct foreign_table *table = foreign_table_of(variant->table);
    user_sources_add_libraries(variant, driver);
    if (table && table->add_flags)
        table->add_flags(variant->table, driver);
    if (table && table->is_cxx)
        g_strv_builder_add(driver, "-lstdc++");
}
