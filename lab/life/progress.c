#include "lab/life/life.h"

#include "reports/findings/measuring.h"

enum { SLOW_SECONDS = 3 };

struct life_progress {
    struct watcher watcher;
    struct progress progress;
    bool may_suggest;
};

static void show(struct watcher *watcher, const struct pace *pace)
{
    struct life_progress *life = (struct life_progress *)watcher;
    const bool is_engine = pace->simulator == SIMULATOR_ENGINE;
    const int64_t seconds = pace->elapsed / G_USEC_PER_SEC;
    const bool suggests = life->may_suggest && is_engine && seconds >= SLOW_SECONDS;
    progress_show(&life->progress, "%s: generation %s of %s after %d s%s",
                  is_engine ? "life" : "reference run", words_count((double)pace->done).text,
                  words_count((double)pace->total).text, (int)seconds,
                  suggests ? "; --engine=tiles is much faster" : "");
}

static void hide(struct watcher *watcher)
{
    progress_clear(&((struct life_progress *)watcher)->progress);
}

static void release(struct watcher *watcher)
{
    progress_close(&((struct life_progress *)watcher)->progress);
    g_free(watcher);
}

struct watcher *life_progress_new(bool suggests_engine)
{
    const struct life_progress life = {{show, hide, release}, progress_open(), suggests_engine};
    return life.progress.terminal >= 0 ? g_memdup2(&life, sizeof life) : NULL;
}

static bool was_slow(const struct result *result)
{
    /* One that was stopped for its probes has a bad hash, which no engine mends. */
    return result->status == STATUS_UNFINISHED ||
           result->figures[FIGURE_CPU_MEDIAN] >= SLOW_SECONDS * 1e9;
}

void life_suggest_engine(const struct trial *trial)
{
    bool all_slow = true;
    for (guint i = 0; i < trial->results->len; i++)
        all_slow &= was_slow(trial->results->pdata[i]);
    if (all_slow)
        finding_add(trial->experiment->notes, &life_engine_is_slow, NULL);
}
