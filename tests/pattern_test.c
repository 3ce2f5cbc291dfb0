/* Pattern files as people save, paste and type them. */
#include <zlib.h>

#include "jit/support/random.h"
#include "life/patterns/pattern.h"
#include "life/reference.h"
#include "tests/support/rows.h"

static struct pattern *parse(const char *text, size_t length, const struct reading *reading)
{
    g_autoptr(GError) error = NULL;
    struct pattern *pattern = pattern_parse("text", text, length, reading, &error);
    ck_assert_msg(pattern, "%s, in: %.200s", error ? error->message : "", text);
    return pattern;
}

static void assert_same(const struct pattern *pattern, const struct pattern *expected)
{
    ck_assert_uint_eq(pattern->cells->len, expected->cells->len);
    ck_assert_uint_eq(cells_digest(pattern->cells), cells_digest(expected->cells));
    ck_assert_mem_eq(&pattern->rule, &expected->rule, sizeof(struct rule));
}

START_TEST(sample_files_have_their_populations_or_are_refused)
{
    g_autoptr(GPtrArray) rows = data_rows("patterns/expected.tsv");
    for (guint i = 0; i < rows->len; i++) {
        char **row = rows->pdata[i];
        g_autofree char *path = g_strconcat(LAB_SOURCE_DIR "/tests/data/patterns/", row[0], NULL);
        g_autoptr(GError) error = NULL;
        g_autoptr(Pattern) pattern = pattern_read(path, &DEFAULT_READING, &error);
        if (!g_str_equal(row[3], "-")) {
            ck_assert_msg(!pattern, "%s was read", row[0]);
            assert_contains(error->message, row[0]);
            assert_contains(error->message, row[3]);
            continue;
        }
        assert_no_error(error);
        g_autoptr(GArray) later = reference_evolve(pattern, 100, NULL);
        ck_assert_msg(pattern->cells->len == g_ascii_strtoull(row[1], NULL, 10) &&
                          later->len == g_ascii_strtoull(row[2], NULL, 10),
                      "%s has %u and then %u cells", row[0], pattern->cells->len, later->len);
    }
}

/* Each is the same four cells, with an empty row among them, under B36/S23. */
static const char *const FORMS[] = {
    "x = 3, y = 4, rule = B36/S23\nbo2$obo$2bo!",
    "x=0,y=0,rule=b36s23\rbo2$o\rbo$2bo!\r",
    "X = 3 Y = 99 Rule = S23/B36,\r\r\nbo$$obo$bbo3b$$!",
    "y = 4, rule = 23/36, x = 3\nbo2$obo$2bo",
    "x = 3, y = 4\nrule = HighLife\nbo2$obo$2bo!",
    "x = 3, y = 4, color = rgb(1, 2, 3), at = -1, 2, by = \"A, B\", rule = B36/S23\nbo2$obo$2bo!",
    "!Rule: B36/S23\n. O\n.\nO\t.\tO \n. . O\n",
    "x = 3, y = 4, rule = B36 / S23 # a remark\nbo2$ # another\n#C a third\nobo$2bo\n!",
    "x = 3, y = 4, rule = B36/S23 bo2$obo$2bo! all on one line",
    "x\xC2\xA0= 3, y = 4, rule = B36/S23\n\xC2\xA0 bo2$ob\xE2\x80\x8Bo$2bo\x1A",
    "Look at this.\nCode: Select all\n```\nx = 3, y = 4, rule = B36/S23\nbo2$obo$2bo\n```\n",
    "#r 23/36\nbo2$obo$2bo\n\nFound by a search\nin the summer of 1994.\nEnjoy!\n",
    "#Rotor: none\n#R B36/S23\nx = 3, y = 4\nbx2$ybz$2bq!",
    "x = 3, y = 4, rule = B36/S23/2\nBO2$OBO$2BO!",
    "x = 3, y = 4, rule = B36/S23\n.A2$A.A$2.A!",
    "x = 3, y = 4, rule = B36/S23History\nBAD$3D$C.E$2BA!",
    "#CXRLE Pos=-7,-2 Gen=9\n#P 5 5\nx = 3, y = 4, rule = B36/S23\n2$8bo2$7bobo$9bo!",
    "!Name: sample\n!Rule: B36/S23 (HighLife)\n\n.O\n\nO.O\n!a remark\n..O\n\n",
    "!Rule: B36/S23\r\r\n.*.\r\r\n\r\r\n*.*\r\r\n..*\r\r\n",
    "!rule = 23/36\n.o  \n  ...\n  o.o\n  ..o\n\nThat is all.\n",
    "#Life 1.05\n#R 23/36\n#P 1 0\n*\n\n#P 0 1\n.\n*.*\n\n..*\n",
    "#Life 1.06\n#R 23/36\n 1 0\n0\t2\n+2 2\n\n2,3\n1 0\nthe end\n",
    "[M2] (by hand)\r\n#R B36/S23\r\n#G 7\r\n$$$$$$$.*$\r\n$*.*$..*$\r\n4 0 1 0 2\r\n",
    ("[M2]\n#R B36/S23History\n1 0 0 2 1\n1 4 0 3 0\n1 0 0 5 0\n1 1 2 0 0\n2 0 0 1 0\n2 2 3 0 4\n"
     "3 0 5 0 6\n"),
};

