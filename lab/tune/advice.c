/* What the user should do, from the survey and the decision. */
#include <math.h>

#include "lab/libraries/library.h"
#include "lab/programs/command_line.h"
#include "lab/tune/tune.h"
#include "reports/findings/programs.h"
#include "reports/profile.h"

/* Their names. The caller frees the array. */
static GPtrArray *sites_of(const struct candidate *candidate)
{
    GPtrArray *sites = g_ptr_array_new();
    EACH (const struct proposal, proposal, candidate->proposals)
        g_ptr_array_add(sites, (void *)proposal->site);
    return sites;
}

/*
 * Of the elapsed run. The busiest run has waited least for a core. Threads can make it more than 1,
 * which says nothing of waiting.
 */
static double busy_part(const struct tune *tune)
{
    const struct subject *baseline = &tune->baseline->subject;
    const struct result *timed = baseline->result;
    double part = baseline->run_ns / baseline->attempt_ns;
    for (guint i = 0; timed && i < timed->series[SERIES_CPU_NS]->len; i++)
        part =
            MAX(part, series_data(timed, SERIES_CPU_NS)[i] / series_data(timed, SERIES_WALL_NS)[i]);
    return MIN(part, 1);
}

static bool has_gain_predicted(const struct result *result)
{
    return result->figures[FIGURE_PREDICTED_RATIO] <= 1 - LEAST_SAVING;
}

/* For a site at which no change can be built, the replay is the only measurement. */
static enum outcome advise_from_replay(const struct tune *tune, const struct busy_map *map)
{
    struct findings *findings = tune->experiment->findings;
    const struct trace_site *site = map->recorded.site;
    const struct result *best = trial_best(map->replay, has_gain_predicted);
    if (best) {
        FINDING_ADD(findings, gain_only_predicted, site->name, site->library, best,
                    tune->baseline->subject.run_ns);
        return OUTCOME_MANUAL;
    }
    bool is_open = map->replay->results->len == 1;
    EACH (const struct result, result, map->replay->results)
        is_open |= result != trial_baseline(map->replay) &&
                   prediction_of(&map->recorded, map->replay, result).low <= 1 - LEAST_SAVING;
    FINDING_ADD(findings, site_not_swappable, site->name, site->library, is_open);
    return is_open ? OUTCOME_UNTESTED : OUTCOME_LEAVE;
}

/* A gain anywhere counts most, and then a doubt. */
static enum outcome weightier(enum outcome one, enum outcome other)
{
    return MIN(one, other);
}

static enum outcome describe_maps(const struct tune *tune)
{
    struct findings *findings = tune->experiment->findings;
    enum outcome outcome = OUTCOME_LEAVE;
    EACH (const struct busy_map, map, tune->survey.maps) {
        const struct trace_site *site = map->recorded.site;
        FINDING_ADD(findings, busy_site, site->name, site->maps, site->operations, site->share,
                    site->share * busy_part(tune));
        if (map->replay && !library_has_remedy(site->library, NULL))
            outcome = weightier(outcome, advise_from_replay(tune, map));
        if (!site_library(site)) {
            const struct peer *peer = peer_named(site->library);
            FINDING_ADD(findings, site_not_replayed, site->name, site->library,
                        peer ? peer_library(peer)->package : NULL);
            outcome = weightier(outcome, OUTCOME_UNTESTED);
        }
    }
    if (tune->untried_share > 0) {
        FINDING_ADD(findings, sites_left_out, tune->untried_share);
        outcome = weightier(outcome, OUTCOME_UNTESTED);
    }
    return outcome;
}

static void describe_idle_maps(const struct tune *tune)
{
    if (tune->survey.maps->len > 0 || !tune->sites || tune->sites->len == 0)
        return;
    double share = 0;
    EACH (const struct trace_site, site, tune->sites)
        share += site->share;
    FINDING_ADD(tune->experiment->findings, maps_are_idle, share);
}

