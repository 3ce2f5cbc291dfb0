/*
 * The patterns of Debian's golly package, read in place, against populations from Golly 3.3.
 * LAB_TEST_THOROUGH=1 adds a slow pass with the counts engine.
 */
#include "life/engines/engine.h"
#include "life/patterns/pattern.h"
#include "life/reference.h"
#include "life/world.h"
#include "tests/support/builds.h"
#include "tests/support/life.h"
#include "tests/support/process.h"
#include "tests/support/rows.h"

#define PATTERNS "/usr/share/golly/Patterns/"

enum column { PATH, RULE, AT_0, AT_100, AT_1000 };

static struct pattern *golly_pattern(const char *name, GError **error)
{
    g_autofree char *path = g_strconcat(PATTERNS, name, NULL);
    return pattern_read(path, &DEFAULT_READING, error);
}

static void assert_population(const GArray *cells, char **row, enum column column)
{
    ck_assert_msg(cells->len == g_ascii_strtoull(row[column], NULL, 10),
                  "%s has %u cells instead of %s", row[PATH], cells->len, row[column]);
}

static void emit(struct generator *generator, const void *rule)
{
    world_emit(generator, settings_of(generator->variant).engine, *(const struct rule *)rule);
}

static struct library *library_for(const char *engine, const struct rule *rule)
{
    struct variant variant = test_variant();
    variant.settings = SETTINGS(.engine = engine_named(engine));
    const struct library library =
        test_library(&variant, (struct program){emit, rule}, BUILD_TIMED);
    return g_memdup2(&library, sizeof library);
}

static void check_collection(const char *engine, enum column last)
{
    static const uint64_t generations[] = {[AT_0] = 0, [AT_100] = 100, [AT_1000] = 1000};
    g_autoptr(GPtrArray) rows = data_rows("golly.tsv");
    g_autoptr(GHashTable) libraries = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free);
    for (guint i = 0; i < rows->len; i += (guint)test_stride(3)) {
        char **row = rows->pdata[i];
        g_autoptr(GError) error = NULL;
        g_autoptr(Pattern) pattern = golly_pattern(row[PATH], &error);
        assert_no_error(error);
        g_autofree char *rule = rule_format(pattern->rule);
        ck_assert_str_eq(rule, row[RULE]);
        assert_population(pattern->cells, row, AT_0);

        if (!g_hash_table_contains(libraries, rule))
            g_hash_table_insert(libraries, row[RULE], library_for(engine, &pattern->rule));
        g_autoptr(World) world =
            world_new(g_hash_table_lookup(libraries, rule), pattern->cells, NULL);
        for (enum column column = AT_100; column <= last; column++) {
            ck_assert(world_advance(world, generations[column] - generations[column - 1], NULL));
            g_autoptr(GArray) cells = world_cells(world);
            assert_population(cells, row, column);
        }
    }
}

START_TEST(tiles_reaches_the_known_populations)
{
#ifdef LAB_SANITIZE
    check_collection("tiles", AT_100); /* the later generations would take minutes */
#else
    check_collection("tiles", AT_1000);
#endif
}

START_TEST(counts_reaches_the_known_populations)
{
    check_collection("counts", AT_100);
}

START_TEST(what_lab_cannot_run_is_refused_with_its_cause)
{
    g_autoptr(GPtrArray) rows = data_rows("golly-unsupported.tsv");
    for (guint i = 0; i < rows->len; i++) {
        char **row = rows->pdata[i];
        g_autoptr(GError) error = NULL;
        ck_assert_msg(!golly_pattern(row[PATH], &error), "%s was read", row[PATH]);
        assert_contains(error->message, row[PATH]);
        assert_contains(error->message, row[1]);
    }
}

static const char *const SAVED[] = {"saved.rle", "saved.cells"};

/* Golly runs the saved file on, and writes macrocell, which keeps the position. */
START_TEST(golly_opens_what_lab_saves)
{
    const bool is_rle = _i == 0; /* Golly takes neither rule nor position from plaintext */
    g_autofree char *saved = test_file(SAVED[_i], ""), *later = test_file("later.mc", "");
    g_autofree char *start = test_file("start.rle", "#CXRLE Pos=-70,31\nb2o$2o$bo9$99b3o!");
    json_auto_t *run = lab_json("life", "--spec=jit", "--once", "--gens=150", "--pattern", start,
                                "--rule", is_rle ? "B38/S23" : "B3/S23", "--save", saved);
    g_auto(Process) golly = run_program((const char *[]){"bgolly", "-q", "-q", "-a", "HashLife",
                                                         "-m", "200", "-o", later, saved, NULL},
                                        NULL);
    ck_assert_int_eq(golly.exit_code, 0);

    g_autoptr(Pattern) ours = pattern_read(saved, &DEFAULT_READING, NULL);
    ck_assert_double_eq(ours->cells->len, number_at(run, "results.0.population"));
    g_autoptr(Pattern) theirs = pattern_read(later, &DEFAULT_READING, NULL);
    g_autoptr(Pattern) origin = pattern_read(start, &DEFAULT_READING, NULL);
    g_autoptr(GArray) expected = reference_run(origin->cells, ours->rule, 350, NULL);
    ck_assert_uint_eq(theirs->cells->len, expected->len);
    const uint64_t shift = is_rle ? 0 : cells_data(theirs->cells)[0] - cells_data(expected)[0];
    for (guint i = 0; i < expected->len; i++)
        ck_assert_uint_eq(cells_data(theirs->cells)[i], cells_data(expected)[i] + shift);
}

void add_tests(TCase *tests)
{
    tcase_add_test(tests, tiles_reaches_the_known_populations);
    if (g_getenv("LAB_TEST_THOROUGH"))
        tcase_add_test(tests, counts_reaches_the_known_populations);
    tcase_add_test(tests, what_lab_cannot_run_is_refused_with_its_cause);
    tcase_add_loop_test(tests, golly_opens_what_lab_saves, 0, G_N_ELEMENTS(SAVED));
}