START_TEST(untidy_forms_give_the_same_cells_and_rule)
{
    g_autoptr(Pattern) expected = pattern_new("expected");
    const uint64_t cells[] = {cell_at(0, 2), cell_at(1, 0), cell_at(2, 2), cell_at(2, 3)};
    g_array_append_vals(expected->cells, cells, G_N_ELEMENTS(cells));
    expected->rule.birth |= 1 << 6;
    g_autoptr(Pattern) pattern = parse(FORMS[_i], strlen(FORMS[_i]), &DEFAULT_READING);
    assert_same(pattern, expected);
}

static const struct {
    const char *text, *message;
} REFUSALS[] = {
    {"O O\nO O\n", ":1: the spaces may separate"},
    {"..O\nO .\n", ":2: the spaces may separate"},
    {"#C only\n\n", "text:2: the file is empty"},
    {"Dear Bob,\nno pattern today!\n", "text:1: this is not a pattern file"},
    {"2024\n", "not a pattern file"},
    {"x = 3, y = 3\n", "ends after its header"},
    {"x = 3, y = 3\nbo$2", "ends in a run count"},
    {"x = 3, y = 3\nbo$\n2b?o!", "text:3: found '?'"},
    {"x = 3, y = 3\nbo0$o!", "a run count is 0"},
    {"x = 3, y = 3, HighLife\no!", "does not belong in a header"},
    {"x = 3, y = 3bo$o!", "runs into the cells"},
    {"x = 3, y = 3, rule = B3/S23bo$o!", "runs into the cells"},
    {"x = 3, y = 2\n.O.\nOOO\n", "does not look like RLE"},
    {"x = 3, y = 3\nbo$\nand then\n3o!", "text:3: there is text in the middle"},
    {"x = 3, y = 3\nbo$3o\nHi!", "text:3: 'Hi!' may be cells or text"},
    {"x = 3, y = 3\nbo$3o\nx = 1, y = 1\no!", "second header"},
    {"x = 3, y = 3, rule = B3/S23\n.A$2B!", "multi-state"},
    {"x = 3, y = 3\n2pA!", "multi-state"},
    {"x = 3, y = 3, rule = LifeHistory\nAF!", "boundary cells"},
    {"[M2]\n#R LifeHistory\n1 1 6 0 0", "boundary cells"},
    {"x = 3, y = 3, rule = LifeHistory\nAG!", "multi-state"},
    {"x = 1, y = 1, rule = B39/S23\no!", "counts from 0 to 8"},
    {"x = 1, y = 1, rule = B2/S34H\no!", "hexagonal"},
    {"x = 1, y = 1, rule = B2/S3V\no!", "von Neumann"},
    {"x = 1, y = 1, rule = B2/S/C3\no!", "Generations"},
    {"x = 1, y = 1, rule = MAPARYXfhZofugWaH7oaIDogBZofuhogOiAaIDogIAAgAA\no!", "non-totalistic"},
    {"#CXRLE Pos=left\nx = 1, y = 1\no!", "text:1: the position"},
    {"#CXRLE Pos=2147483647,0\nx = 2, y = 1\n2o!", "text:3: a cell lies beyond the edge"},
    {"#CXRLE Pos=0,-99999999999999999999999\nx = 1, y = 1\no!", "beyond the edge"},
    {"x = 1, y = 1\n4294967296$o!", "beyond the edge"},
    {"x = 1, y = 1\n2000000000o!", "limit of 200000000 live cells; raise --max-cells"},
    {".O\nO?O\n", "text:2: found '?'"},
    {".O\nOOO the last row\n", "text:2: found ' '"},
    {"0 0\n-1 2 the last cell\n", "text:2: '-1 2 the last cell' is not"},
    {"x = 3, y = 2\nbo$\nobo the last row", "text:3: 'obo the last row' may be"},
    {" O\n  O\nOOO\n", "text:2: the spaces may be indentation or dead cells"},
    {"#Life 1.06\n0 0\n1 2 3\n", "text:3: '1 2 3' is not a cell"},
    {"#Life 1.06\n0 0\n4294967296 0\n", "text:3: a cell lies beyond the edge"},
    {"#MCell 4.20\n#GAME Life\n#RULE 23/3\n#L 3A\n", "text:4: lab does not read MCell"},
    {"[M2]\n*$\n4 1 2 0 0\n", "text:3: node 2 is not an earlier node"},
    {"[M2]\n*$\n5 1 0 0 0\n", "of level 4"},
    {"[M2]\n........*$\n", "larger than 8 by 8"},
    {"[M2]\n*$\n4 1 0 0 0\n**$\n", "cut short"},
    {"[M2]\n1 2 0 0 0\n", "multi-state"},
    {"[M2]\n63 0 0 0 0\n", "limit of 62 on macrocell depth"},
};

