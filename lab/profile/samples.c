#include "lab/profile/samples.h"

/* Past so many, a new stack keeps only its first spot. */
enum { MOST_STACKS = 50000 };

static guint hash_spot(const void *key)
{
    return (guint)((const struct spot *)key)->at.place.address;
}

static gboolean spots_equal(const void *a, const void *b)
{
    const struct spot *left = a, *right = b;
    return left->at.place.module == right->at.place.module &&
           left->at.place.address == right->at.place.address;
}

static void spot_free(void *item)
{
    struct spot *spot = item;
    g_clear_pointer(&spot->sightings, g_array_unref);
    g_free(spot);
}

static guint hash_stack(const void *key)
{
    const struct stack *stack = key;
    guint hash = 0;
    for (size_t i = 0; i < MOST_FRAMES && stack->spots[i]; i++)
        hash = hash * 31 + hash_spot(stack->spots[i]);
    return hash;
}

static gboolean stacks_equal(const void *a, const void *b)
{
    const struct stack *left = a, *right = b;
    return left->operation == right->operation &&
           memcmp(left->spots, right->spots, sizeof left->spots) == 0;
}

struct samples *samples_new(void)
{
    const struct samples samples = {
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)module_free),
        g_hash_table_new_full(hash_spot, spots_equal, spot_free, NULL),
        g_hash_table_new_full(hash_stack, stacks_equal, g_free, NULL),
        g_rand_new(),
    };
    g_hash_table_insert(samples.modules, g_strdup(""), module_open("[unknown code]"));
    return g_memdup2(&samples, sizeof samples);
}

void samples_free(struct samples *samples)
{
    g_hash_table_unref(samples->stacks);
    g_hash_table_unref(samples->spots);
    g_hash_table_unref(samples->modules);
    g_rand_free(samples->random);
    g_free(samples);
}

/* NULL where there is no code. */
static struct spot *spot_at(struct samples *samples, struct code_address place)
{
    struct spot *spot = g_hash_table_lookup(samples->spots, &(struct spot){{place}});
    if (spot || !place.module)
        return spot;
    spot = g_new0(struct spot, 1);
    spot->at = instruction_at(place);
    spot->has_frame = module_frame_at(place.module, place.address, &spot->frame);
    g_hash_table_add(samples->spots, spot);
    return spot;
}

static struct spot *spot_before(struct samples *samples, struct spot *spot)
{
    if (spot && !spot->knows_before) {
        spot->before = spot_at(samples, instruction_before(spot->at.place));
        spot->knows_before = true;
    }
    return spot ? spot->before : NULL;
}

static bool does(const struct spot *spot, enum operation operation)
{
    return spot && spot->at.operation == operation;
}

static void add_sighting(struct samples *samples, struct spot *spot, struct sighting sighting)
{
    if (!spot->sightings)
        spot->sightings = g_array_new(false, false, sizeof sighting);
    const double place = g_rand_double(samples->random) * (double)++spot->seen;
    if (spot->sightings->len < MOST_SIGHTINGS)
        g_array_append_val(spot->sightings, sighting);
    else if (place < MOST_SIGHTINGS)
        g_array_index(spot->sightings, struct sighting, (guint)place) = sighting;
}

static void see_division(struct samples *samples, struct spot *division,
                         const struct stopped_thread *thread, bool is_done)
{
    struct sighting sighting = {0};
    if (division_operands(&division->at, thread, is_done, &sighting.operands))
        add_sighting(samples, division, sighting);
}

static void see_target(struct samples *samples, struct spot *call, const struct spot *target)
{
    if (target)
        add_sighting(samples, call, (struct sighting){.target = target});
}

static bool saved_word(const struct sample *sample, uint64_t address, uint64_t *word)
{
    const uint64_t offset = address - sample->saved_from;
    if (offset >= sample->saved_bytes || sample->saved_bytes - offset < sizeof *word)
        return false;
    memcpy(word, sample->saved + offset, sizeof *word);
    return true;
}

/*
 * The indirect call that the thread has just made to `entry`, or NULL. Its return address is then
 * on top of the stack, and its operand still gives that entry.
 */
