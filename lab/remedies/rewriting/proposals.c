/* Chooses the hotspots of a survey that a rewriter is for, and makes a proposal of each. */
#include "lab/error.h"
#include "lab/files/folder.h"
#include "lab/remedies/rewriting/rewriting.h"

enum { MOST_SITES = 6 };
/* A line with less is not worth a maintainer's review, even beside others. */
static const double LEAST_SITE_SHARE = 0.01;

static GPtrArray *busy_hotspots(const struct rewriter *rewriter, const struct survey *survey)
{
    GPtrArray *busy = g_ptr_array_new();
    if (!survey->profile)
        return busy;
    double share = 0;
    EACH (struct hotspot, hotspot, survey->profile->hotspots)
        if (hotspot->kind == rewriter->kind && hotspot->share.estimate >= LEAST_SITE_SHARE &&
            busy->len < MOST_SITES && (!rewriter->suits || rewriter->suits(hotspot))) {
            g_ptr_array_add(busy, hotspot);
            share += hotspot->share.estimate;
        }
    if (share < survey->least_share)
        g_ptr_array_set_size(busy, 0);
    return busy;
}

/* In the copy's turn. */
static bool work_out(const struct rewriter *rewriter, struct rewrite *rewrite,
                     const struct survey *survey, GError **error)
{
    const struct project *project = survey->project;
    const char *file = rewrite->hotspot->place.file;
    if (!survey->copy)
        return lab_fail(error, "without --build, lab does not know how it is compiled");
    if (!file)
        return lab_fail(error, "its code has no debug information");
    if (rewrite->hotspot->is_inlined_from_elsewhere)
        return lab_fail(error, "it is inlined there from a header outside this folder");
    if (!path_is_within(file, project->folder))
        return lab_fail(error, "its file is outside this folder");
    g_autofree char *twin = project_twin(project, file);
    if (g_hash_table_contains(survey->copy->made, twin + strlen(project->place)))
        return lab_fail(error, "the build generates its file");
    return rewrite_work_out(rewriter, rewrite, survey->compilations, twin,
                            project->workspace->scratch, error);
}

static GPtrArray *rewrites_of(const struct rewriter *rewriter, const GPtrArray *hotspots,
                              const struct survey *survey)
{
    GPtrArray *rewrites = g_ptr_array_new_with_free_func((GDestroyNotify)rewrite_free);
    EACH (const struct hotspot, hotspot, hotspots) {
        struct rewrite *rewrite = rewrite_new(rewriter, hotspot);
        g_autoptr(GError) obstacle = NULL;
        progress_show(&survey->project->workspace->progress, "reading %s", rewrite->site);
        if (!work_out(rewriter, rewrite, survey, &obstacle))
            rewrite->obstacle = text_new("%s", obstacle->message);
        g_ptr_array_add(rewrites, rewrite);
    }
    return rewrites;
}

/* One kernel stands beside the program's result, so it is that of the costliest edited line. */
static const struct rewrite *shown_rewrite(const GPtrArray *rewrites)
{
    EACH (const struct rewrite, rewrite, rewrites)
        if (!rewrite->obstacle)
            return rewrite;
    return rewrites->pdata[0];
}

bool rewriter_propose(const struct rewriter *rewriter, const struct remedy *remedy,
                      const struct survey *survey, GPtrArray *proposals, GError **error)
{
    g_autoptr(GPtrArray) hotspots = busy_hotspots(rewriter, survey);
    if (hotspots->len == 0)
        return true;
    if (survey->copy && !copy_take_turn(survey->copy, error))
        return false;
    g_autoptr(GPtrArray) rewrites = rewrites_of(rewriter, hotspots, survey);
    if (survey->copy && !copy_end_turn(survey->copy, error))
        return false;

    const struct rewrite *shown = shown_rewrite(rewrites);
    g_autoptr(Run) unreported = run_new();
    while (rewrites->len > 0) {
        struct rewrite *rewrite = g_ptr_array_steal_index(rewrites, 0);
        struct experiment *experiment =
            rewrite == shown ? survey->experiment : run_add_experiment(unreported);
        const struct proposal proposal = {
            .site = rewrite->site,
            .share = rewrite->hotspot->share.estimate,
            .prediction = rewriter->predict(remedy, rewrite, survey, experiment),
            .subject = rewrite,
            .free_subject = (GDestroyNotify)rewrite_free,
            .file = rewrite->hotspot->place.file,
            .line = rewrite->hotspot->place.line,
            .obstacle = rewrite->obstacle,
        };
        g_ptr_array_add(proposals, g_memdup2(&proposal, sizeof proposal));
    }
    return true;
}

bool rewriter_draft(const struct rewriter *rewriter, struct draft *draft, GError **error)
{
    g_autoptr(GPtrArray) rewrites = g_ptr_array_new();
    EACH (const struct proposal, proposal, draft->proposals)
        g_ptr_array_add(rewrites, proposal->subject);
    return rewrites_edit(rewriter, rewrites, draft->edits, error);
}
