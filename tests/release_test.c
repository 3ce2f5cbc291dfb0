/* What release 0.1.0 saved still opens, and its command lines still give what it gave. */
#include <unistd.h>

#include "tests/support/process.h"
#include "workloads/text_file.h"

#define FOLDER LAB_SOURCE_DIR "/tests/data/release-0.1.0"

/* Each was made by that release, in that folder, by the command that it holds. */
static const char *const RUNS[] = {"compare.json.gz",   "replay.json.gz", "quality.json.gz",
                                   "user-code.json.gz", "pick.json.gz",   "study.json.gz"};
enum { REPEATABLE = 4 }; /* the first few, which are quick and do not search */

static json_t *load(const char *file)
{
    ck_assert_int_eq(chdir(FOLDER), 0);
    g_autoptr(GString) text = text_file_read(file, 1, NULL);
    return json_loads(text->str, 0, NULL);
}

/* Every field of `old` must be in `new` with its type and, if `exactly`, with its value. */
static void assert_covers(json_t *new, json_t *old, bool exactly, const char *name)
{
    const char *key;
    size_t index;
    json_t *part;
    ck_assert_msg(new && (json_typeof(new) == json_typeof(old) ||
                          (json_is_number(new) && json_is_number(old))),
                  "%s is lost", name);
    json_object_foreach (old, key, part)
        assert_covers(json_object_get(new, key), part, exactly, key);
    json_array_foreach (old, index, part)
        if (exactly || json_is_object(part))
            assert_covers(json_array_get(new, index), part, exactly, name);
    if (exactly && !json_is_object(old) && !json_is_array(old))
        ck_assert_msg(json_equal(new, old), "%s has changed", name);
}

/* The one field that has moved: a result's last note, if it began with "Why: ", is now its `why`.
 */
static void move_explanations(json_t *run)
{
    static const char PREFIX[] = "Why: ";
    size_t index;
    json_t *result;
    json_array_foreach (json_at(run, "results"), index, result) {
        json_t *notes = json_object_get(result, "notes");
        const char *last = json_string_value(json_array_get(notes, json_array_size(notes) - 1));
        if (!last || !g_str_has_prefix(last, PREFIX))
            continue;
        json_object_set_new(result, "why", json_string(last + strlen(PREFIX)));
        json_array_remove(notes, json_array_size(notes) - 1);
        if (json_array_size(notes) == 0)
            json_object_del(result, "notes");
    }
}

START_TEST(a_saved_run_opens_whole)
{
    json_auto_t *saved = load(RUNS[_i]);
    json_auto_t *opened = lab_json("report", RUNS[_i]);
    move_explanations(saved);
    assert_covers(opened, saved, true, "the run");
}

/* The one upgrade step of CHANGELOG.md that these commands need. */
static const char *upgraded(const char *word)
{
    return g_str_equal(word, "--map=1") ? "--site=map 1" : word;
}

START_TEST(a_command_gives_the_same_fields_names_and_digests)
{
    json_auto_t *saved = load(RUNS[_i]);
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    size_t index;
    json_t *item;
    json_array_foreach (json_at(saved, "command"), index, item)
        g_strv_builder_add(builder, index == 0 ? LAB_BINARY : upgraded(json_string_value(item)));
    g_auto(GStrv) argv = g_strv_builder_end(builder);
    json_auto_t *again = json_output(run_program((const char *const *)argv, NULL));
    json_array_foreach (json_at(saved, "results"), index, item) {
        json_t *result = json_array_get(json_at(again, "results"), index);
        /* These two are there only when the measurement calls for them. */
        json_object_del(item, "notes");
        json_object_del(json_object_get(item, "generations"), "grew");
        assert_covers(result, item, false, "a result");
        for (const char *const *field = (const char *[]){"variant", "trial", "digest", NULL};
             *field; field++)
            ck_assert_str_eq(text_at(result, *field), text_at(item, *field));
        json_object_del(json_object_get(item, "axes"), "isa");
        assert_covers(json_at(result, "axes"), json_at(item, "axes"), true, "axes");
    }
}

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, a_saved_run_opens_whole, 0, G_N_ELEMENTS(RUNS));
    tcase_add_loop_test(tests, a_command_gives_the_same_fields_names_and_digests, 0, REPEATABLE);
}
