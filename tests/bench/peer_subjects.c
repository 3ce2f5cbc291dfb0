#include "tests/bench/rivals.h"
#include "workloads/life.h"

static bool run_life(struct subject *subject, uint32_t copy G_GNUC_UNUSED, struct timing *timing,
                     uint64_t *digest, GError **error G_GNUC_UNUSED)
{
    const struct rival *rival = (const struct rival *)subject;
    const GArray *cells = life_pattern(rival->job)->cells;
    peers_reset_peak();
    void *world = rival->peer->world_new(cells_data(cells), cells->len);
    const struct stopwatch started = stopwatch_start();
    *digest = rival->peer->world_advance(world, rival->job->work);
    *timing = stopwatch_stop(started);
    *rival->peak_bytes = peers_peak_bytes();
    rival->peer->world_free(world);
    return true;
}

struct rival peer_rival(const struct peer *peer, const struct job *job)
{
    return (struct rival){{.run = run_life}, peer->name, job, .peer = peer};
}