START_TEST(what_is_in_doubt_is_refused_with_its_cause)
{
    const char *text = REFUSALS[_i].text;
    g_autoptr(GError) error = NULL;
    ck_assert_ptr_null(pattern_parse("text", text, strlen(text), &DEFAULT_READING, &error));
    assert_contains(error->message, REFUSALS[_i].message);
}

START_TEST(a_given_rule_replaces_any_in_the_file_but_does_not_merge_states)
{
    struct reading reading = DEFAULT_READING;
    reading.rule = &(struct rule){1 << 2, 0};
    const char *torus = "x = 3, y = 1, rule = LifeHistory:T9,9\nAFC!";
    g_autoptr(Pattern) pattern = parse(torus, strlen(torus), &reading);
    ck_assert_uint_eq(pattern->cells->len, 2);
    ck_assert_mem_eq(&pattern->rule, reading.rule, sizeof(struct rule));
    const char *wires = "x = 3, y = 1, rule = WireWorld\n3C!";
    ck_assert_ptr_null(pattern_parse("text", wires, strlen(wires), &reading, NULL));
}

static struct pattern *random_pattern(GRand *random, int32_t side)
{
    struct pattern *pattern = pattern_new("random");
    const int32_t corners[] = {INT32_MIN, -side / 2, INT32_MAX - side + 1};
    const int32_t left = corners[random_below(random, 3)], top = corners[random_below(random, 3)];
    for (uint32_t count = random_below(random, (uint64_t)side * side); count > 0; count--)
        cells_add(pattern->cells, cell_at(left + g_rand_int_range(random, 0, side),
                                          top + g_rand_int_range(random, 0, side)));
    cells_normalise(pattern->cells);
    for (guint i = 1; i < pattern->cells->len; i++)
        g_assert(cells_data(pattern->cells)[i - 1] < cells_data(pattern->cells)[i]);
    pattern->rule = (struct rule){2 * random_below(random, 256), random_below(random, 512)};
    return pattern;
}

