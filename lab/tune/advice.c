/* What the user should do, from the predictions and the timed programs. */
#include <math.h>

#include "lab/libraries/library.h"
#include "lab/tune/tune.h"
#include "reports/findings/findings.h"

static struct words change(double ratio)
{
    return words_printf("%.2fx %s", MAX(ratio, 1 / ratio), ratio < 1 ? "faster" : "slower");
}

/* NULL unless one is predicted to make the program faster. */
static const struct result *best_in(const struct trial *replay)
{
    const struct result *best = NULL;
    EACH (const struct result, result, replay->results)
        if (result->figures[FIGURE_PREDICTED_RATIO] <
            (best ? best->figures[FIGURE_PREDICTED_RATIO] : 1))
            best = result;
    return best;
}

static void describe_site(const struct tune *tune, const struct tuned_site *tuned, bool is_first)
{
    const struct trace_site *site = tuned->site;
    const struct words maps =
        site->maps == 1
            ? words_printf("%s map takes", is_first ? "One" : "Another")
            : words_printf("%s maps of one kind take", words_count((double)site->maps).text);
    finding_add_sentence(tune->experiment, "%s about %s of this run: %s, %s operations.", maps.text,
                         words_percent(site->share).text, site->name,
                         words_about((double)site->operations).text);
    if (g_str_equal(site->library, "std"))
        return;
    const struct result *best = best_in(tuned->replay);
    const double saving = best ? 1 - best->figures[FIGURE_PREDICTED_RATIO] : 0;
    if (saving < LEAST_SAVING) {
        finding_add_sentence(tune->experiment,
                             "No other table is predicted to make the program faster there.");
        return;
    }
    finding_add_sentence(tune->experiment,
                         "lab cannot swap a table of %s, so this is only a prediction: the best in "
                         "the replay, %s, would save about %s ms, or %s of the run.",
                         site->library, best->variant,
                         words_number(saving * tune->baseline->subject.run_ns / 1e6).text,
                         words_percent(saving).text);
}

static void describe_edit(const struct tune *tune, const struct trace_site *site)
{
    const struct replacement *replacement = tune->best->replacement;
    const char *module = peer_library(peer_named(replacement->peer))->module;
    const bool is_set = site->value_size == 0;
    finding_add_sentence(
        tune->experiment,
        "In the source, include <%s>, and where it has %s write %s with the same arguments%s%s%s.",
        is_set ? replacement->set_header : replacement->map_header, site->name,
        is_set ? replacement->set : replacement->map,
        site->is_opaque ? ", naming the hash (std::hash, if it names none)" : "",
        module ? "; link with pkg-config's " : "", module ? module : "");
}

static bool is_inconclusive(const struct swap *swap)
{
    return swap->program && swap->program->subject.result->status == STATUS_OK &&
           swap->program->subject.result->verdict == VERDICT_INCONCLUSIVE;
}

/* Noise can deny the fastest table its verdict, and leave a lesser one as the best. */
static void name_inconclusive_leaders(const struct tune *tune)
{
    for (const struct swap *swap = tune->swaps; swap < tune->swaps + REPLACEMENTS; swap++)
        if (is_inconclusive(swap) && swap_measured(swap) < swap_measured(tune->best))
            finding_add_sentence(tune->experiment,
                                 "%s may be better: it looked %s, but its times varied too much "
                                 "for a verdict. Before you edit, run lab again with --with=%s, on "
                                 "an idle machine or with a longer --max-time.",
                                 swap->replacement->peer, change(swap_measured(swap)).text,
                                 swap->replacement->peer);
}

static void recommend(const struct tune *tune)
{
    const struct replacement *replacement = tune->best->replacement;
    const double predicted = prediction_ratio(swap_prediction(tune->best));
    const struct words aside = words_printf(" (predicted %s)", change(predicted).text);
    finding_add_sentence(tune->experiment, "With %s the program is %s%s, %s.",
                         tune->best->sites[0]->site->value_size ? replacement->map
                                                                : replacement->set,
                         change(swap_measured(tune->best)).text, isnan(predicted) ? "" : aside.text,
                         program_output_varies(tune->baseline) ? "but check its output yourself"
                                                               : "with the same output");
    name_inconclusive_leaders(tune);
    for (const struct tuned_site *const *tuned = tune->best->sites; *tuned; tuned++)
        describe_edit(tune, (*tuned)->site);
    if (replacement->is_flat)
        finding_add_sentence(tune->experiment,
                             "A flat map moves its entries as it grows. AddressSanitizer saw no "
                             "stale reference in this run, but another input may "
                             "have one: check that no pointer, reference or iterator into the map "
                             "outlives an insertion.");
}

