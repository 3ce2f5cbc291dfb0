/* Tells a watcher how far a long simulation has come. A short one is never reported. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

enum simulator { SIMULATOR_ENGINE, SIMULATOR_REFERENCE };

struct pace {
    struct watcher *watcher; /* NULL for none */
    enum simulator simulator;
    uint64_t done, total;     /* generations */
    int64_t started, elapsed; /* microseconds */
    uint64_t stride;
};

struct watcher {
    void (*show)(struct watcher *watcher, const struct pace *pace);
    void (*hide)(struct watcher *watcher);
    void (*free)(struct watcher *watcher);
};

struct pace pace_start(struct watcher *watcher, enum simulator simulator, uint64_t generations);
/* How many generations to run before the next report; 0 when none is left. */
uint64_t pace_stride(const struct pace *pace);
void pace_advance(struct pace *pace, uint64_t generations);
void pace_finish(struct pace *pace);
typedef struct pace Pace;
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Pace, pace_finish)
