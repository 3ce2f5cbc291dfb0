/* What the user should do, from the predictions and the timed programs. */
#include <math.h>

#include "jit/peers/peer.h"
#include "lab/tune/tune.h"
#include "reports/findings/findings.h"

/* One of lab's tables is worth the work of porting when it takes this share of the best peer's
 * time. */
static const double CLEARLY_FASTER = 0.9;

static struct words change(double ratio)
{
    return words_printf("%.2fx %s", MAX(ratio, 1 / ratio), ratio < 1 ? "faster" : "slower");
}

static const struct result *best_in(const struct trial *replay, bool among_peers)
{
    const struct result *best = NULL;
    EACH (const struct result, result, replay->results)
        if (table_is_peer(table_named(result->variant)) == among_peers &&
            result_has(result, FIGURE_RATIO) &&
            (!best || result->figures[FIGURE_RATIO] < best->figures[FIGURE_RATIO]))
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
                         words_percent(tuned->share).text, site->name,
                         words_about((double)site->operations).text);
    if (tuned->is_swapped)
        return;
    const struct result *peer = best_in(tuned->replay, true), *own = best_in(tuned->replay, false);
    const struct result *best =
        own && own->figures[FIGURE_RATIO] < peer->figures[FIGURE_RATIO] ? own : peer;
    const double saving = tuned->share * (1 - best->figures[FIGURE_RATIO]);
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
    const char *module = peer_of(table_named(replacement->peer))->module;
    const bool is_set = site->value_size == 0;
    finding_add_sentence(
        tune->experiment,
        "In the source, include <%s>, and where it has %s write %s with the same arguments%s%s%s.",
        is_set ? replacement->set_header : replacement->map_header, site->name,
        is_set ? replacement->set : replacement->map,
        site->is_opaque ? ", naming the hash (std::hash, if it names none)" : "",
        module ? "; link with pkg-config's " : "", module ? module : "");
}

static void recommend(const struct tune *tune)
{
    const struct replacement *replacement = tune->best->replacement;
    finding_add_sentence(tune->experiment, "With %s the program is %s (predicted %s), %s.",
                         replacement->map,
                         change(tune->best->program->subject.result->figures[FIGURE_RATIO]).text,
                         change(tune->best->predicted).text,
                         program_output_varies(tune->baseline) ? "but check its output yourself"
                                                               : "with the same output");
    for (guint i = 0; i < tune->replayed->len; i++)
        if (g_array_index(tune->replayed, struct tuned_site, i).is_swapped)
            describe_edit(tune, g_array_index(tune->replayed, struct tuned_site, i).site);
    if (replacement->is_flat)
        finding_add_sentence(tune->experiment,
                             "A flat map moves its entries as it grows. AddressSanitizer saw no "
                             "stale reference in this run, but another input may "
                             "have one: check that no pointer, reference or iterator into the map "
                             "outlives an insertion.");
}

static void explain_no_swap(const struct tune *tune)
{
    bool any_tried = false, any_installed = false;
    for (const struct swap *swap = tune->swaps; swap < tune->swaps + REPLACEMENTS; swap++) {
        any_tried |= swap->program != NULL;
        any_installed |= !isnan(swap->predicted);
    }
    finding_add_sentence(
        tune->experiment, "%s",
        any_tried ? "No replacement was both sound and clearly faster in the program; leave the "
                    "maps as they are."
        : any_installed
            ? "No replacement is predicted to make the program faster; leave the maps as they are."
            : "No replacement is installed, so none was tried.");
}

/* An opaque site's keys are not the program's, so a table for them would be of no use. */
static void offer_export(const struct tune *tune, const struct tuned_site *tuned)
{
    const struct result *peer = best_in(tuned->replay, true), *own = best_in(tuned->replay, false);
    const struct trace_site *site = tuned->site;
    if (!own || site->is_opaque || site->value_size > MAX_VALUE_BYTES ||
        own->verdict != VERDICT_FASTER ||
        own->figures[FIGURE_RATIO] > CLEARLY_FASTER * peer->figures[FIGURE_RATIO])
        return;
    const double saving = tuned->share * (peer->figures[FIGURE_RATIO] - own->figures[FIGURE_RATIO]);
    finding_add_sentence(tune->experiment,
                         "In the replay, lab's %s table beats them all, by a further %s of the "
                         "run. It has a C interface, and this writes it:",
                         own->variant, words_percent(saving).text);
    finding_add(tune->experiment,
                (struct finding){
                    FINDING_COMMAND,
                    .text = text_new(
                        "lab export --table=%s --hash=%s --key-type=%s --value-size=%u > map.h",
                        own->variant, tune_hash_for(site), site->key_type->name,
                        (unsigned)site->value_size)});
}

void tune_advise(const struct tune *tune)
{
    const struct tuned_site *sites = (const struct tuned_site *)tune->replayed->data;
    if (tune->replayed->len == 0 || (sites[0].share < LEAST_SHARE && !tune->best)) {
        finding_add_sentence(tune->experiment, "Hash maps take %s of this run; leave them.",
                             words_percent(tune->share).text);
        return;
    }
    bool any_swapped = false;
    for (guint i = 0; i < tune->replayed->len && (i == 0 || sites[i].share >= LEAST_SHARE); i++) {
        describe_site(tune, &sites[i], i == 0);
        any_swapped |= sites[i].is_swapped;
    }
    if (program_output_varies(tune->baseline))
        finding_add_sentence(tune->experiment,
                             "The program's output differs from itself, from one run to the next, "
                             "so a swap that changes it may go unnoticed.");
    if (tune->best)
        recommend(tune);
    else if (any_swapped)
        explain_no_swap(tune);
    offer_export(tune, &sites[0]);
}
