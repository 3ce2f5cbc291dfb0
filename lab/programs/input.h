/* A program's standard input, which every run must get whole. */
#pragma once

#include "lab/measure/timer/timer.h"

struct input {
    char *file; /* NULL for none */
    /* lab's own input is a pipe that has been silent, as those of many a CI job are for ever. */
    bool is_silent_pipe;
};

/* `named` is what --input gives, or NULL to take lab's own input. A pipe is saved as a file. */
bool input_find(struct input *input, const char *named, struct workspace *workspace,
                double time_limit, GError **error);
/* A descriptor at its start, or -1 with errno. Takes NULL. */
int input_open(const struct input *input);
/* After a run: fails if a silent pipe has had something to say after all. */
bool input_check(const struct input *input, GError **error);
