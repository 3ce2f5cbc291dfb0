#include "jit/foreign/user/user.h"

#include <errno.h>
#include <unistd.h>

#include "jit/error.h"
#include "jit/ir/gccjit/gccjit.h"
#include "jit/support/embed.h"

EMBED(stricter_c, "jit/foreign/user/strict.inc");

static const char *const COMPILER_OPTIONS[] = {
    /* Only hidden functions are inlined into a shared object. */
    "-fPIC", "-fvisibility=hidden",
    /* A short report, about the user's file. */
    "-fmax-errors=3", "-Wno-attributes", "-Wno-deprecated-declarations",
    "-fdiagnostics-plain-output", "-ftrack-macro-expansion=0", NULL};

bool user_is_meant(const char *name)
{
    return strpbrk(name, "./:") != NULL;
}

const char *user_options_in(const char *name)
{
    g_auto(GStrv) parts =
        g_regex_split_simple("((?::-[lL][^:]+|:-D\\w+(?:=[^:\\n]*)?)+)\\z", name, G_REGEX_RAW, 0);
    return g_intern_string(parts[0] && parts[1] ? parts[1] : "");
}

static bool check_file(const char *path, const char *absolute, GError **error)
{
    if (access(path, R_OK) != 0)
        return jit_fail(error, "cannot read '%s': %s", path, g_strerror(errno));
    if (!g_file_test(path, G_FILE_TEST_IS_REGULAR))
        return jit_fail(error, "'%s' is not an ordinary file; give the path of a C or C++ file",
                        path);
    return !strpbrk(absolute, "\"\r\n") ||
           jit_fail(error,
                    "C cannot #include '%s', whose path holds a double quote or a line break; "
                    "rename it",
                    absolute);
}

const char *user_locate(const char *path, GError **error)
{
    g_autofree char *here = g_get_current_dir();
    g_autofree char *absolute =
        g_path_is_absolute(path) ? g_strdup(path) : g_build_filename(here, path, NULL);
    return check_file(path, absolute, error) ? g_intern_string(absolute) : NULL;
}

bool user_file_is_cxx(const char *file)
{
    return g_regex_match_simple("\\.(cc|cpp|cxx|c\\+\\+|C|hh|hpp|hxx|h\\+\\+)\\z", file,
                                G_REGEX_RAW, 0);
}

bool user_check_cxx(const char *file, GError **error)
{
    g_autofree char *version = gccjit_version();
    g_autofree char *exact = g_strdup_printf("g++-%.*s", (int)strcspn(version, "."), version);
    g_autofree char *usual = g_find_program_in_path("g++"), *other = g_find_program_in_path(exact);
    return usual || other ||
           jit_fail(error, "%s needs the C++ compiler, which is not on PATH; install %s", file,
                    exact);
}

/* A main() that the file has for its own tests is renamed, and then dropped as unused. */
void user_append_include(GString *unit, const char *file, const char *options, const char *role)
{
    g_auto(GStrv) list = g_strsplit(options, ":", -1);
    g_string_append(unit, stricter_c);
    for (char **option = list; *option; option++) {
        if (!g_str_has_prefix(*option, "-D"))
            continue;
        const char *name = *option + 2, *equals = strchrnul(name, '=');
        g_string_append_printf(unit, "#define %.*s %s\n", (int)(equals - name), name,
                               *equals ? equals + 1 : "1");
    }
    g_string_append_printf(unit, "#define main lab_unused_main_of_%s\n#include \"%s\"\n", role,
                           file);
}

void user_add_compiler_options(GStrvBuilder *driver)
{
    g_strv_builder_addv(driver, (const char **)COMPILER_OPTIONS);
}

void user_add_libraries(GStrvBuilder *driver, const char *options, bool is_cxx)
{
    g_auto(GStrv) list = g_strsplit(options, ":", -1);
    for (char **option = list; *option; option++) {
        if (g_str_has_prefix(*option, "-l")) {
            g_strv_builder_add(driver, *option);
        } else if (g_str_has_prefix(*option, "-L")) {
            g_autofree char *folder = g_canonicalize_filename(*option + 2, NULL);
            g_strv_builder_add_many(driver, "-L", folder, "-Xlinker", "-rpath", "-Xlinker", folder,
                                    NULL);
        }
    }
    g_strv_builder_add_many(driver, "-lm", is_cxx ? "-lstdc++" : NULL, NULL);
}

bool user_advise_library(GError **error)
{
    if (error && strstr((*error)->message, "undefined symbol")) {
        g_autofree char *cause = (*error)->message;
        (*error)->message = g_strconcat(
            cause, "; name the file that defines it, or add its library to the flag as :-lNAME",
            NULL);
    }
    return false;
}
