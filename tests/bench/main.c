/* The races of the peer benchmark. docs/performance.md has the method and the figures. */
#include <inttypes.h>
#include <unistd.h>

#include "jit/hashes/hash.h"
#include "jit/tables/table.h"
#include "lab/console.h"
#include "lab/measure/stopwatch.h"
#include "lab/options/pattern.h"
#include "life/engines/engine.h"
#include "tests/bench/race.h"

#define GOLLY_PATTERNS "/usr/share/golly/Patterns/Life/"

enum rivals { HASH_MAPS, QUICKLIFE, QUICKLIFE_AND_HASHLIFE };

struct event {
    const char *engine; /* NULL for the table kernel */
    const char *pattern;
    uint64_t amount; /* generations, or entries */
    enum rivals rivals;
    uint32_t rounds;
};

static const struct event EVENTS[] = {
    {"bulk", "acorn", 10000, HASH_MAPS, 12},
    {"bulk", "soup:1024", 30, HASH_MAPS, 8},
    {"tiles", "acorn", 100000, QUICKLIFE_AND_HASHLIFE, 12},
    {"tiles", "gosper-gun", 10000, QUICKLIFE_AND_HASHLIFE, 12},
    {"tiles", "soup:1024", 1000, QUICKLIFE, 12}, /* HashLife takes many seconds */
    {"tiles", GOLLY_PATTERNS "Breeders/breeder.lif", 5000, QUICKLIFE_AND_HASHLIFE, 12},
    {"tiles", GOLLY_PATTERNS "Breeders/slide-breeder.rle", 2000, QUICKLIFE_AND_HASHLIFE, 12},
    {"tiles", GOLLY_PATTERNS "Breeders/p90-rake-factory.rle", 5000, QUICKLIFE_AND_HASHLIFE, 12},
    {"tiles", GOLLY_PATTERNS "Signal-Circuitry/Turing-Machine-3-state.rle", 2000,
     QUICKLIFE_AND_HASHLIFE, 12},
    {NULL, "random keys", 10000, HASH_MAPS, 60},
    {NULL, "random keys", 10000000, HASH_MAPS, 32},
};

static struct variant tuned_variant(const struct table *table, const char *engine)
{
    struct variant variant = variant_default();
    variant.hash = hash_named("fib");
    variant.index = INDEX_HIGH;
    variant.table = table;
    variant.engine = engine ? engine_named(engine) : NULL;
    return variant;
}

static bool enter(GPtrArray *entrants, struct entrant *entrant)
{
    if (entrant)
        g_ptr_array_add(entrants, entrant);
    return entrant != NULL;
}

static struct pattern *load_pattern(const char *name, GError **error)
{
    g_autofree char *flag = g_strconcat("--pattern=", name, NULL);
    g_autoptr(Arguments) arguments = arguments_parse(
        (const struct flag_group *[]){&pattern_flags, NULL}, (char *[]){flag, NULL}, error);
    return arguments ? pattern_from_flags(arguments, 1, error) : NULL;
}

static bool race_life(const struct event *event, const char *title, const char *folder,
                      GError **error)
{
    g_autoptr(Pattern) pattern = load_pattern(event->pattern, error);
    if (!pattern)
        return false;
    const struct inputs inputs = {.pattern = pattern, .generations = event->amount};
    g_autoptr(Job) job = job_new(&life_workload, &inputs, error);
    const struct variant variant = tuned_variant(table_named("bucket"), event->engine);
    g_autoptr(GPtrArray) entrants = entrants_new();
    if (!job || !enter(entrants, lab_entrant(job, &variant, folder, error)))
        return false;
    for (const struct peer *peer = peers; event->rivals == HASH_MAPS && peer->name; peer++)
        enter(entrants, peer_life_entrant(peer, pattern, event->amount));
    if (event->rivals >= QUICKLIFE &&
        !enter(entrants, golly_entrant("QuickLife", pattern, event->amount, folder, error)))
        return false;
    if (event->rivals == QUICKLIFE_AND_HASHLIFE &&
        !enter(entrants, golly_entrant("HashLife", pattern, event->amount, folder, error)))
        return false;
    return race(title, entrants, event->rounds, error);
}

static bool race_tables(const struct event *event, const char *title, const char *folder,
                        GError **error)
{
    g_autoptr(Keys) keys = keys_new(KEYS_RANDOM, NULL, 0, 1, error);
    const struct inputs inputs = {.seed = 1, .keys = keys, .size = event->amount};
    g_autoptr(Job) job = job_new(&table_workload, &inputs, error);
    g_autoptr(GPtrArray) entrants = entrants_new();
    for (const struct table *const *table = tables; *table; table++) {
        const struct variant variant = tuned_variant(*table, NULL);
        if (!job || !enter(entrants, lab_entrant(job, &variant, folder, error)))
            return false;
    }
    for (const struct peer *peer = peers; peer->name; peer++)
        enter(entrants, peer_table_entrant(peer, job));
    return race(title, entrants, event->rounds, error);
}

static bool is_chosen(const char *title, char **filters)
{
    bool chosen = !filters[0];
    for (; *filters; filters++)
        chosen |= strstr(title, *filters) != NULL;
    return chosen;
}

int main(int argc G_GNUC_UNUSED, char **argv)
{
    g_autoptr(GError) error = NULL;
    g_autofree char *folder = g_dir_make_tmp("lab-bench-XXXXXX", &error);
    stopwatch_prepare();
    for (size_t i = 0; i < G_N_ELEMENTS(EVENTS) && !error; i++) {
        const struct event *event = &EVENTS[i];
        g_autofree char *subject = g_path_get_basename(event->pattern);
        g_autofree char *title =
            g_strdup_printf("%s: %s, %" PRIu64 " %s", event->engine ? event->engine : "table",
                            subject, event->amount, event->engine ? "generations" : "entries");
        if (is_chosen(title, argv + 1))
            (event->engine ? race_life : race_tables)(event, title, folder, &error);
    }
    if (folder)
        rmdir(folder);
    if (error)
        console_say("%s", error->message);
    return error ? EXIT_FAILURE : EXIT_SUCCESS;
}
