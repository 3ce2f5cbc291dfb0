#include "lab/profile/hotspots.h"

#include <inttypes.h>
#include <math.h>

#include "lab/profile/maps.h"

/* Smaller hotspots are left out, and an inlined function below the second counts for its host. */
#define LEAST_SHARE 0.001
#define LEAST_INLINED_SHARE 0.05
#define Z_95 1.96
/* The kernel's share may rest on the ticks of its own clock, which are fewer than our samples. */
enum { SAMPLES_PER_TICK = 4 };

/* Where the samples of one stack belong. */
struct charge {
    enum hotspot_kind kind;
    const struct spot *spot;   /* the instruction to show */
    const struct frame *frame; /* one of that spot's */
    const struct map_use *map;
    double cpu_ns;
};

/* The charges that make one hotspot. */
struct group {
    GArray *charges;
    double cpu_ns;
};

struct analysis {
    const struct samples *samples;
    struct symbols *symbols;
    struct map_finder *maps;
    struct profile *profile;
};

static const GArray *frames_of(const struct analysis *analysis, const struct spot *spot)
{
    return symbols_frames(analysis->symbols, spot->at.place);
}

static const struct frame *host_of(const GArray *frames)
{
    return &g_array_index(frames, struct frame, frames->len - 1);
}

/*
 * Walks outwards up to the program's own code. What a map has called in a system library, such as
 * malloc or memcmp, is thus the map's, while the program's own hash function stays a function.
 */
static struct charge charge_to_map(const struct analysis *analysis, const struct stack *stack)
{
    struct charge charge = {HOTSPOT_MAP, .cpu_ns = stack->cpu_ns};
    for (size_t i = 0; i < MOST_FRAMES && stack->spots[i]; i++) {
        const GArray *frames = frames_of(analysis, stack->spots[i]);
        for (guint j = 0; j < frames->len; j++) {
            const struct frame *frame = &g_array_index(frames, struct frame, j);
            const struct map_use *use = map_finder_ask(analysis->maps, frame);
            const bool is_programs = use->type ? use->is_in_place : frame->origin != ORIGIN_SYSTEM;
            if (use->type)
                charge.map = use;
            if (use->type || is_programs) {
                charge.spot = stack->spots[i];
                charge.frame = frame;
            }
            if (is_programs)
                return charge;
        }
    }
    return charge;
}

static struct charge charge_of(const struct analysis *analysis, const struct stack *stack)
{
    const struct charge of_map = charge_to_map(analysis, stack);
    if (of_map.map)
        return of_map;
    const enum hotspot_kind kind = stack->operation == OPERATION_DIVISION ? HOTSPOT_DIVISION
                                   : stack->operation == OPERATION_INDIRECT_CALL
                                       ? HOTSPOT_INDIRECT_CALL
                                       : HOTSPOT_FUNCTION;
    return (struct charge){kind, stack->spots[0],
                           frames_nearest(frames_of(analysis, stack->spots[0])), NULL,
                           stack->cpu_ns};
}

/* ---- Grouping ---- */

static char *key_of_instruction(const struct analysis *analysis, const struct spot *spot)
{
    const struct source_place *place = &frames_nearest(frames_of(analysis, spot))->place;
    return place->line ? g_strdup_printf("%d %s:%u:%u", spot->at.operation, place->file,
                                         place->line, place->column)
                       : g_strdup_printf("%d %s+%" PRIx64, spot->at.operation,
                                         spot->at.place.module->path, spot->at.place.address);
}

static char *key_of(const struct analysis *analysis, const struct charge *charge)
{
    if (charge->kind == HOTSPOT_MAP)
        return g_strconcat("map ", charge->map->type, NULL);
    if (charge->kind != HOTSPOT_FUNCTION)
        return key_of_instruction(analysis, charge->spot);
    /* Static functions of one name differ in their files. */
    const struct frame *frame = charge->frame;
    const bool is_static = frame->linkage == TARGET_STATIC && frame->origin != ORIGIN_SYSTEM;
    return g_strjoin(" ", "function", charge->spot->at.place.module->path, frame->place.function,
                     is_static ? frame->place.file : NULL, NULL);
}

