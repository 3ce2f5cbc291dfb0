#include "jit/compile.h"

#include <sys/statvfs.h>
#include <unistd.h>

#include "jit/error.h"
#include "jit/ir/gccjit/gccjit.h"
#include "jit/own/sources.h"

enum { OWN_CODE_TIME_LIMIT = 120 };

static const char *const COMPILER_OPTIONS[] = {
    /* In libgccjit not even char may alias. */
    "-fno-strict-aliasing",
    /* A function's linkage alone decides how it is called: no cloning or merging. */
    "-fno-ipa-cp", "-fno-ipa-sra", "-fno-ipa-ra", "-fno-ipa-vrp", "-fno-ipa-bit-cp",
    "-fno-ipa-pure-const", "-fno-ipa-modref", "-fno-ipa-icf", "-fno-optimize-sibling-calls",
    "-fno-semantic-interposition",
    /* Unlike C's, libgccjit's always_inline is subject to these limits, and fails at them. */
    "--param=max-inline-insns-single=1000000", "--param=early-inlining-insns=1000000",
    "--param=large-function-insns=1000000", "--param=large-unit-insns=1000000",
    "--param=large-stack-frame=1000000",
    /* SIMD only where the source asks for it, never in one variant by luck. */
    "-fno-tree-vectorize",
    /* A function stays in one piece, which starts where the build's alignment says. */
    "-fno-reorder-blocks-and-partition", "-falign-functions=64",
#ifdef LAB_SANITIZE
    /* Checks as calls and traps, which compile in a fraction of the time. */
    "-fsanitize=address,undefined", "-fsanitize-undefined-trap-on-error",
    "--param=asan-instrumentation-with-call-threshold=0",
#endif
    NULL};

bool compile_check_tools(const char *folder, GError **error)
{
    static const char *const tools[] = {"as", "ld"};
    for (size_t i = 0; i < G_N_ELEMENTS(tools); i++) {
        g_autofree char *found = g_find_program_in_path(tools[i]);
        if (!found)
            return jit_fail(error,
                            "'%s' is not on PATH, and libgccjit needs the assembler and the linker "
                            "to generate code; install binutils",
                            tools[i]);
    }
    struct statvfs mount;
    if (statvfs(folder, &mount) == 0 && mount.f_flag & ST_NOEXEC)
        return jit_fail(error,
                        "the temporary folder %s is mounted noexec, so generated code cannot be "
                        "loaded from it; set TMPDIR to another folder",
                        folder);
    return true;
}

struct generator *build_generate(const struct build *build)
{
    struct generator *generator = generator_new(build->variant, build->kind);
    build->program.emit(generator, build->program.context);
    return generator;
}

/* What the module and a user's C are both compiled with. */
static GStrvBuilder *shared_options(const struct build *build)
{
    const uint32_t padding = build->alignment * ALIGNMENT_STEP;
    g_autofree char *entry = g_strdup_printf("-fpatchable-function-entry=%u,%u", padding, padding);
    GStrvBuilder *options = g_strv_builder_new();
    g_strv_builder_addv(options, (const char **)COMPILER_OPTIONS);
    g_strv_builder_add(options, entry);
    return options;
}

static bool compile_module(const struct build *build, const ir_module *ir,
                           GStrvBuilder *driver_options, GError **error)
{
    g_autoptr(GStrvBuilder) compiler_options = shared_options(build);
    g_strv_builder_add(compiler_options, "-fno-inline"); /* but for IR_INLINE */
    if (variant_has_own_code(build->variant))
        g_strv_builder_add(compiler_options, "-flto");
    g_auto(GStrv) compiler = g_strv_builder_end(compiler_options);
    g_auto(GStrv) driver = g_strv_builder_end(driver_options);
    const struct gccjit_options options = {
        .has_avx2 = build->variant->isa == ISA_AVX2,
        .compiler = (const char *const *)compiler,
        .driver = (const char *const *)driver,
    };
    return gccjit_compile(ir, &options, build->path, error);
}

static bool compile_with_own_code(const struct build *build, struct generator *generator,
                                  GError **error)
{
    g_autofree char *folder = g_strconcat(build->path, ".sources", NULL);
    g_autoptr(GStrvBuilder) driver = shared_options(build);
    g_strv_builder_add(driver,
                       build->variant->isa == ISA_AVX2 ? "-march=x86-64-v3" : "-march=x86-64");
    if (!own_sources_write(generator, folder, driver, error))
        return false;
    /* The compiler has printed what is wrong, and libgccjit knows only that something is. */
    return compile_module(build, generator->ir, driver, NULL) ||
           own_sources_advise(build->variant, error);
}

static bool compile_in_child(void *context, GError **error)
{
    const struct build *build = context;
    g_autofree char *folder = g_path_get_dirname(build->path);
    g_setenv("TMPDIR", folder, true); /* libgccjit's own files go where they will be cleaned up */
    g_autoptr(Generator) generator = build_generate(build);
    if (variant_has_own_code(build->variant))
        return compile_with_own_code(build, generator, error);
    g_autoptr(GStrvBuilder) no_options = g_strv_builder_new();
    return compile_module(build, generator->ir, no_options, error);
}

void compile_builds(struct build *const *builds, size_t count, const char *folder,
                    child_progress *progress, void *context)
{
    g_autofree struct child *children = g_new(struct child, count);
    for (size_t i = 0; i < count; i++) {
        g_autofree char *unique = g_uuid_string_random();
        builds[i]->path = g_strdup_printf("%s/%s.so", folder, unique);
        children[i] = (struct child){.work = compile_in_child, .context = builds[i]};
        if (variant_has_own_code(builds[i]->variant))
            children[i].time_limit = OWN_CODE_TIME_LIMIT;
    }
    children_run(children, count, g_get_num_processors(), progress, context);
    for (size_t i = 0; i < count; i++) {
        builds[i]->problem = children[i].message;
        builds[i]->cpu_ns = children[i].cpu_ns;
    }
}

void build_clear(struct build *build)
{
    if (build->path)
        unlink(build->path);
    g_clear_pointer(&build->path, g_free);
    g_clear_pointer(&build->problem, g_free);
}