/* A recorded site's name begins with its template, where it has one. */
static bool was_recorded(const struct tune *tune, const struct hotspot *map)
{
    const size_t length = map->type ? strcspn(map->type, "<") : 0;
    EACH (const struct trace_site, site, tune->sites)
        if (g_strcmp0(site->library, map->library) == 0 &&
            (!strchr(site->name, '<') ||
             strncmp(site->name, map->type ? map->type : "", length) == 0))
            return true;
    return false;
}

/* Nothing can be said for leaving a map that lab has not looked into. */
static enum outcome describe_unrecorded_maps(const struct tune *tune)
{
    const struct profile *profile = tune->survey.profile;
    if (!profile || !tune->sites || tune->decision.is_insisted)
        return OUTCOME_LEAVE;
    const struct hotspot *busiest = NULL;
    double share = 0;
    EACH (const struct hotspot, hotspot, profile->hotspots)
        if (hotspot->kind == HOTSPOT_MAP && !was_recorded(tune, hotspot)) {
            busiest = busiest ? busiest : hotspot;
            share += hotspot->share.estimate;
        }
    if (share < tune_least_share(tune))
        return OUTCOME_LEAVE;
    const struct capture *capture = library_capture(busiest->library);
    const bool needs_build = capture && capture->headers && !tune->copy;
    FINDING_ADD(tune->experiment->findings, map_not_recorded, busiest->type, share,
                project_name_of(&tune->project, busiest->place.file), busiest->place.line,
                needs_build);
    return needs_build ? OUTCOME_UNTESTED : OUTCOME_MANUAL;
}

static void recommend(const struct tune *tune)
{
    struct findings *findings = tune->experiment->findings;
    const struct candidate *best = tune->decision.best;
    const struct remedy *remedy = best->remedy;
    g_autoptr(GPtrArray) sites = sites_of(best);
    FINDING_ADD(findings, remedy_gains, remedy->summary, sites, best->result, best->varying);
    if (best->edits)
        patch_describe(tune);
    EACH (const struct proposal, proposal, best->proposals)
        if (!best->edits && remedy->instruct)
            remedy->instruct(remedy, proposal, findings);
    if (remedy->moves_entries && remedy->moves_entries(remedy))
        finding_add(findings, &entries_move, NULL);
}

/* Noise can deny the fastest candidate its verdict, and leave a lesser one as the best. */
static void describe_candidate(const struct tune *tune, const struct candidate *candidate)
{
    struct findings *findings = tune->experiment->findings;
    const struct candidate *best = tune->decision.best;
    const char *remedy = candidate->remedy->name;
    const struct result *result = candidate->result;
    g_autoptr(GPtrArray) sites = sites_of(candidate);
    const double predicted = prediction_ratio(candidate_prediction(candidate));
    if (candidate == best || candidate->was_split)
        return;
    if (setback_rejects(candidate->setback))
        FINDING_ADD(findings, remedy_rejected, remedy, sites, candidate->setback, candidate->cause);
    else if (candidate->setback)
        FINDING_ADD(findings, remedy_untested, remedy, sites, candidate->setback, candidate->cause);
    else if (candidate->is_waiting && predicted <= 1 - LEAST_SAVING)
        FINDING_ADD(tune->experiment->notes, remedy_not_built, remedy, predicted);
    else if (candidate_is_open(candidate) &&
             (!best || result->figures[FIGURE_RATIO] < best->result->figures[FIGURE_RATIO]))
        FINDING_ADD(findings, remedy_undecided, result);
    else if (result && !best)
        FINDING_ADD(findings, remedy_does_not_gain, result);
}

