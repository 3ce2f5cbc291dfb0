/* The runs that releases saved still open, and their command lines still give what they gave. */
#include <unistd.h>

#include "tests/support/process.h"
#include "workloads/text_file.h"

#define DATA LAB_SOURCE_DIR "/tests/data/"

/* Each was made by its folder's release, by the command that it holds. */
static const char *const RUNS[] = {
    "release-0.1.0/compare.json.gz",     "release-0.1.0/replay.json.gz",
    "release-0.1.0/quality.json.gz",     "release-0.1.0/user-code.json.gz",
    "release-0.1.0/pick.json.gz",        "release-0.1.0/study.json.gz",
    "release-0.1.0/same-code-1.json.gz", "release-0.2.0/time.json.gz",
    "release-0.2.0/tune.json.gz",        "release-0.2.0/pick.json.gz",
    "release-0.2.0/why.json.gz",         "release-0.2.0/study.json.gz",
    "release-0.2.0/stopped.json.gz",
};
enum { REPEATABLE = 4 }; /* the first few, which are quick and do not search */

/* Also enters the run's folder, where the files that its command names are. */
static json_t *load(const char *name)
{
    g_autofree char *path = g_strconcat(DATA, name, NULL), *folder = g_path_get_dirname(path);
    ck_assert_int_eq(chdir(folder), 0);
    g_autoptr(GString) text = text_file_read(path, 1, NULL);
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

/* One field has moved: a result's last note, if it began with "Why: ", is now its `why`. */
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
    const char *file = strchr(RUNS[_i], '/') + 1;
    json_auto_t *opened = lab_json("report", file);
    move_explanations(saved);
    assert_covers(opened, saved, true, "the run");

    /* Saved again, with records now, it is still the same run. */
    g_autofree char *text = json_dumps(opened, 0), *copy = test_file("copy.json", text);
    json_auto_t *reopened = lab_json("report", copy);
    ck_assert(json_equal(reopened, opened));
}

/* Merging adds a warning, and takes the shard out of the run and its command. */
START_TEST(a_saved_shard_opens_whole)
{
    json_auto_t *saved = load("release-0.2.0/shard.json.gz");
    json_auto_t *opened = lab_json("report", "shard.json.gz", "--partial");
    move_explanations(saved);
    json_object_del(saved, "shard");
    json_object_del(saved, "command");
    assert_covers(opened, saved, true, "the run");
}

START_TEST(a_saved_command_is_still_the_last_line)
{
    g_auto(Process) lab = run_lab("report", DATA "release-0.2.0/pick.json.gz");
    ck_assert(g_str_has_suffix(
        lab.out, "\nlab export --hash=fib --table=linear --index=high --load=0.5 > map.h\n"));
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
    tcase_add_test(tests, a_saved_shard_opens_whole);
    tcase_add_test(tests, a_saved_command_is_still_the_last_line);
    tcase_add_loop_test(tests, a_command_gives_the_same_fields_names_and_digests, 0, REPEATABLE);
}
