#include "lab/programs/sites.h"

#include <jansson.h>
#include <math.h>

#include "jit/peers/peer.h"
#include "lab/console.h"
#include "lab/error.h"
#include "reports/findings/findings.h"
#include "reports/saved/saved.h"
#include "reports/writing/terminal.h"

static void write_json(GString *out, const GPtrArray *sites)
{
    json_auto_t *root =
        json_pack("{si ss s[]}", "schema", SAVED_SCHEMA, "version", LAB_VERSION, "sites");
    EACH (const struct trace_site, site, sites) {
        g_autofree char *library = text_new("%s", site->library);
        json_t *listed =
            json_pack("{ss ss ss sI sI sI sI}", "name", site->name, "library", library, "key_type",
                      site_key_type_name(site), "value_size", (json_int_t)site->value_size, "maps",
                      (json_int_t)site->maps, "operations", (json_int_t)site->operations,
                      "peak_entries", (json_int_t)site->peak_entries);
        if (!isnan(site->share))
            json_object_set_new(listed, "share", json_real(site->share));
        json_array_append_new(json_object_get(root, "sites"), listed);
    }
    g_autofree char *text = json_dumps(root, JSON_INDENT(1));
    g_string_append_printf(out, "%s\n", text);
}

static void add_recording_notes(const struct trace_site *site, GPtrArray *notes)
{
    if (site->is_opaque)
        sentences_add_once(notes, "An opaque key has a hash or an equality of its own, and only "
                                  "its hash was recorded. A replay "
                                  "leaves out the time to hash and compare such keys, and takes "
                                  "two with one hash for one.");
}

static void write_text(GString *out, const GPtrArray *sites)
{
    const struct terminal terminal = {out, console_has_colour()};
    g_autoptr(GPtrArray) notes = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; i < sites->len; i++) {
        const struct trace_site *site = sites->pdata[i];
        terminal_paragraph(terminal, INK_BOLD, 0, 8, "site %u: %s", i + 1, site->name);
        terminal_paragraph(terminal, INK_PLAIN, 2, 4,
                           "%s operations on %s map%s of up to %s %s; %s keys, values of %s bytes",
                           words_count((double)site->operations).text,
                           words_count((double)site->maps).text, site->maps == 1 ? "" : "s",
                           words_count((double)site->peak_entries).text,
                           site->peak_entries == 1 ? "entry" : "entries", site_key_type_name(site),
                           words_count((double)site->value_size).text);
        if (!isnan(site->share))
            terminal_paragraph(terminal, INK_PLAIN, 2, 4, "%s of the program's time",
                               words_percent(site->share).text);
        add_recording_notes(site, notes);
    }
    EACH (const char, note, notes)
        terminal_paragraph(terminal, INK_FAINT, 0, 2, "%s", note);
}

bool sites_show(const char *path, const struct format *format, GError **error)
{
    if (format != &text_format && format != &json_format)
        return usage_fail(error, "--sites has no %s format; give text or json", format->name);
    g_autoptr(GPtrArray) sites = trace_sites(path, true, error);
    if (!sites)
        return false;
    g_autoptr(GString) out = g_string_new(NULL);
    (format == &json_format ? write_json : write_text)(out, sites);
    return console_write(out, error);
}

const struct table *site_library(const struct trace *trace)
{
    const struct table *table = trace && trace->site ? table_named(trace->site->library) : NULL;
    return table && table_is_peer(table) && peer_check_installed(table, NULL) ? table : NULL;
}

void site_add_notes(const struct trace_site *site, GPtrArray *notes)
{
    add_recording_notes(site, notes);
    if (site->usage.has_assertions)
        sentences_add_once(notes, "The program is built without -DNDEBUG, and so are the C++ "
                                  "tables here: their assertions slow Abseil's most.");
    if (site->usage.owns_texts)
        sentences_add_once(notes, "The C++ tables copy each new text, as std::string does; the "
                                  "others are replayed without a copy, which flatters them.");
    if (site->value_size > MAX_VALUE_BYTES)
        sentences_add_once(
            notes,
            "Values of more than %d bytes are replayed at that size, which flatters a flat table.",
            MAX_VALUE_BYTES);
}

char *site_replay_doubt(const struct trace_site *site, double program_ns,
                        const struct trial *replay)
{
    static const double LEAST_COVERAGE = 1.0 / 3;
    const double coverage = trial_baseline(replay)->figures[FIGURE_NS_PER_UNIT] *
                            (double)site->operations / (site->share * program_ns);
    if (!(coverage < LEAST_COVERAGE))
        return NULL;
    return text_new(
        "A replay of %s has only %s of the time that the program spends there, so its "
        "prediction is a guess. The rest may go to a weak or slow hash, to copying keys and "
        "values, or to a build without optimisation.",
        site->name, words_percent(coverage).text);
}

static void predict(struct experiment *experiment, const struct trial *trial,
                    const struct trace *trace)
{
    const double whole = trace->program_ns, share = trace->site->share;
    const struct result *best = NULL;
    EACH (struct result, result, trial->results) {
        result->figures[FIGURE_PREDICTED_RATIO] = 1 - share * (1 - result->figures[FIGURE_RATIO]);
        if (result->verdict == VERDICT_FASTER &&
            (!best || result->figures[FIGURE_RATIO] < best->figures[FIGURE_RATIO]))
            best = result;
    }
    EACH (const struct result, result, trial->results)
        if (result->verdict == VERDICT_FASTER &&
            g_strcmp0(result->texts[TEXT_PICK_PLACE], "winner") == 0)
            best = result;
    /* A command that ends the findings stays at their end. */
    GPtrArray *findings = experiment->findings;
    const struct finding *last = findings->len ? findings->pdata[findings->len - 1] : NULL;
    void *command = last && last->kind == FINDING_COMMAND
                        ? g_ptr_array_steal_index(findings, findings->len - 1)
                        : NULL;
    finding_add_sentence(experiment, "These maps take about %s of the program's %s.",
                         words_percent(share).text, words_time(whole).text);
    if (best)
        finding_add_sentence(
            experiment, "With %s it would save about %s ms, or %s of the run.", best->variant,
            words_number(whole * (1 - best->figures[FIGURE_PREDICTED_RATIO]) / 1e6).text,
            words_percent(1 - best->figures[FIGURE_PREDICTED_RATIO]).text);
    g_autofree char *doubt = site_replay_doubt(trace->site, whole, trial);
    if (doubt)
        finding_add_sentence(experiment, "%s `lab tune` tries tables in the program itself.",
                             doubt);
    if (command)
        g_ptr_array_add(findings, command);
}

void prediction_add(struct experiment *experiment, const struct trace *trace)
{
    if (!trace || !trace->site)
        return;
    site_add_notes(trace->site, experiment->notes);
    EACH (const struct trial, trial, experiment->trials)
        if (!isnan(trace->site->share) && g_str_equal(trial->workload, replay_workload.name) &&
            g_strcmp0(pairs_value(trial_baseline(trial)->axes, "table"), trace->site->library) == 0)
            predict(experiment, trial, trace);
}
