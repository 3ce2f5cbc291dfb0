/* Has the compiler say what a user's hash is, in a shared object that points to it. */
#include <unistd.h>

#include "jit/error.h"
#include "jit/foreign/user/call.h"
#include "jit/foreign/user/user.h"
#include "jit/ir/gccjit/gccjit.h"
#include "jit/support/child.h"
#include "jit/support/embed.h"

EMBED(probe_text, "jit/foreign/user/probe.inc");

/* The ways in which probe.inc can call a name that is not one plain function. */
static const char *const USUAL_CALLS[] = {"WORD", "BYTES", "BYTES_AND_SEED", "STRING"};

struct probe {
    struct user_call *call;
    const struct hash *hash;
    const char *path;
    char *source;
};

static bool compile_in_child(void *context, GError **error)
{
    const struct probe *probe = context;
    g_setenv("LC_ALL", "C", true);
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    user_add_compiler_options(words);
    g_autofree char *folder = g_path_get_dirname(probe->path);
    if (!user_supply_header(folder, words, error)) /* the file may hold a table too */
        return false;
    g_strv_builder_add_many(words, "-O1", "-g", "-ffunction-sections", "-Wl,--gc-sections",
                            isa_compiler_option(probe->call->form.isa), probe->source, NULL);
    user_add_libraries(words, probe->hash->options, probe->call->is_cxx);
    g_auto(GStrv) driver = g_strv_builder_end(words);
    g_autoptr(ir_module) empty = ir_module_new();
    const struct gccjit_options options = {.isa = probe->call->form.isa,
                                           .compiler = (const char *const[]){NULL},
                                           .driver = (const char *const *)driver};
    /* The compiler has printed what is wrong, and libgccjit knows only that something is. */
    return gccjit_compile(empty, &options, probe->path, NULL) || jit_fail(error, "%s", "");
}

/* The user's file, and then the part of probe.inc that `way` names. */
static bool compile(struct probe *probe, const char *way, GError **error)
{
    g_autoptr(GString) unit = g_string_new("#line 1 \"<lab>\"\n");
    g_string_append(unit, probe->call->prelude);
    user_append_include(unit, probe->hash->file, probe->hash->options, "hash");
    g_string_append_printf(
        unit, "#define LAB_PROBE_%s\n#define LAB_FUNCTION %s\n#define LAB_WORD __UINT%u_TYPE__\n%s",
        way, probe->hash->function, probe->call->form.key_type->size <= 4 ? 32 : 64, probe_text);
    g_autofree char *source = probe->source =
        g_strconcat(probe->path, probe->call->is_cxx ? ".cc" : ".c", NULL);
    const bool compiled =
        g_file_set_contents(source, unit->str, -1, error) &&
        child_run(&(struct child){compile_in_child, probe, USER_COMPILE_TIME_LIMIT}, error);
    unlink(source);
    return compiled;
}

static bool read_through(struct probe *probe, const char *way, const char *defined, GError **error)
{
    return compile(probe, way, error) &&
           signature_read(&probe->call->signature, probe->path, PROBE_SYMBOL, defined);
}

static bool read_other_callee(struct probe *probe, GError **error)
{
    struct user_call *call = probe->call;
    const char *function = probe->hash->function;
    if (call->is_cxx && read_through(probe, "OBJECT", "operator()", NULL)) {
        g_autofree char *object = g_strconcat(function, "()", NULL);
        call->callee = g_intern_string(object);
        return true;
    }
    const bool is_word =
        call->form.key_type != KEY_TEXT && call->form.key_type->size <= sizeof(uint64_t);
    for (size_t i = is_word ? 0 : 1; i < G_N_ELEMENTS(USUAL_CALLS); i++) {
        g_autoptr(GError) complaint = NULL;
        if (read_through(probe, USUAL_CALLS[i], "lab_called", &complaint))
            return true;
        if (complaint &&
            g_regex_match_simple("implicit declaration|(not|been) declared|not a member",
                                 complaint->message, G_REGEX_RAW, 0))
            return jit_fail(error, "%s declares no function named %s", probe->hash->file, function);
    }
    call->signature = (struct signature){.result = {C_INTEGER, 8, "unsigned long"}, .count = 1};
    call->signature.parameters[0].name = "arguments";
    g_autofree char *cause = g_strdup_printf(
        "lab cannot tell what %s takes, since it is not one plain function", function);
    return user_call_advise_wrapper(call, probe->hash, cause, error);
}

static bool read_function(struct probe *probe)
{
    return read_through(probe, "FUNCTION", probe->hash->function, NULL);
}

/* The compiler's words, less its account of how lab included the file. */
static bool complain(const GError *complaint, GError **error)
{
    g_autoptr(GRegex) trail =
        g_regex_new("(In file included|,\n +) from <lab>:\\d+:\n", G_REGEX_RAW, 0, NULL);
    g_autofree char *words = g_regex_replace(trail, complaint->message, -1, 0, "\n", 0, NULL);
    return jit_fail(error, "%s", g_strstrip(words));
}

/* Many a published hash leaves the usual headers to its user, and many a ".h" is C++. */
static bool find_dialect(struct probe *probe, GError **error)
{
    struct user_call *call = probe->call;
    g_autoptr(GError) complaint = NULL;
    if (compile(probe, "NOTHING", &complaint))
        return true;
    call->prelude = "#include <stddef.h>\n#include <stdint.h>\n#include <string.h>\n";
    if (compile(probe, "NOTHING", NULL))
        return true;
    if (call->is_cxx || !g_str_has_suffix(probe->hash->file, ".h"))
        return complain(complaint, error);
    g_autoptr(GError) lack = NULL;
    call->is_cxx = user_check_cxx(probe->hash->file, &lack);
    if (lack)
        g_prefix_error(&complaint, "if it is C++, %s. As C:\n", lack->message);
    return (call->is_cxx && compile(probe, "NOTHING", NULL)) || complain(complaint, error);
}

bool probe_build(struct user_call *call, const struct hash *hash, const char *path, GError **error)
{
    struct probe probe = {call, hash, path};
    call->callee = hash->function;
    call->prelude = "";
    call->is_cxx = user_file_is_cxx(hash->file) || strpbrk(hash->function, ":<");
    if (call->is_cxx && !user_check_cxx(hash->file, error))
        return false;
    return read_function(&probe) ||
           (find_dialect(&probe, error) &&
            ((*call->prelude && read_function(&probe)) || read_other_callee(&probe, error)));
}