/* What broke one table may well break lab's, whose entries move too. */
static void offer_export(const struct tune *tune)
{
    const struct result *own = tune->own.result;
    EACH (const struct candidate, candidate, tune->decision.candidates)
        own = setback_rejects(candidate->setback) ? NULL : own;
    if (!own)
        return;
    const struct busy_map *map = tune->survey.maps->pdata[0];
    const double ratio = prediction_ratio(tune->own.prediction);
    double rivals = tune->decision.best ? tune->decision.best->result->figures[FIGURE_RATIO] : 1;
    EACH (const struct result, result, map->replay->results)
        rivals = fmin(rivals, prediction_of(&map->recorded, map->replay, result).estimate);
    if (!(ratio <= rivals - LEAST_SAVING))
        return;
    FINDING_ADD(tune->experiment->findings, own_table_saves_more, map->recorded.site->name, own,
                1 - ratio);
    g_autofree char *command = g_strconcat(own->texts[TEXT_PICK_EXPORT], " > map.h", NULL);
    FINDING_ADD(tune->experiment->findings, command_to_run, command);
}

static bool is_left_to_the_user(const struct proposal *proposal)
{
    return proposal->obstacle && proposal->prediction.low <= 1 - LEAST_SAVING;
}

static enum outcome describe_obstacles(const struct tune *tune)
{
    struct findings *findings = tune->experiment->findings;
    enum outcome outcome = OUTCOME_LEAVE;
    EACH (const struct proposal, proposal, tune->proposals) {
        if (!is_left_to_the_user(proposal))
            continue;
        const struct remedy *remedy = proposal->remedy;
        FINDING_ADD(findings, edit_not_possible, remedy->name, proposal->site, proposal->obstacle,
                    prediction_ratio(proposal->prediction), proposal->share);
        if (remedy->instruct)
            remedy->instruct(remedy, proposal, findings);
        outcome = OUTCOME_MANUAL;
    }
    return outcome;
}

static void add_change(GArray *changes, const struct tune *tune, const struct proposal *proposal)
{
    const struct advised_change change = {proposal->site, proposal->remedy->name,
                                          project_name_of(&tune->project, proposal->file),
                                          proposal->line};
    g_array_append_val(changes, change);
}

/* The changes are those that were measured or, failing that, those that are left to the user. */
static void conclude(const struct tune *tune, enum outcome outcome)
{
    struct findings *findings = tune->experiment->findings;
    const struct candidate *best = tune->decision.best;
    g_autoptr(GArray) changes = g_array_new(false, false, sizeof(struct advised_change));
    struct prediction prediction = NOTHING_CHANGED;
    EACH (const struct proposal, proposal, best ? best->proposals : tune->proposals)
        if (best || is_left_to_the_user(proposal)) {
            add_change(changes, tune, proposal);
            prediction = prediction_combine(prediction, proposal->prediction);
        }
    g_autofree char *patch = outcome == OUTCOME_PATCH ? patch_path(tune) : NULL;
    FINDING_ADD(findings, advice, outcome, changes, best ? best->result : NULL,
                prediction_ratio(prediction), patch,
                outcome == OUTCOME_UNTESTED ? tune->obstacle : NULL);
    if (!patch)
        return;
    g_autofree char *command = command_text((char **)(const char *[]){"git", "apply", patch, NULL});
    FINDING_ADD(findings, command_to_run, command);
}

enum outcome tune_advise(const struct tune *tune)
{
    enum outcome outcome = describe_maps(tune);
    outcome = weightier(outcome, describe_unrecorded_maps(tune));
    if (outcome == OUTCOME_LEAVE)
        describe_idle_maps(tune);
    if (tune->decision.best)
        recommend(tune);
    EACH (const struct candidate, candidate, tune->decision.candidates)
        describe_candidate(tune, candidate);
    outcome = weightier(outcome, describe_obstacles(tune));
    outcome = weightier(outcome, decision_outcome(&tune->decision));
    if (tune->unprofiled)
        FINDING_ADD(tune->experiment->findings, no_profile, tune->unprofiled);
    const bool has_seen_nothing = tune->unprofiled && tune->survey.maps->len == 0;
    outcome = tune->obstacle || has_seen_nothing ? weightier(outcome, OUTCOME_UNTESTED) : outcome;
    conclude(tune, outcome);
    if (!findings_find(tune->experiment->findings, &command_to_run)) /* one is enough */
        offer_export(tune);
    return outcome;
}
