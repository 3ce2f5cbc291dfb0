/* Tables of opaque entries, printed as C, under a C++ map that is held against the standard's. */
#include "jit/ir/c/c.h"
#include "jit/tables/opaque.h"
#include "jit/tables/table.h"
#include "tests/support/builds.h"
#include "tests/support/compilers.h"
#include "tests/support/process.h"

static void write_file(const char *folder, const char *name, const char *text)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    ck_assert(g_file_set_contents(path, text, -1, NULL));
}

/* As the two files that the program includes. */
static void print_table(const struct table *design, const char *folder)
{
    struct variant variant = test_variant();
    variant.table = design;
    variant.key_type = KEY_OPAQUE;
    g_autoptr(Generator) generator = generator_new(&variant, BUILD_STANDALONE);
    const struct opaque_table *table = opaque_table_define(generator, "table");
    const struct map_type *map = &table->map;
    ir_function *const roots[] = {table->find, table->add,   table->find_or_add, table->erase,
                                  map->init,   map->destroy, map->reserve,       map->size,
                                  map->clear,  map->begin,   map->advance,       map->erase_at,
                                  NULL};
    const struct c_text code = c_print(generator->ir, &(struct c_options){.roots = roots});
    g_autofree char *types = g_strconcat(code.preamble, code.before_functions, NULL);
    write_file(folder, "table_types.inc", types);
    write_file(folder, "table_functions.inc", code.functions);
}

static void check_program(const struct table *design, const char *compiler, const char *flags)
{
    g_autofree char *source = NULL;
    ck_assert(g_file_get_contents(LAB_SOURCE_DIR "/tests/data/programs/node_map.cc", &source, NULL,
                                  NULL));
    g_autofree char *path = test_file("node_map.cc", source), *folder = g_path_get_dirname(path);
    print_table(design, folder);
    g_autofree char *program = test_compile(compiler, flags, path);
    g_auto(Process) process = run_program((const char *const[]){program, NULL}, NULL);
    ck_assert_msg(process.exit_code == 0, "%s: %.2000s", design->name, process.err);
    assert_contains(process.out, "agrees");
}

#define SANITIZED "-std=c++11 -fsanitize=address,undefined -fno-sanitize-recover=all"

START_TEST(a_map_of_strings_over_swiss_agrees_with_the_standard_one)
{
    check_program(&swiss_table, _i ? "clang++" : "g++", _i ? "-std=c++17 -O2" : SANITIZED);
}

/* Between them they have markers, entries that shift, and groups without tags. */
START_TEST(other_tables_hold_opaque_entries_too)
{
    check_program(_i ? &bucket_table : &robin_hood_table, "g++", "-std=c++11");
}

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, a_map_of_strings_over_swiss_agrees_with_the_standard_one, 0, 2);
    tcase_add_loop_test(tests, other_tables_hold_opaque_entries_too, 0, 2);
}
