/* Has the compiler say what a user's hash is, in a shared object that points to it. */
#include <unistd.h>

#include "jit/error.h"
#include "jit/foreign/user/call.h"
#include "jit/foreign/user/user.h"
#include "jit/ir/gccjit/gccjit.h"
#include "jit/support/child.h"

#define POINT_TO(target)                                                                           \
    "__attribute__((visibility(\"default\"))) __typeof__(&" target ") " PROBE_SYMBOL " = &" target \
    ";\n"

/* A function object is read through a plain function with the parameters of its operator. */
static const char OF_FUNCTION_OBJECT[] =
    "template <class R, class... A> R lab_called(A... a) { return $()(a...); }\n"
    "template <class R, class C, class... A> auto lab_of(R (C::*)(A...) const)"
    " { return lab_called<R, A...>; }\n"
    "template <class R, class C, class... A> auto lab_of(R (C::*)(A...))"
    " { return lab_called<R, A...>; }\n"
    "using lab_type = decltype(lab_of(&$::operator()));\n"
    "__attribute__((visibility(\"default\"))) lab_type " PROBE_SYMBOL
    " = lab_of(&$::operator());\n";

/* A macro or an overloaded name has no one type, so these calls of it are tried in turn. */
static const struct usual_call {
    const char *parameters, *arguments;
} USUAL_CALLS[] = {
    {"lab_word lab_key", "lab_key"},
    {"const char *lab_data, unsigned long lab_length", "lab_data, lab_length"},
    {"const char *lab_data, unsigned long lab_length, unsigned lab_seed",
     "lab_data, lab_length, lab_seed"},
    {"const char *lab_data", "lab_data"},
};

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
    g_strv_builder_add_many(words, "-O1", "-g", "-ffunction-sections", "-Wl,--gc-sections",
                            isa_compiler_option(probe->call->isa), probe->source, NULL);
    user_add_libraries(words, probe->hash->options, probe->call->is_cxx);
    g_auto(GStrv) driver = g_strv_builder_end(words);
    g_autoptr(ir_module) empty = ir_module_new();
    const struct gccjit_options options = {.isa = probe->call->isa,
                                           .compiler = (const char *const[]){NULL},
                                           .driver = (const char *const *)driver};
    /* The compiler has printed what is wrong, and libgccjit knows only that something is. */
    return gccjit_compile(empty, &options, probe->path, NULL) || jit_fail(error, "%s", "");
}

/* The user's file and then `text`, in which '$' is the function's name. */
static bool compile(struct probe *probe, const char *text, GError **error)
{
    g_autoptr(GString) unit = g_string_new("#line 1 \"<lab>\"\n"), ending = g_string_new(text);
    g_string_append(unit, probe->call->prelude);
    user_append_include(unit, probe->hash->file, probe->hash->options, "hash");
    g_string_replace(ending, "$", probe->hash->function, 0);
    g_string_append(unit, ending->str);
    g_autofree char *source = probe->source =
        g_strconcat(probe->path, probe->call->is_cxx ? ".cc" : ".c", NULL);
    const bool compiled =
        g_file_set_contents(source, unit->str, -1, error) &&
        child_run(&(struct child){compile_in_child, probe, USER_COMPILE_TIME_LIMIT}, error);
    unlink(source);
    return compiled;
}

static bool read_through(struct probe *probe, const char *text, const char *defined, GError **error)
{
    return compile(probe, text, error) &&
           signature_read(&probe->call->signature, probe->path, PROBE_SYMBOL, defined);
}

static bool read_usual_call(struct probe *probe, const struct usual_call *usual, GError **error)
{
    const uint32_t key_size = probe->call->key_type->size;
    g_autofree char *text = g_strdup_printf(
        "typedef __UINT%u_TYPE__ lab_word;\n"
        "extern lab_word lab_key; extern const char *lab_data;\n"
        "extern unsigned long lab_length; extern unsigned lab_seed;\n"
        "#pragma GCC diagnostic %s \"-Wconversion\"\n"
        "#pragma GCC diagnostic ignored \"-Wsign-conversion\"\n"
        "static __typeof__($(%s)) lab_called(%s) { return $(%s); }\n" POINT_TO("lab_called"),
        key_size <= 4 ? 32 : 64, usual == USUAL_CALLS ? "error" : "ignored", usual->arguments,
        usual->parameters, usual->arguments);
    return read_through(probe, text, "lab_called", error);
}

static bool read_other_callee(struct probe *probe, GError **error)
{
    struct user_call *call = probe->call;
    const char *function = probe->hash->function;
    if (call->is_cxx && read_through(probe, OF_FUNCTION_OBJECT, "operator()", NULL)) {
        g_autofree char *object = g_strconcat(function, "()", NULL);
        call->callee = g_intern_string(object);
        return true;
    }
    const bool is_word = call->key_type != KEY_TEXT && call->key_type->size <= sizeof(uint64_t);
    for (size_t i = is_word ? 0 : 1; i < G_N_ELEMENTS(USUAL_CALLS); i++) {
        g_autoptr(GError) complaint = NULL;
        if (read_usual_call(probe, &USUAL_CALLS[i], &complaint))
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
    return read_through(probe, POINT_TO("$"), probe->hash->function, NULL);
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
    if (compile(probe, "", &complaint))
        return true;
    call->prelude = "#include <stddef.h>\n#include <stdint.h>\n#include <string.h>\n";
    if (compile(probe, "", NULL))
        return true;
    if (call->is_cxx || !g_str_has_suffix(probe->hash->file, ".h"))
        return complain(complaint, error);
    g_autoptr(GError) lack = NULL;
    call->is_cxx = user_check_cxx(probe->hash->file, &lack);
    if (lack)
        g_prefix_error(&complaint, "if it is C++, %s. As C:\n", lack->message);
    return (call->is_cxx && compile(probe, "", NULL)) || complain(complaint, error);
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
