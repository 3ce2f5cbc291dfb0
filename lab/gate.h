/* --fail-on: the exit code that a run earns. */
#pragma once

#include "lab/error.h"
#include "reports/results.h"

enum gate { GATE_SLOWER, GATE_INCONCLUSIVE, GATE_NONE };

/* Names on standard error what failed, and what the gate objects to. */
enum exit_code gate_judge(const struct run *run, enum gate gate);
