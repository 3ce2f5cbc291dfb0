/*
 * How much of a program's time goes to each site. A replay cannot tell: it has the caches to itself
 * and overlaps one operation with the next, and can be ten times quicker than in the program.
 */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

struct sampler;

/* Makes the file of marks that lab/recorder/marks.h describes. */
struct sampler *sampler_new(const char *path, GError **error);
void sampler_free(struct sampler *sampler);
typedef struct sampler Sampler;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Sampler, sampler_free)

/* For a launch whose watcher is a sampler. */
extern const struct watch sampler_watch;

struct site_time {
    uint64_t type_id;
    double ns;
};
/* A struct site_time for each mark that was seen, over all runs. */
const GArray *sampler_times(const struct sampler *sampler);
