#include "lab/measure/check_user_code.h"

#include <inttypes.h>

#include "jit/foreign/user/call.h"
#include "jit/foreign/user/user.h"
#include "lab/error.h"
#include "lab/measure/model/model.h"

/* The checks take milliseconds, and a fraction of a second even if every key has one hash. */
enum { SAMPLE_KEYS = 2048, TIME_LIMIT = 3 };

/* Shared with the child. */
struct examination {
    const struct build *build;
    const struct model_keys *sample;
    const char *stage;
    bool hides_memory, finished;
};

/* Text comes from the job, since a hash may rely on the shape of its user's own strings. */
static struct model_keys *sample_for(const struct variant *variant, const struct job *job)
{
    if (!job->texts)
        return model_keys_new(variant->key_type, SAMPLE_KEYS);
    g_autoptr(Keys) seen = keys_empty(KEY_TEXT, 0);
    text_store_sample(job->texts, SAMPLE_KEYS, seen->texts, seen->array);
    g_autoptr(GArray) texts = keys_extended(seen, SAMPLE_KEYS);
    struct model_keys *sample = model_keys_new(KEY_TEXT, 0);
    sample->ends_in_zero = variant->hash->file && user_call_reads_string(user_call_of(variant));
    for (guint i = 0; i < texts->len; i++)
        model_keys_add(sample, &g_array_index(texts, uint64_t, i));
    return sample;
}

/* A hash that saw only part of a key would be timed on other keys than its rivals. */
static bool check_texts_fit(const struct variant *variant, const struct job *job, GError **error)
{
    if (!job->texts || !variant->hash->file)
        return true;
    const struct user_call *call = user_call_of(variant);
    const struct text_bounds bounds = text_store_bounds(job->texts);
    const uint64_t limit = user_call_limit(call, ROLE_LENGTH);
    if (bounds.longest > limit)
        return lab_fail(error,
                        "%s takes a length of at most %" PRIu64 ", and a key has %" PRIu64
                        " bytes; widen that parameter",
                        variant->hash->function, limit, bounds.longest);
    return !bounds.has_zero_byte || !user_call_reads_string(call) ||
           lab_fail(error,
                    "%s stops at a zero byte, and a key holds one; use a hash that takes a length",
                    variant->hash->function);
}

static void emit(struct generator *generator, const void *context G_GNUC_UNUSED)
{
    oracle_emit(generator);
    if (generator->variant->table->file)
        model_emit(map_define(generator, "map", MAP_WORDS));
}

static bool examine_in_child(void *context, GError **error)
{
    struct examination *examination = context;
    const GArray *keys = examination->sample->stored;
    struct variant variant = *examination->build->variant;
    struct library library;
    if (!library_open(&library, examination->build->path, 0, error))
        return user_advise_library(error);
    if (variant.hash->file) {
        examination->stage = "the hash failed its check";
        const struct hash bound = oracle_bind(variant.hash, &library);
        variant.hash = &bound;
        if (!oracle_check_steady(&variant, keys->data, keys->len, error))
            return false;
    }
    if (variant.table->file) {
        examination->stage = "the table failed its check against a model map";
        struct model_map map = model_bind(&library, "map", &variant);
        map.value_size = MAP_WORDS;
        map.name = "lab_table";
        map.advance_name = "next";
        if (!model_check(&map, examination->sample, 0, &examination->hides_memory, error))
            return false;
    }
    return examination->finished = true;
}

static bool examine(struct examination *examination, GError **error)
{
    struct child child = {
        .work = examine_in_child, .context = examination, .time_limit = TIME_LIMIT};
    children_run(&child, 1, 1, NULL, NULL);
    g_autofree char *message = child.message;
    if (child.end == CHILD_TIMED_OUT)
        return lab_fail(error, "%s: it hangs, %s", examination->stage, message);
    if (child.end == CHILD_KILLED)
        return lab_fail(error, "%s: it crashed, %s", examination->stage, message);
    return (examination->finished && !message) ||
           lab_fail(error, "%s: %s", examination->stage, message ? message : "it called exit");
}

bool check_user_code(struct user_check *check, const struct variant *variant, const struct job *job,
                     const char *scratch, GError **error)
{
    *check = (struct user_check){.build = {.variant = variant, .program = {emit, NULL}}};
    if (!variant_has_user_code(variant))
        return true;
    compile_builds((struct build *[]){&check->build}, 1, scratch, NULL, NULL);
    if (check->build.problem)
        return lab_fail(error, "did not compile: %s", check->build.problem);
    if (!check_texts_fit(variant, job, error))
        return false;

    g_autoptr(ModelKeys) sample = sample_for(variant, job);
    struct examination *examination = child_shared_new(sizeof *examination);
    *examination =
        (struct examination){.build = &check->build, .sample = sample, .stage = "did not load"};
    const bool passed = examine(examination, error);
    check->hides_memory = examination->hides_memory;
    child_shared_free(examination, sizeof *examination);
    return passed;
}

void user_check_clear(struct user_check *check)
{
    build_clear(&check->build);
}

bool user_check_expect(const struct user_check *check, struct job *job, uint64_t *digest,
                       GError **error)
{
    struct library library;
    if (!library_open(&library, check->build.path, 0, error))
        return false;
    struct variant variant = *check->build.variant;
    const struct hash bound = oracle_bind(variant.hash, &library);
    variant.hash = &bound;
    return job->workload->expect(job, &variant, digest, error);
}