static struct spot *call_just_made(struct samples *samples, const struct address_space *space,
                                   const struct stopped_thread *thread, const struct sample *sample,
                                   uint64_t entry)
{
    uint64_t returns_to;
    if (!saved_word(sample, sample->rsp, &returns_to))
        return NULL;
    struct spot *call =
        spot_before(samples, spot_at(samples, address_space_find(space, returns_to)));
    if (!does(call, OPERATION_INDIRECT_CALL))
        return NULL;
    struct stopped_thread earlier = *thread;
    earlier.registers.rip = returns_to - call->at.length;
    earlier.registers.rsp += sizeof returns_to;
    return call_target(&call->at, &earlier) == entry ? call : NULL;
}

/*
 * A processor takes an interrupt once the instruction that it waits for is done. So the time of a
 * division shows on the next instruction, and that of a call on the first one of its target.
 */
void samples_take(struct samples *samples, struct address_space *space,
                  const struct stopped_thread *thread, struct sample *sample)
{
    const uint64_t rip = thread->registers.rip;
    sample->saved_from = sample->rsp = thread->registers.rsp;
    sample->rbp = thread->registers.rbp;
    sample->saved_bytes = thread_read(thread->id, sample->rsp, sample->saved, STACK_BYTES);
    address_space_refresh(space, thread->id, rip);
    struct spot *next = spot_at(samples, address_space_find(space, rip));
    if (!next)
        next = spot_at(samples, (struct code_address){g_hash_table_lookup(samples->modules, "")});
    if (does(next, OPERATION_DIVISION))
        see_division(samples, next, thread, false);
    if (does(next, OPERATION_INDIRECT_CALL))
        see_target(samples, next,
                   spot_at(samples, address_space_find(space, call_target(&next->at, thread))));

    struct spot *last = spot_before(samples, next);
    const bool has_landed = does(last, OPERATION_LANDING);
    struct spot *call =
        call_just_made(samples, space, thread, sample, rip - (has_landed ? last->at.length : 0));
    if (call) {
        see_target(samples, call, has_landed ? last : next);
        sample->stack = (struct stack){{call}, OPERATION_INDIRECT_CALL};
        sample->rsp += sizeof(uint64_t);
    } else if (does(last, OPERATION_DIVISION)) {
        see_division(samples, last, thread, true);
        sample->stack = (struct stack){{last}, OPERATION_DIVISION};
    } else {
        sample->stack = (struct stack){{next}, OPERATION_OTHER};
    }
}

/* The call that led to the spot, or NULL. The sample's registers become those at that call. */
static struct spot *caller_of(struct samples *samples, const struct address_space *space,
                              struct sample *sample, const struct spot *spot)
{
    const struct frame_rule *rule = &spot->frame;
    const uint64_t top = (rule->is_from_rbp ? sample->rbp : sample->rsp) + (uint64_t)rule->top;
    uint64_t returns_to;
    if (!spot->has_frame || !saved_word(sample, top - sizeof returns_to, &returns_to))
        return NULL;
    if (rule->saved_rbp) /* in an epilogue it is below rsp, and back in its register */
        saved_word(sample, top + (uint64_t)rule->saved_rbp, &sample->rbp);
    sample->rsp = top;
    return spot_before(samples, spot_at(samples, address_space_find(space, returns_to)));
}

void samples_add(struct samples *samples, const struct address_space *space, struct sample *sample,
                 double cpu_ns)
{
    struct stack stack = sample->stack;
    for (size_t i = 1; i < MOST_FRAMES && stack.spots[i - 1]; i++)
        stack.spots[i] = caller_of(samples, space, sample, stack.spots[i - 1]);
    if (g_hash_table_size(samples->stacks) >= MOST_STACKS &&
        !g_hash_table_contains(samples->stacks, &stack))
        stack = sample->stack;
    struct stack *known = g_hash_table_lookup(samples->stacks, &stack);
    if (!known)
        g_hash_table_add(samples->stacks, known = g_memdup2(&stack, sizeof stack));
    known->cpu_ns += cpu_ns;
    samples->cpu_ns += cpu_ns;
    samples->squared_ns += cpu_ns * cpu_ns;
}