static void explain_no_swap(const struct tune *tune)
{
    bool any_tried = false, any_installed = false, any_open = false;
    for (const struct swap *swap = tune->swaps; swap < tune->swaps + REPLACEMENTS; swap++) {
        any_tried |= swap->program != NULL;
        any_open |= is_inconclusive(swap);
        any_installed |= trial_result(tune->replayed[0].replay, swap->replacement->peer) != NULL;
    }
    finding_add_sentence(
        tune->experiment, "%s",
        any_open
            ? "No replacement was clearly faster in the program, but its times varied too much to "
              "rule a gain out; run lab on an idle machine, or allow more rounds with --max-time."
        : any_tried ? "No replacement was both sound and clearly faster in the program; leave the "
                      "maps as they are."
        : any_installed
            ? "No replacement is predicted to make the program faster; leave the maps as they are."
            : "No replacement is installed, so none was tried.");
}

/* False if there was none. */
static bool name_rejections(const struct tune *tune)
{
    const guint before = tune->experiment->findings->items->len;
    for (const struct swap *swap = tune->swaps; swap < tune->swaps + REPLACEMENTS; swap++) {
        const char *problem =
            swap->program ? swap->program->subject.result->texts[TEXT_PROBLEM] : NULL;
        if (problem)
            finding_add_sentence(tune->experiment, "%s was rejected: %.*s.",
                                 swap->replacement->peer, (int)strcspn(problem, ";\n"), problem);
    }
    return tune->experiment->findings->items->len > before;
}

static void offer_export(const struct tune *tune)
{
    const struct result *peer = best_in(tune->replayed->replay), *own = tune->own.result;
    const double saving =
        (peer ? peer->figures[FIGURE_PREDICTED_RATIO] : 1) - prediction_ratio(tune->own.prediction);
    if (!own || !(saving >= LEAST_SAVING))
        return;
    finding_add_sentence(tune->experiment,
                         "In the replay of %s, lab's %s saves %s of the run more than any "
                         "library's. It moves its entries as it grows, and has a C interface, "
                         "which `lab export` writes as below.",
                         tune->replayed->site->name, own->variant, words_percent(saving).text);
    g_autofree char *command = text_new("%s > map.h", own->texts[TEXT_PICK_EXPORT]);
    FINDING_ADD(tune->experiment->findings, command_to_run, command);
}

void tune_advise(const struct tune *tune)
{
    if (program_output_varies(tune->baseline))
        findings_add_sentence(
            tune->experiment->warnings,
            "the program's output differs from itself, from one run to the next, so a "
            "swap that changes it may go unnoticed; give it a fixed seed, and leave "
            "times out of its output");
    if (!tune->replayed[0].site ||
        (tune->replayed[0].site->share < tune_least_share(tune) && !tune->best)) {
        double share = 0;
        EACH (const struct trace_site, site, tune->sites)
            share += site->share;
        finding_add_sentence(tune->experiment, "Hash maps take %s of this run%s; leave them.",
                             words_percent(share).text,
                             share > 2 * tune_least_share(tune) ? ", but no one kind stands out"
                                                                : "");
        return;
    }
    bool can_swap = false;
    for (const struct tuned_site *tuned = tune->replayed; tuned->site; tuned++) {
        describe_site(tune, tuned, tuned == tune->replayed);
        can_swap |= g_str_equal(tuned->site->library, "std");
    }
    if (tune->best)
        recommend(tune);
    else if (can_swap)
        explain_no_swap(tune);
    if (!name_rejections(tune)) /* what broke one table may well break lab's */
        offer_export(tune);
}
