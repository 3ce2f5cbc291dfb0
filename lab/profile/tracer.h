/* Follows every thread of a command with ptrace, and at random moments samples those that run. */
#pragma once

#include "lab/profile/samples.h"
#include "lab/programs/launch.h"

struct tracer;

/* It serves one launch, and adds to the samples. */
struct tracer *tracer_new(struct samples *samples);
void tracer_free(struct tracer *tracer);
typedef struct tracer Tracer;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Tracer, tracer_free)

/* For a launch whose watcher is a tracer. */
extern const struct watch tracer_watch;
