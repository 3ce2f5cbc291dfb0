#include "lab/export/export.h"
#include "lab/console.h"
#include "lab/session/command.h"

static const struct flag_group flags = {
    "Header",
    .flags =
        (const struct flag[]){
            {"prefix", "NAME", "of the struct and of every function (default map)", NULL},
            {"value-type", "TYPE", "a C type of --value-size bytes, declared before the #include",
             NULL},
            {"verify", NULL,
             "first compile it with $CC or cc, check it against a model, and time it against the "
             "JIT's "
             "build in the table kernel; the findings go to standard error",
             NULL},
            ROUNDS_FLAG,
            MAX_TIME_FLAG,
            {"max-probes", "N", "the probe budget of --verify", NULL},
            {0},
        },
};

static bool check_text_keys(const struct arguments *arguments, const struct variant *variant,
                            GError **error)
{
    return variant->key_type == KEY_TEXT || !arguments_has(arguments, "text-keys") ||
           usage_fail(error, "--text-keys is for text alone; add --key-type=text");
}

static bool read_export(const struct session *session, struct export *export, GError **error)
{
    *export = (struct export){
        .prefix = arguments_text(session->arguments, "prefix", EXPORT_DEFAULT_PREFIX),
        .value_type = arguments_text(session->arguments, "value-type", NULL)};
    return matrix_only_variant(
               &session->options.request.matrix,
               "a header holds one; give one value for each, or let 'lab pick' choose",
               &export->variant, error) &&
           check_text_keys(session->arguments, &export->variant, error) &&
           export_check(export, session->workspace.scratch, error);
}

static bool run(struct session *session, GError **error)
{
    struct export export;
    if (!read_export(session, &export, error) ||
        (arguments_has(session->arguments, "verify") &&
         !export_verify(&export, &session->options.request, &session->workspace, error)))
        return false;
    g_autoptr(GString) header = export_header(&export);
    return console_write(header, error);
}

const struct command export_command = {
    .name = "export",
    .summary = "write a variant as one C header",
    .topic = TOPIC_OWN,
    .description =
        "Writes one variant of a built-in table to standard output, as a header for C and C++. The "
        "flags for keys and kernels matter only to --verify.",
    .examples = (const char *const[]){"lab export --hash=murmur3 > map.h",
                                      "lab export --hash=xxh3 --prefix=ids --verify > ids.h", NULL},
    .groups = (const struct flag_group *const[]){&flags, &axis_flags, &key_flags, &kernel_flags,
                                                 &seed_flags, NULL},
    .generates_code = true,
    .run = run,
};
