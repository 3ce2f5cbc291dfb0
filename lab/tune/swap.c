/* Rebuilds the program with each promising table at its busy sites, checks it and times it. */
#include <float.h>
#include <inttypes.h>
#include <math.h>

#include "lab/error.h"
#include "lab/libraries/library.h"
#include "lab/programs/folder.h"
#include "lab/recording/shims.h"
#include "lab/tune/tune.h"
#include "reports/finding.h"
#include "reports/words.h"

/* A swap that takes so much longer than the baseline hangs: in seconds, and in its runs. */
enum { LEAST_TIME_LIMIT = 10, LIMIT_IN_RUNS = 100 };
/* The part of the best predicted saving that another table must promise to be built with it. */
static const double CLOSE_TO_BEST = 0.75;
/* In seconds. The usual minute is too few rounds of a program that takes a second, if times vary.
 */
static const double PATIENCE = 150;

const struct replacement replacements[REPLACEMENTS] = {
    {"boost", "boost::unordered_flat_map", "boost::unordered_flat_set", "boost::hash",
     "boost/unordered/unordered_flat_map.hpp", "boost/unordered/unordered_flat_set.hpp", true},
    {"abseil", "absl::flat_hash_map", "absl::flat_hash_set", "absl::Hash",
     "absl/container/flat_hash_map.h", "absl/container/flat_hash_set.h", true},
    {"boost-node", "boost::unordered_map", "boost::unordered_set", "boost::hash",
     "boost/unordered/unordered_map.hpp", "boost/unordered/unordered_set.hpp", false},
};

static char *settings_for(const struct swap *swap, const char *proofs)
{
    const struct replacement *replacement = swap->replacement;
    GString *settings = g_string_new(NULL);
    g_string_printf(settings,
                    "#include <%s>\n#include <%s>\n#define LAB_MAP %s\n#define LAB_SET %s\n#define "
                    "LAB_HASH %s\n",
                    replacement->map_header, replacement->set_header, replacement->map,
                    replacement->set, replacement->hash);
    settings_define_text(settings, "LAB_PROOFS", proofs);
    g_string_append(settings, "#define LAB_SWAPPED_TYPES 0");
    for (const struct tuned_site *const *tuned = swap->sites; *tuned; tuned++)
        g_string_append_printf(settings, ", 0x%" PRIx64 "u", (*tuned)->site->type_id);
    return g_string_free(g_string_append_c(settings, '\n'), false);
}

static bool check_proofs(const struct swap *swap, const char *proofs, bool is_sanitized,
                         GError **error)
{
    for (const struct tuned_site *const *tuned = swap->sites; *tuned; tuned++) {
        const struct trace_site *site = (*tuned)->site;
        g_autofree char *proof = g_strdup_printf("%s/%016" PRIx64 "%s", proofs, site->type_id,
                                                 is_sanitized ? "-sanitized" : "");
        if (!g_file_test(proof, G_FILE_TEST_EXISTS))
            return lab_fail(error,
                            "%s did not reach %s in the program that ran; have the build find its "
                            "compiler through PATH or CXX",
                            is_sanitized ? "the sanitizer" : "the swap", site->name);
    }
    return true;
}

/*
 * If the program uses the table's library itself, one of its headers may be half read when
 * <unordered_map> calls for the table. Reading the table first mends that, but slows every compile.
 */
static char *build_swap(struct tune *tune, struct swap *swap, const char *headers,
                        bool is_sanitized, GError **error)
{
    const struct replacement *replacement = swap->replacement;
    g_autofree char *purpose =
        g_strdup_printf("with %s%s", replacement->map, is_sanitized ? " and ASan" : "");
    g_autofree char *quoted = g_shell_quote(headers);
    g_autofree char *flags = g_strdup_printf(
        "-isystem %s %s %s", quoted, swap->is_read_first ? "-include lab/first.h" : "",
        is_sanitized ? "-fsanitize=address -fsanitize-recover=address -O1 -g1 -fno-lto -w" : "");
    g_autoptr(GStrvBuilder) linker = g_strv_builder_new();
    peer_add_flags(peer_named(replacement->peer), linker);
    g_strv_builder_add(linker, "-lstdc++");
    g_auto(GStrv) words = g_strv_builder_end(linker);
    g_autofree char *libraries = command_text(words);
    const bool is_last_try = swap->is_read_first || is_sanitized;
    char *copy =
        project_build(&tune->project, (struct additions){purpose, NULL, headers, flags, libraries},
                      tune->argv, is_last_try ? error : NULL);
    if (copy || is_last_try)
        return copy;
    swap->is_read_first = true;
    return build_swap(tune, swap, headers, is_sanitized, error);
}

