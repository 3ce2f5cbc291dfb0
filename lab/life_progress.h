/* What the user hears of a long simulation. */
#pragma once

#include "lab/options/arguments.h"
#include "life/pace.h"
#include "reports/results.h"

/* Shows progress on standard error. NULL if that is no terminal. */
struct watcher *life_progress_new(const struct arguments *arguments);
/* Names the faster engine, if the default one alone was asked for and took long. */
void life_suggest_engine(const struct arguments *arguments, const struct trial *trial);
