/* Checks each hash and table of the user's once, since screening could not tell why one fails. */
#include "lab/measure/check_user_code.h"
#include "lab/pick/pick.h"

/* The candidate with only its hash, or only its table, and an ordinary other half. */
static struct variant half_of(const struct variant *variant, bool is_hash)
{
    struct variant half = ordinary_variant(variant);
    half.isa = variant->isa;
    half.hash_seed = variant->hash_seed;
    if (is_hash)
        half.hash = variant->hash;
    else
        half.table = variant->table;
    return half;
}

static void check_half(struct pick *pick, const struct variant *half, bool is_hash)
{
    g_auto(UserCheck) check = {0};
    g_autoptr(GError) fault = NULL;
    check_user_code(&check, half, pick->jobs[SCALE_FULL].job, pick->workspace->scratch, &fault);
    EACH (struct pick_candidate, candidate, pick->candidates) {
        if (is_hash ? candidate->variant.hash != half->hash
                    : candidate->variant.table != half->table)
            continue;
        candidate->hides_memory |= check.hides_memory;
        if (fault && !candidate->problem) {
            candidate->problem = g_strdup(fault->message);
            for (enum scale scale = 0; scale < SCALES; scale++)
                candidate->screenings[scale].end = SCREENING_FAILED;
        }
    }
}

void pick_check_user_code(struct pick *pick)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    EACH (const struct pick_candidate, candidate, pick->candidates) {
        const struct variant of_hash = half_of(&candidate->variant, true),
                             of_table = half_of(&candidate->variant, false);
        if (variant_has_user_code(&of_hash) && g_hash_table_add(seen, (void *)of_hash.hash))
            check_half(pick, &of_hash, true);
        if (variant_has_user_code(&of_table) && g_hash_table_add(seen, (void *)of_table.table))
            check_half(pick, &of_table, false);
    }
}
