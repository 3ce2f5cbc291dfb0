#include "workloads/traces/selection.h"

#include <inttypes.h>
#include <math.h>

#include "workloads/error.h"

enum { MOST_LISTED = 20 }; /* sites in the title of a replay */

struct place {
    bool is_decided, is_played, has_maps;
    uint32_t first_map, maps;
};

static size_t count_choices(const struct trace_part *part)
{
    size_t count = 0;
    while (count < TRACE_MAX_CHOICES && (part->sites[count].rank || part->sites[count].name))
        count++;
    return count;
}

static uint64_t last_rank(const struct trace_part *part)
{
    uint64_t last = 0;
    for (size_t i = 0; i < TRACE_MAX_CHOICES; i++)
        last = MAX(last, part->sites[i].rank);
    return last;
}

static struct place *place_of(struct selection *selection, const struct trace_site *site)
{
    if (site->order >= selection->places->len)
        g_array_set_size(selection->places, site->order + 1);
    return &g_array_index(selection->places, struct place, site->order);
}

/* The rank is 0 for a numbered map that is met without a survey. */
static bool decide(struct selection *selection, const struct trace_site *site, uint32_t rank,
                   uint32_t maps)
{
    const struct trace_part *part = selection->part;
    const size_t count = count_choices(part);
    bool is_played = part->has_all_sites || (count == 0 && rank <= 1);
    for (size_t i = 0; i < count; i++) {
        const struct site_choice *wanted = &part->sites[i];
        if (wanted->name ? g_str_equal(wanted->name, site->name) : wanted->rank == rank)
            is_played = selection->is_found[i] = true;
    }
    *place_of(selection, site) = (struct place){true, is_played, .maps = maps};
    return is_played;
}

static bool are_replayed_alike(const struct trace_site *one, const struct trace_site *other)
{
    return g_str_equal(one->library, other->library) &&
           site_played_value_size(one) == site_played_value_size(other) &&
           memcmp(&one->usage, &other->usage, sizeof one->usage) == 0;
}

static double share_of(const GPtrArray *sites)
{
    double share = 0;
    for (guint i = 0; i < sites->len; i++) {
        const struct trace_site *site = sites->pdata[i];
        if (!are_replayed_alike(site, sites->pdata[0]))
            return NAN; /* the replay differs from the program, so it can predict nothing */
        share += site->share;
    }
    return share > 1 ? 1 : share;
}

/* One table plays them all, so it is that of the first site with the largest values. */
static void join(struct selection *selection, const GPtrArray *sites, const char *ranks)
{
    const struct trace_site *largest = sites->pdata[0];
    uint64_t maps = 0, operations = 0;
    bool has_one_library = true, has_one_size = true;
    for (guint i = 0; i < sites->len; i++) {
        const struct trace_site *site = sites->pdata[i];
        maps += site->maps;
        operations += site->operations;
        has_one_library &= g_str_equal(site->library, largest->library);
        has_one_size &= site_played_value_size(site) == site_played_value_size(largest);
        if (site_played_value_size(site) > site_played_value_size(largest))
            largest = site;
    }
    struct trace_site *joined = selection->site = g_memdup2(largest, sizeof *largest);
    joined->name = sites->len == 1             ? g_strdup(largest->name)
                   : sites->len <= MOST_LISTED ? g_strconcat("sites ", ranks, NULL)
                                               : g_strdup_printf("%u sites", sites->len);
    joined->maps = maps;
    joined->operations = operations;
    joined->share = share_of(sites);
    joined->free_slots = NULL;
    if (!has_one_library)
        joined->library[0] = '\0';
    selection->subject =
        sites->len == 1
            ? g_strdup_printf("site %s (%s)", ranks, joined->name)
            : g_strconcat(joined->name, has_one_size ? "" : " (all with the largest one's values)",
                          NULL);
}

/* A fault in the file is left for the second reading, which knows how much is usable. */
static bool choose_by_survey(struct selection *selection, struct decoder *decoder, GError **error)
{
    g_autoptr(GPtrArray) sites = NULL, played = g_ptr_array_new();
    g_autoptr(GError) fault = NULL;
    g_autoptr(GString) ranks = g_string_new(NULL);
    decoder_survey(decoder, false, &sites, &fault);
    for (guint i = 0; i < sites->len; i++) {
        struct trace_site *site = sites->pdata[i];
        if (decide(selection, site, i + 1, decoder->has_numbered_maps ? 1 : site->slots)) {
            g_string_append_printf(ranks, "%s%u", played->len ? "," : "", i + 1);
            g_ptr_array_add(played, site);
        }
    }
    const uint64_t last = last_rank(selection->part);
    if (fault && (last > sites->len || played->len == 0))
        return workload_fail(error, "%s", fault->message);
    if (last > sites->len && sites->len > 0)
        return workload_fail(error,
                             "%s has no site %" PRIu64
                             "; choose from 1 to %u, which `lab replay --sites` lists",
                             decoder->name, last, sites->len);
    if (!selection_check_names(selection, decoder->name, error))
        return false;
    if (!decoder->has_numbered_maps && played->len > 0) {
        join(selection, played, ranks->str);
        selection->program_ns = decoder->program_ns;
    }
    return decoder_rewind(decoder, error);
}

bool selection_make(struct selection *selection, const struct trace_part *part,
                    struct decoder *decoder, GError **error)
{
    *selection = (struct selection){part, g_array_new(false, true, sizeof(struct place))};
    /* Version 2 has told which kind of sites it has by the time that it creates a map. */
    for (struct record record = {0}; !decoder->has_numbered_maps && !record.map;) {
        if (!decoder_next(decoder, &record, error))
            return false;
        if (record.kind == RECORD_END)
            return decoder_fail_empty(decoder, error);
    }
    return (decoder->has_numbered_maps && last_rank(part) == 0) ||
           choose_by_survey(selection, decoder, error);
}

bool selection_place(struct selection *selection, const struct trace_site *site,
                     uint32_t *first_map)
{
    struct place *place = place_of(selection, site);
    if (!place->is_decided && !selection->site)
        decide(selection, site, 0, 1);
    if (place->is_played && !place->has_maps) {
        place->has_maps = true;
        place->first_map = selection->maps;
        selection->maps += place->maps;
    }
    *first_map = place->first_map;
    return place->is_played;
}

bool selection_check_names(const struct selection *selection, const char *file, GError **error)
{
    for (size_t i = 0; i < TRACE_MAX_CHOICES; i++)
        if (selection->part->sites[i].name && !selection->is_found[i])
            return workload_fail(error,
                                 "%s has no site named '%s'; give a number or a name that `lab "
                                 "replay --sites` lists",
                                 file, selection->part->sites[i].name);
    return true;
}

void selection_clear(struct selection *selection)
{
    g_clear_pointer(&selection->places, g_array_unref);
    g_clear_pointer(&selection->site, trace_site_free);
    g_clear_pointer(&selection->subject, g_free);
}
