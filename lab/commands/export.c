#include "lab/command.h"
#include "lab/console.h"
#include "lab/export/verify.h"
#include "lab/options/inputs.h"
#include "lab/options/matrix.h"

static const struct flag_group flags = {
    "Header",
    (const struct flag[]){
        {"prefix", "NAME", "of the struct and of every function (default map)", NULL},
        {"borrow-keys", NULL, "keep the address of each text key, in place of a copy", NULL},
        {"verify", NULL,
         "first compile it with $CC or cc, check it against a model, and time it against the JIT's "
         "build in the table kernel; the findings go to standard error",
         NULL},
        {"rounds", "N", "of --verify (default: up to 120, stopping at a verdict)", NULL},
        {"max-time", "SECONDS", "bound the timing of --verify", NULL},
        {"max-probes", "N", "the probe budget of --verify", NULL},
        {0},
    },
};

static bool read_export(const struct arguments *arguments, struct export *export, GError **error)
{
    g_autoptr(GPtrArray) notes = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GArray) variants = matrix_new(arguments, "jit", notes, error);
    if (!variants)
        return false;
    if (variants->len > 1)
        return usage_fail(error,
                          "a header holds one variant, and these flags make %u; give one value for "
                          "each, or let 'lab pick' choose",
                          variants->len);
    *export = (struct export){g_array_index(variants, struct named_variant, 0).variant,
                              arguments_text(arguments, "prefix", "map"),
                              arguments_has(arguments, "borrow-keys")};
    return export_check(export, error);
}

static bool run(struct session *session, GError **error)
{
    struct export export;
    if (!read_export(session->arguments, &export, error) ||
        (arguments_has(session->arguments, "verify") && !export_verify(&export, session, error)))
        return false;
    g_autoptr(GString) header = export_header(&export);
    return console_write(header, error);
}

const struct command export_command = {
    .name = "export",
    .summary = "write a variant as one C header",
    .topic = TOPIC_OWN,
    .description = "Writes one built-in variant to standard output, as a header for C and C++. The "
                   "flags for keys and kernels matter only to --verify.",
    .examples = (const char *const[]){"lab export --hash=murmur3 > map.h",
                                      "lab export --hash=xxh3 --prefix=ids --verify > ids.h", NULL},
    .groups = (const struct flag_group *const[]){&flags, &axis_flags, &key_flags, &kernel_flags,
                                                 &seed_flags, NULL},
    .generates_code = true,
    .run = run,
};