static void group_free(void *item)
{
    struct group *group = item;
    g_array_unref(group->charges);
    g_free(group);
}

static GHashTable *groups_of(const struct analysis *analysis, const GArray *charges)
{
    GHashTable *groups = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, group_free);
    for (guint i = 0; i < charges->len; i++) {
        const struct charge *charge = &g_array_index(charges, struct charge, i);
        g_autofree char *key = key_of(analysis, charge);
        struct group *group = g_hash_table_lookup(groups, key);
        if (!group) {
            group = g_new(struct group, 1);
            *group = (struct group){g_array_new(false, false, sizeof *charge)};
            g_hash_table_insert(groups, g_steal_pointer(&key), group);
        }
        g_array_append_vals(group->charges, charge, 1);
        group->cpu_ns += charge->cpu_ns;
    }
    return groups;
}

/* A table that was inlined should show by name, but every small helper should not. */
static void fold_small_inlines(const struct analysis *analysis, GArray *charges)
{
    g_autoptr(GHashTable) groups = groups_of(analysis, charges);
    for (guint i = 0; i < charges->len; i++) {
        struct charge *charge = &g_array_index(charges, struct charge, i);
        g_autofree char *key = key_of(analysis, charge);
        const struct group *group = g_hash_table_lookup(groups, key);
        if (charge->kind == HOTSPOT_FUNCTION &&
            (charge->frame->origin == ORIGIN_SYSTEM ||
             group->cpu_ns < LEAST_INLINED_SHARE * analysis->samples->cpu_ns))
            charge->frame = host_of(frames_of(analysis, charge->spot));
    }
}

/* ---- Shares ---- */

/* Wilson's interval for a proportion of so many independent draws. */
static struct time_share proportion(double part, double draws)
{
    const double pull = Z_95 * Z_95 / draws, centre = (part + pull / 2) / (1 + pull);
    const double half = sqrt(pull * part * (1 - part) + pull * pull / 4) / (1 + pull);
    return (struct time_share){part, CLAMP(centre - half, 0, part), CLAMP(centre + half, part, 1)};
}

static struct time_share kernel_share(const struct profile *profile)
{
    return proportion(profile->kernel_share, (double)profile->samples / SAMPLES_PER_TICK);
}

/* The samples divide what the kernel leaves. Unequal weights make them count as fewer. */
static struct time_share share_of(const struct analysis *analysis, double cpu_ns)
{
    const struct samples *samples = analysis->samples;
    const struct time_share kernel = kernel_share(analysis->profile),
                            part =
                                proportion(MIN(cpu_ns / samples->cpu_ns, 1),
                                           samples->cpu_ns * samples->cpu_ns / samples->squared_ns);
    const double rest = 1 - kernel.estimate, share = part.estimate * rest;
    const double below = hypot((part.estimate - part.low) * rest,
                               part.estimate * (kernel.high - kernel.estimate)),
                 above = hypot((part.high - part.estimate) * rest,
                               part.estimate * (kernel.estimate - kernel.low));
    return (struct time_share){share, MAX(share - below, 0), MIN(share + above, 1)};
}

/* ---- Describing ---- */

static int by_spot(const void *a, const void *b)
{
    const uintptr_t left = (uintptr_t)((const struct charge *)a)->spot,
                    right = (uintptr_t)((const struct charge *)b)->spot;
    return (left > right) - (left < right);
}

/* A charge of the spot with the most time. It also counts the spots. */
static const struct charge *busiest_of(const struct group *group, uint32_t *spots)
{
    g_array_sort(group->charges, by_spot);
    const struct charge *all = &g_array_index(group->charges, struct charge, 0), *busiest = all;
    double most = 0, sum = 0;
    for (guint i = 0; i < group->charges->len; i++) {
        const bool is_new = i == 0 || all[i].spot != all[i - 1].spot;
        *spots += is_new;
        sum = (is_new ? 0 : sum) + all[i].cpu_ns;
        if (sum > most) {
            most = sum;
            busiest = &all[i];
        }
    }
    return busiest;
}

