/*
 * A worklist is a map from which a program keeps taking the first entry. Its trace names the keys
 * that came first in the program's table. Another table has other keys in front, and a flat one
 * must scan the slots that it has emptied there, so a replay has to take that table's own first.
 */
#pragma once

#include "workloads/traces/trace.h"

/*
 * If the trace has worklists, gives it events of its own in which each such erasure is an
 * EVENT_TAKE. True if the program's operations depended on which entries came first, so that it
 * would make other ones on another table. Merely emptying a map does not depend on that.
 */
bool trace_adapt_worklists(struct trace *trace);