START_TEST(what_is_written_reads_back_the_same)
{
    g_autoptr(GRand) random = seeded_random(1, "patterns");
    for (int32_t i = 0; i < 200; i++) {
        g_autoptr(Pattern) pattern = random_pattern(random, 1 + i / 4);
        if (i % 8 == 0) { /* as far apart as cells can be */
            cells_add(pattern->cells, 0);
            cells_add(pattern->cells, UINT64_MAX);
            cells_normalise(pattern->cells);
        }
        g_autoptr(GString) text =
            i % 2 ? write_plaintext(pattern->cells, pattern->rule, 1 << 20, NULL)
                  : write_rle(pattern->cells, pattern->rule);
        g_autoptr(Pattern) again = parse(text->str, text->len, &DEFAULT_READING);
        assert_same(again, pattern);
    }
}

static char *file_of(const char *bytes, size_t length, const char *gzip_mode)
{
    char *path = test_file("pattern", "");
    gzFile file = gzopen(path, gzip_mode);
    ck_assert_int_eq(gzwrite(file, bytes, (unsigned)length), length);
    ck_assert_int_eq(gzclose(file), Z_OK);
    return path;
}

/* The file is read in pieces, and over the loop a piece ends at each place within a line end. */
START_TEST(a_large_file_reads_the_same_in_any_encoding_and_packing)
{
    enum { ROWS = 30000 };
    g_autoptr(GString) text = g_string_new(NULL);
    g_string_printf(text, "\xEF\xBB\xBF!%*s\n", _i, "");
    for (int row = 0; row < ROWS; row++)
        g_string_append(text, "O\r\r\n");
    const char *const encodings[] = {"UTF-8", "UTF-16LE", "UTF-16BE"};
    gsize length;
    g_autofree char *bytes =
        g_convert(text->str, -1, encodings[_i / 4], "UTF-8", NULL, &length, NULL);
    g_autofree char *path = file_of(bytes, length, _i % 2 ? "w" : "wT");
    g_autoptr(GError) error = NULL;
    g_autoptr(Pattern) pattern = pattern_read(path, &DEFAULT_READING, &error);
    assert_no_error(error);
    ck_assert_uint_eq(pattern->cells->len, ROWS);
    ck_assert_int_eq(cells_box(pattern->cells).height, ROWS);
}

START_TEST(gzip_that_is_cut_short_is_refused_even_after_the_last_cell)
{
    g_autofree char *text = g_strdup_printf("3o!\n%*s", 200000, "");
    g_autofree char *path = file_of(text, strlen(text), "w"), *packed = NULL;
    gsize length;
    ck_assert(g_file_get_contents(path, &packed, &length, NULL));
    ck_assert(g_file_set_contents(path, packed, (gssize)length - 4, NULL));
    g_autoptr(GError) error = NULL;
    ck_assert_ptr_null(pattern_read(path, &DEFAULT_READING, &error));
    assert_contains(error->message, "damaged or cut short");
}

void add_tests(TCase *tests)
{
    tcase_add_test(tests, sample_files_have_their_populations_or_are_refused);
    tcase_add_loop_test(tests, untidy_forms_give_the_same_cells_and_rule, 0, G_N_ELEMENTS(FORMS));
    tcase_add_loop_test(tests, what_is_in_doubt_is_refused_with_its_cause, 0,
                        G_N_ELEMENTS(REFUSALS));
    tcase_add_test(tests, a_given_rule_replaces_any_in_the_file_but_does_not_merge_states);
    tcase_add_test(tests, what_is_written_reads_back_the_same);
    tcase_add_loop_test(tests, a_large_file_reads_the_same_in_any_encoding_and_packing, 0, 12);
    tcase_add_test(tests, gzip_that_is_cut_short_is_refused_even_after_the_last_cell);
}
