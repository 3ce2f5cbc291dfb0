/* Finds a peer on this machine, and compiles a module together with it. */
#include <inttypes.h>
#include <unistd.h>

#include "jit/error.h"
#include "jit/ir/c/c.h"
#include "jit/isa.h"
#include "jit/memory_account.h"
#include "jit/peers/peer.h"
#include "jit/support/embed.h"
#include "jit/support/tool.h"
#include "jit/tables/map.h"

EMBED(common_adapter, "jit/peers/adapters/common.inc");

static const char *const OPTIONS[] = {
    /* A release build, whose calls go straight to their functions, as in a program. */
    "-O2", "-DNDEBUG", "-fPIC", "-fvisibility=hidden", "-fno-semantic-interposition",
    /* What lab's own tables get, and the workloads are written for. */
    "-fno-strict-aliasing", "-fno-tree-vectorize", "-fno-reorder-blocks-and-partition",
    "-falign-functions=64",
#ifdef LAB_SANITIZE
    "-O1", "-fsanitize=address", "--param=asan-instrumentation-with-call-threshold=0",
#endif
    /* The module is C, which converts a void pointer by itself. */
    "-fpermissive", "-w", "-fmax-errors=3", "-fdiagnostics-plain-output", NULL};

/* What one look at the machine found. */
struct installation {
    char *problem;
    char **flags; /* pkg-config's, for compiling and for linking */
};

static const char *compiler_of(const struct peer *peer)
{
    return peer->container ? "g++" : "gcc";
}

static GStrvBuilder *command_new(const struct peer *peer, char **flags)
{
    GStrvBuilder *words = g_strv_builder_new();
    g_strv_builder_add_many(words, compiler_of(peer), "-x", peer->container ? "c++" : "c", NULL);
    if (flags)
        g_strv_builder_addv(words, (const char **)flags);
    return words;
}

static bool is_on_path(const char *program)
{
    g_autofree char *found = g_find_program_in_path(program);
    return found != NULL;
}

static bool ask_pkg_config(const char *module, char ***flags)
{
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    g_strv_builder_add_many(words, "pkg-config", "--silence-errors", "--cflags", "--libs", module,
                            NULL);
    g_autofree char *printed = NULL;
    return tool_run(words, (struct tool){.output = &printed}, NULL) &&
           g_shell_parse_argv(printed, NULL, flags, NULL);
}

static bool has_header(const struct peer *peer, char **flags)
{
    g_autoptr(GStrvBuilder) words = command_new(peer, flags);
    g_strv_builder_add_many(words, "-M", "-include", peer->header, "/dev/null", NULL);
    return tool_run(words, (struct tool){0}, NULL);
}

static char *find_problem(const struct peer *peer, char ***flags)
{
    const char *name = peer->table.name, *compiler = compiler_of(peer);
    if (!is_on_path(compiler))
        return g_strdup_printf("%s needs the %s compiler, which is not on PATH; install %s", name,
                               peer->container ? "C++" : "C", compiler);
    if (peer->module && !is_on_path("pkg-config"))
        return g_strdup_printf("%s needs pkg-config, which is not on PATH; install pkgconf and %s",
                               name, peer->package);
    if ((peer->module && !ask_pkg_config(peer->module, flags)) || !has_header(peer, *flags))
        return g_strdup_printf("%s is not on this machine; install %s", name, peer->package);
    return NULL;
}

static const struct installation *installation_of(const struct peer *peer)
{
    struct installation *found = g_dataset_get_data(peer, "installation");
    if (!found) {
        found = g_new0(struct installation, 1);
        found->problem = find_problem(peer, &found->flags);
        g_dataset_set_data(peer, "installation", found);
    }
    return found;
}

bool peer_check_installed(const struct table *table, GError **error)
{
    const char *problem = installation_of(peer_of(table))->problem;
    return !problem || jit_fail(error, "%s", problem);
}

bool peer_is_used(const struct generator *generator)
{
    return table_is_peer(generator->variant->table) && generator->maps->len > 0;
}

static void append_settings(GString *unit, const struct peer *peer, const struct key_type *key)
{
    const bool is_compound = key_type_is_compound(key);
    g_string_append_printf(unit,
                           "#define KEY_IS_%s 1\n#define KEY_SIZE %u\n#define KEY_PART uint%u_t\n",
                           key == KEY_TEXT ? "TEXT"
                           : is_compound   ? "STRUCT"
                                           : "NUMBER",
                           key->size, 8 * key->alignment);
    if (peer->container) {
        g_autofree char *library = g_strdelimit(g_ascii_strup(peer->table.name, -1), "-", '_');
        g_string_append_printf(unit, "#define PEER_%s 1\n#define CONTAINER(kind) %s_##kind\n",
                               library, peer->container);
    }
    memory_account_append_c(unit);
}

static void append_adapter(GString *unit, const struct peer *peer, const struct map_type *map)
{
    g_string_append_printf(unit,
                           "#define MAP %s\n#define VALUE_SIZE %" PRIu64 "\n"
                           "#define VALUE_PART uint%" PRIu64 "_t\n%s"
                           "#undef MAP\n#undef VALUE_SIZE\n#undef VALUE_PART\n",
                           map->name, map->value_size, 8 * ir_alignment_of(map->value),
                           peer->adapter);
}

static GString *unit_new(const struct generator *generator, const struct peer *peer)
{
    const struct c_text code = c_print(generator->ir, &(struct c_options){0});
    GString *unit = g_string_new(code.preamble);
    if (generator->peer_usage.has_assertions)
        g_string_append(unit, "#undef NDEBUG\n");
    if (generator->peer_usage.owns_texts)
        g_string_append(unit, "#define KEY_IS_OWNED 1\n");
    if (generator->peer_usage.has_direct_keys)
        g_string_append(unit, "#define KEY_IS_DIRECT 1\n");
    append_settings(unit, peer, generator->variant->key_type);
    g_string_append(unit, common_adapter);
    for (guint i = 0; i < generator->maps->len; i++)
        append_adapter(unit, peer, generator->maps->pdata[i]);
    g_string_append_printf(unit, "#pragma GCC visibility push(default)\n%s%s%s",
                           peer->container ? "extern \"C\" {" : "", code.definitions,
                           peer->container ? "}\n" : "");
    return unit;
}

bool peer_write_assembly(const struct generator *generator, const char *path, GError **error)
{
    const struct peer *peer = peer_of(generator->variant->table);
    g_autoptr(GString) unit = unit_new(generator, peer);
    g_autofree char *source = g_strconcat(path, ".source", NULL);
    g_autoptr(GStrvBuilder) words = command_new(peer, installation_of(peer)->flags);
    g_strv_builder_addv(words, (const char **)OPTIONS);
    g_strv_builder_add_many(words, isa_compiler_option(generator->variant->isa), "-S", source, "-o",
                            path, NULL);
    const bool compiled =
        g_file_set_contents(source, unit->str, -1, error) &&
        tool_run(words, (struct tool){0}, error);
    unlink(source);
    return compiled;
}

void peer_add_libraries(const struct table *table, GStrvBuilder *driver)
{
    if (!table_is_peer(table))
        return;
    const struct peer *peer = peer_of(table);
    if (installation_of(peer)->flags)
        g_strv_builder_addv(driver, (const char **)installation_of(peer)->flags);
    if (peer->container)
        g_strv_builder_add(driver, "-lstdc++");
}