/*
 * Only the use of freed memory can come from entries that moved. Many programs have other faults
 * as they are, and a swap is not blamed for those.
 */
static bool check_sanitizer_logs(const struct tune *tune, const char *folder, GError **error)
{
    g_autoptr(GRegex) summary =
        g_regex_new("SUMMARY: AddressSanitizer: (.{1,300})", G_REGEX_RAW, 0, NULL);
    g_autoptr(GDir) logs = g_dir_open(folder, 0, NULL);
    bool has_other = false;
    for (const char *name; logs && (name = g_dir_read_name(logs));) {
        g_autofree char *path = g_build_filename(folder, name, NULL), *log = NULL;
        g_autoptr(GMatchInfo) match = NULL;
        if (!g_file_get_contents(path, &log, NULL, NULL))
            continue;
        for (g_regex_match(summary, log, 0, &match); g_match_info_matches(match);
             g_match_info_next(match, NULL)) {
            g_autofree char *in_copy = g_match_info_fetch(match, 1);
            g_autofree char *fault =
                paths_moved(in_copy, tune->project.place, tune->project.folder);
            if (g_str_has_prefix(fault, "heap-use-after-free") ||
                g_str_has_prefix(fault, "use-after-poison"))
                return lab_fail(error, "it uses memory that is gone: %s", fault);
            if (!has_other)
                findings_add_sentence(
                    tune->experiment->warnings,
                    "AddressSanitizer found a fault that entries which move do not "
                    "explain, and which the program may have as it is: %s",
                    fault);
            has_other = true;
        }
    }
    return true;
}

/* Builds and runs the program, and checks that the swap is in it and does no harm. */
static bool try_swap(struct tune *tune, struct swap *swap, bool is_sanitized,
                     struct program_subject *program, GError **error)
{
    g_autofree char *headers =
        g_strdup_printf("%s/%s%s", tune->project.workspace->scratch, swap->replacement->peer,
                        is_sanitized ? "-sanitized" : "");
    g_autofree char *proofs = g_build_filename(headers, "proofs", NULL),
                    *settings = settings_for(swap, proofs);
    g_autofree char *options = g_strdup_printf(
        "detect_leaks=0:halt_on_error=0:print_summary=1:log_path=\"%s/log\"", proofs);
    if (!shims_write(headers, settings, error) ||
        !(program->copy = build_swap(tune, swap, headers, is_sanitized, error)))
        return false;
    program->time_limit =
        MIN(program->time_limit * (is_sanitized ? 4 : 1),
            LEAST_TIME_LIMIT + LIMIT_IN_RUNS * tune->baseline->subject.attempt_ns / 1e9);
    program->remedy = NULL;
    g_mkdir_with_parents(proofs, 0700);
    g_autoptr(GError) failure = NULL;
    program->sanitizer_options = is_sanitized ? options : NULL;
    const bool ran = program_try(program, is_sanitized ? 1 : 2, &failure);
    program->sanitizer_options = NULL;
    const bool is_sound = check_sanitizer_logs(tune, proofs, error) &&
                          (ran || lab_fail(error, "%s", failure->message)) &&
                          check_proofs(swap, proofs, is_sanitized, error);
    folder_remove(proofs);
    return is_sound && (is_sanitized || !program_output_differs(program, tune->baseline) ||
                        lab_fail(error, "it changes the program's output, as when that depends on "
                                        "the order of a map's entries"));
}

double swap_measured(const struct swap *swap)
{
    return swap->program->subject.result->figures[FIGURE_RATIO];
}

