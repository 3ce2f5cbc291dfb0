/* Puts another library's table in the place of std::unordered_map, through a shadowed header. */
#include <inttypes.h>
#include <math.h>

#include "lab/libraries/library.h"
#include "lab/recording/shims.h"
#include "lab/remedies/remedy.h"
#include "reports/findings/advice.h"

/*
 * If the program uses the table's library itself, one of its headers may be half read when
 * <unordered_map> calls for the table. Reading the table first mends that, but slows every compile.
 */
enum way { WAY_ON_DEMAND, WAY_READ_FIRST, WAYS };

static const struct trace_site *site_of(const struct proposal *proposal)
{
    return ((const struct busy_map *)proposal->subject)->recorded.site;
}

static bool propose(const struct remedy *remedy, const struct survey *survey, GPtrArray *proposals,
                    GError **error)
{
    EACH (const struct busy_map, map, survey->maps) {
        const struct trace_site *site = map->recorded.site;
        if (!library_has_remedy(site->library, SWAP_REMEDIES))
            continue;
        if (!peer_check_installed(peer_named(remedy->table), error))
            return false;
        const struct prediction prediction =
            map->replay ? prediction_of(&map->recorded, map->replay,
                                        trial_result(map->replay, remedy->table))
                        : (struct prediction){NAN, 1 - site->share, INFINITY};
        const struct proposal proposal = {site->name, site->share, prediction, (void *)map,
                                          .baseline = site->library};
        g_ptr_array_add(proposals, g_memdup2(&proposal, sizeof proposal));
    }
    return true;
}

/* A checking build has lab's own stand-in for every flat table, and needs none of the library. */
static char *settings_for(const struct container *container, const struct draft *draft)
{
    GString *settings = g_string_new(NULL);
    if (draft->is_for_check)
        g_string_append(settings, "#define LAB_MOVES_ENTRIES\n");
    else
        container_define(container, settings);
    settings_define_text(settings, "LAB_PROOFS", draft->proofs);
    g_string_append(settings, "#define LAB_SWAPPED_TYPES 0");
    EACH (const struct proposal, proposal, draft->proposals)
        g_string_append_printf(settings, ", 0x%" PRIx64 "u", site_of(proposal)->type_id);
    return g_string_free(g_string_append_c(settings, '\n'), false);
}

static bool draft_swap(const struct remedy *remedy, struct draft *draft, GError **error)
{
    const struct peer *peer = peer_named(remedy->table);
    g_autofree char *settings = settings_for(peer->container, draft);
    draft->headers = draft->folder;
    g_strv_builder_add_many(draft->flags, "-isystem", draft->folder, NULL);
    if (draft->way == WAY_READ_FIRST)
        g_strv_builder_add_many(draft->flags, "-include", "lab/first.h", NULL);
    if (!draft->is_for_check)
        peer_add_flags(peer, draft->libraries);
    g_strv_builder_add(draft->libraries, "-lstdc++");
    return shims_write(draft->folder, settings, error);
}

static const struct proposal *find_missed(const struct draft *draft)
{
    EACH (const struct proposal, proposal, draft->proposals) {
        g_autofree char *proof =
            g_strdup_printf("%s/%016" PRIx64 "%s", draft->proofs, site_of(proposal)->type_id,
                            draft->is_for_check ? "-sanitized" : "");
        if (!g_file_test(proof, G_FILE_TEST_EXISTS))
            return proposal;
    }
    return NULL;
}

static bool moves_entries(const struct remedy *remedy)
{
    return !peer_named(remedy->table)->entries_stay;
}

static void instruct(const struct remedy *remedy, const struct proposal *proposal,
                     struct findings *findings)
{
    const struct peer *peer = peer_named(remedy->table);
    const struct container *container = peer->container;
    const struct trace_site *site = site_of(proposal);
    const bool is_set = site->value_size == 0;
    FINDING_ADD(findings, swap_by_hand, .site = site->name,
                .table = is_set ? container->set : container->map,
                .header = is_set ? container->set_header : container->map_header,
                .is_generated = container->generate_header != NULL,
                .keeps_hash = site->is_opaque && !g_str_equal(container->hash, "std::hash"),
                .module = peer_library(peer)->module);
    if (container->export_command)
        FINDING_ADD(findings, command_to_run, container->export_command);
}

static GArray *list_swaps(void)
{
    GArray *swaps = g_array_new(false, false, sizeof(struct remedy));
    const struct peer *peer;
    for (size_t i = 0; (peer = peer_numbered(i)); i++) {
        if (!peer->container || library_has_remedy(peer->name, SWAP_REMEDIES))
            continue;
        const struct remedy swap = {
            .name = peer->name,
            .summary = peer->container->map,
            .table = peer->name,
            .ways = WAYS,
            .propose = propose,
            .draft = draft_swap,
            .find_missed = find_missed,
            .moves_entries = moves_entries,
            .instruct = instruct,
        };
        g_array_append_val(swaps, swap);
    }
    return swaps;
}

const struct remedy *swap_numbered(size_t index)
{
    static GArray *swaps; /* made once, and never changed */
    swaps = swaps ? swaps : list_swaps();
    return index < swaps->len ? &g_array_index(swaps, struct remedy, index) : NULL;
}
