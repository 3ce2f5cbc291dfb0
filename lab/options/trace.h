/* The flags that choose a trace, and the part of it to play. */
#pragma once

#include "lab/options/arguments.h"
#include "workloads/traces/trace.h"

extern const struct flag_group trace_flags;

/* From --trace or the operand; NULL if there is neither. */
const char *trace_path(const struct arguments *arguments);
/*
 * A command that takes a trace calls this first. It checks the flags and, unless --key-type is
 * given, sets that to the type of the trace's keys.
 */
bool trace_settle_flags(const struct arguments *arguments, GError **error);
struct trace *trace_from_flags(const struct arguments *arguments, GError **error);