/* An instruction may have shown its values in samples that were charged to another. */
static GPtrArray *sighted_spots(const struct analysis *analysis, const char *key)
{
    GPtrArray *spots = g_ptr_array_new();
    GHashTableIter each;
    g_hash_table_iter_init(&each, analysis->samples->spots);
    for (struct spot *spot; g_hash_table_iter_next(&each, (void **)&spot, NULL);) {
        g_autofree char *own = spot->sightings ? key_of_instruction(analysis, spot) : NULL;
        if (g_strcmp0(own, key) == 0)
            g_ptr_array_add(spots, spot);
    }
    return spots;
}

static void add_hotspot(const struct analysis *analysis, const char *key, const struct group *group)
{
    uint32_t spots = 0;
    const struct charge *busiest = busiest_of(group, &spots);
    const struct operation_at *at = &busiest->spot->at;
    const GArray *frames = frames_of(analysis, busiest->spot);
    const char *line = symbols_line(analysis->symbols, busiest->frame);

    struct hotspot *hotspot = profile_add_hotspot(analysis->profile, busiest->kind);
    hotspot->place = source_place_copy(&busiest->frame->place);
    hotspot->is_inlined_from_elsewhere = busiest->frame != &g_array_index(frames, struct frame, 0);
    hotspot->module = g_strdup(symbols_module_path(analysis->symbols, at->place.module));
    hotspot->address = at->place.address;
    hotspot->symbol = text_new("%s", host_of(frames)->place.function);
    hotspot->share = share_of(analysis, group->cpu_ns);
    hotspot->instructions = spots;
    hotspot->source = line ? text_new("%s", line + strspn(line, " \t")) : NULL;
    hotspot->machine_code = instruction_listing(at->place);
    if (busiest->kind == HOTSPOT_MAP) {
        hotspot->library = g_strdup(busiest->map->library);
        hotspot->type = text_new("%s", busiest->map->type);
    } else if (busiest->kind != HOTSPOT_FUNCTION) {
        hotspot->width = at->width;
        hotspot->is_signed = at->is_signed;
        g_autoptr(GPtrArray) sighted = sighted_spots(analysis, key);
        hotspot_set_values(hotspot, sighted, analysis->symbols);
    }
}

static int largest_first(const void *a, const void *b)
{
    const double left = (*(struct hotspot *const *)a)->share.estimate,
                 right = (*(struct hotspot *const *)b)->share.estimate;
    return (left < right) - (left > right);
}

void hotspots_add(struct profile *profile, const struct samples *samples, struct symbols *symbols)
{
    const struct analysis analysis = {samples, symbols, map_finder_new(symbols), profile};
    g_autoptr(GArray) charges = g_array_new(false, false, sizeof(struct charge));
    GHashTableIter each;
    g_hash_table_iter_init(&each, samples->stacks);
    for (void *stack; g_hash_table_iter_next(&each, &stack, NULL);) {
        const struct charge charge = charge_of(&analysis, stack);
        g_array_append_val(charges, charge);
    }
    fold_small_inlines(&analysis, charges);

    g_autoptr(GHashTable) groups = groups_of(&analysis, charges);
    g_hash_table_iter_init(&each, groups);
    for (void *key, *group; g_hash_table_iter_next(&each, &key, &group);)
        if (((struct group *)group)->cpu_ns > LEAST_SHARE * samples->cpu_ns)
            add_hotspot(&analysis, key, group);
    if (profile->kernel_share > LEAST_SHARE) {
        struct hotspot *kernel = profile_add_hotspot(profile, HOTSPOT_FUNCTION);
        kernel->place.function = g_strdup("[kernel]");
        kernel->share = kernel_share(profile);
    }
    g_ptr_array_sort(profile->hotspots, largest_first);
    map_finder_free(analysis.maps);
}