static struct swap *fastest(struct tune *tune)
{
    struct swap *best = NULL;
    for (struct swap *swap = tune->swaps; swap < tune->swaps + REPLACEMENTS; swap++)
        if (swap->program && swap->program->subject.result->verdict == VERDICT_FASTER &&
            (!best || swap_measured(swap) < swap_measured(best)))
            best = swap;
    return best;
}

/* One equal output does not show that no reference into a map outlived an insertion. */
static void choose_best(struct tune *tune)
{
    while ((tune->best = fastest(tune))) {
        g_autoptr(ProgramSubject) sanitized =
            program_subject_new(&tune->project, tune->argv, NULL, NULL);
        g_autoptr(GError) problem = NULL;
        if (try_swap(tune, tune->best, true, sanitized, &problem))
            return;
        result_stop(tune->best->program->subject.result, STATUS_FAILED,
                    "it was %s, but under AddressSanitizer %s",
                    words_change(swap_measured(tune->best)).text, problem->message);
    }
}

/* One site whose order or references matter should not cost the gain at the costliest. */
static void add_swap(struct tune *tune, struct swap *swap, struct result *result)
{
    g_autoptr(GError) problem = NULL;
    result->figures[FIGURE_PREDICTED_RATIO] = prediction_ratio(swap_prediction(swap));
    swap->program = program_subject_new(&tune->project, tune->argv, NULL, result);
    if (try_swap(tune, swap, false, swap->program, &problem))
        return;
    if (!swap->sites[1]) {
        result_stop(result, STATUS_FAILED, "%s", problem->message);
        return;
    }
    findings_add_sentence(result->notes,
                          "It was tried at the costliest site alone, since at all: %.*s.",
                          (int)strcspn(problem->message, ";\n"), problem->message);
    swap->sites[1] = NULL;
    program_subject_free(swap->program);
    add_swap(tune, swap, result);
}

/* The most that it may save. */
static double saving_of(const struct swap *swap)
{
    return swap->sites[0] ? 1 - swap_prediction(swap).low : -INFINITY;
}

/* Builds and times those not yet tried that promise to save so much. */
static bool try_swaps(struct tune *tune, double least_saving, GError **error)
{
    g_autoptr(GPtrArray) subjects = g_ptr_array_new();
    g_autofree char *title = command_text(tune->argv);
    struct trial *trial = NULL;
    for (struct swap *swap = tune->swaps; swap < tune->swaps + REPLACEMENTS; swap++) {
        if (swap->program || saving_of(swap) < least_saving)
            continue;
        if (!trial) {
            trial = program_trial_new(tune->experiment, title);
            tune->baseline->subject.result = trial_add_result(trial, "std");
            g_ptr_array_add(subjects, tune->baseline);
        }
        add_swap(tune, swap, trial_add_result(trial, swap->replacement->peer));
        g_ptr_array_add(subjects, swap->program);
    }
    struct method method = tune->method;
    method.patience = method.max_time > 0 ? 0 : PATIENCE;
    if (trial && !programs_time(subjects, method, tune->project.workspace, error))
        return false;
    choose_best(tune);
    return true;
}

/* Each costs a whole build, so those far behind the best wait until the others have failed. */
bool tune_swap(struct tune *tune, GError **error)
{
    if (tune->is_insisted)
        return try_swaps(tune, -DBL_MAX, error);
    double most = 0;
    for (size_t i = 0; i < REPLACEMENTS; i++)
        most = MAX(most, saving_of(&tune->swaps[i]));
    if (!try_swaps(tune, MAX(most * CLOSE_TO_BEST, LEAST_SAVING), error) ||
        (!tune->best && !try_swaps(tune, LEAST_SAVING, error)))
        return false;
    for (const struct swap *swap = tune->swaps; swap < tune->swaps + REPLACEMENTS; swap++)
        if (!swap->program && saving_of(swap) >= LEAST_SAVING)
            findings_add_sentence(tune->experiment->notes,
                                  "%s promises less, and was not built; --with=%s tries it.",
                                  swap->replacement->map, swap->replacement->peer);
    return true;
}
