/* Samples any program as it runs, and says where its time goes. docs/profiling.md has the method.
 */
#pragma once

#include "lab/programs/program.h"
#include "reports/profile.h"
#include "reports/results.h"

/* For a build that is to be profiled: it adds debug information, and changes no machine code. */
extern const struct change with_debug_information;

#define PROFILE_ERROR g_quark_from_static_string("profile")
/* The program itself ran well. Every other error is one of program_run. */
enum profile_error { PROFILE_FORBIDDEN, PROFILE_TOO_SHORT };

/*
 * Runs the program, a short one several times, and keeps its output to itself. A copy's first run
 * is slowed by its guard, so if the program has not had that run yet, it gets it unsampled.
 * What limits the answer, such as a lack of debug information, is added to `notes`.
 */
struct profile *profile_program(struct user_program *program, struct findings *notes,
                                GError **error);
/* The same with one sampled run, however short that is. */
struct profile *profile_program_once(struct user_program *program, struct findings *notes,
                                     GError **error);

/*
 * Adds the profile's findings to the experiment, and gives the profile to the run, whose reports
 * then show it. It stays valid as `run->profile`.
 */
void profile_report(struct profile *profile, struct run *run, struct experiment *experiment);

/*
 * The place of the code at an offset from where a program or library is loaded. `project` may be
 * NULL. False if there is no line for it. Clear the place in either case.
 */
bool source_place_at(const struct project *project, const char *module, uint64_t offset,
                     struct source_place *place);
