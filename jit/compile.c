#include "jit/compile.h"

#include <sys/statvfs.h>
#include <unistd.h>

#include "jit/error.h"
#include "jit/ir/gccjit/gccjit.h"

static const char *const COMPILER_OPTIONS[] = {
    /* In libgccjit not even char may alias. */
    "-fno-strict-aliasing",
    /* A function's linkage alone decides how it is called: no inlining, cloning or merging. */
    "-fno-inline", "-fno-ipa-cp", "-fno-ipa-sra", "-fno-ipa-ra", "-fno-ipa-vrp", "-fno-ipa-bit-cp",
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

static bool compile_in_child(void *context, GError **error)
{
    const struct build *build = context;
    g_autofree char *folder = g_path_get_dirname(build->path);
    g_setenv("TMPDIR", folder, true); /* libgccjit's own files go where they will be cleaned up */

    const uint32_t padding = build->alignment * ALIGNMENT_STEP;
    g_autofree char *entry = g_strdup_printf("-fpatchable-function-entry=%u,%u", padding, padding);
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_addv(builder, (const char **)COMPILER_OPTIONS);
    g_strv_builder_add(builder, entry);
    g_auto(GStrv) compiler = g_strv_builder_end(builder);

    const struct gccjit_options options = {
        .has_avx2 = build->variant->isa == ISA_AVX2,
        .compiler = (const char *const *)compiler,
        .driver = (const char *const[]){NULL},
    };
    g_autoptr(Generator) generator = build_generate(build);
    return gccjit_compile(generator->ir, &options, build->path, error);
}

void compile_builds(struct build *const *builds, size_t count, const char *folder,
                    child_progress *progress, void *context)
{
    g_autofree struct child *children = g_new(struct child, count);
    for (size_t i = 0; i < count; i++) {
        g_autofree char *unique = g_uuid_string_random();
        builds[i]->path = g_strdup_printf("%s/%s.so", folder, unique);
        children[i] = (struct child){.work = compile_in_child, .context = builds[i]};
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
