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
    spot->begins_function = module_function_begins_at(place.module, place.address);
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

/* The call that led to the spot, or NULL. The frame becomes the caller's. */
static struct spot *caller_of(struct samples *samples, const struct address_space *space,
                              const struct sample *sample, const struct spot *spot,
                              struct frame_registers *frame)
{
    const struct frame_rule *rule = &spot->frame;
    const uint64_t top = (rule->is_from_rbp ? frame->rbp : frame->rsp) + (uint64_t)rule->top;
    if (!spot->has_frame || !saved_word(sample, top - sizeof frame->rip, &frame->rip))
        return NULL;
    if (rule->saved_rbp) /* in an epilogue it is below rsp, and back in its register */
        saved_word(sample, top + (uint64_t)rule->saved_rbp, &frame->rbp);
    frame->rsp = top;
    return spot_before(samples, spot_at(samples, address_space_find(space, frame->rip)));
}

/* The start of the function, if it has done nothing of its own that could take time; or NULL. */
static struct spot *entry_just_passed(struct samples *samples, struct spot *next)
{
    struct spot *at = next;
    if (!at->begins_function && does(spot_before(samples, at), OPERATION_QUICK))
        at = at->before;
    if (!at->begins_function && does(spot_before(samples, at), OPERATION_LANDING))
        at = at->before;
    return at->begins_function ? at : NULL;
}

/* If the thread has just made an indirect call, the sample becomes that call's. */
static bool charge_call(struct samples *samples, const struct address_space *space,
                        const struct stopped_thread *thread, struct spot *next,
                        struct sample *sample)
{
    struct frame_registers callers = sample->frame;
    const struct spot *entry = entry_just_passed(samples, next);
    struct spot *call = entry ? caller_of(samples, space, sample, next, &callers) : NULL;
    if (!does(call, OPERATION_INDIRECT_CALL))
        return false;
    struct stopped_thread earlier = *thread;
    earlier.registers.rip = callers.rip - call->at.length;
    earlier.registers.rsp = callers.rsp;
    /* Otherwise its register is overwritten, or its real target has jumped here. */
    if (call_target(&call->at, &earlier) ==
        sample->frame.rip - (next->at.place.address - entry->at.place.address))
        see_target(samples, call, entry);
    sample->stack = (struct stack){{call}, OPERATION_INDIRECT_CALL};
    sample->frame = callers;
    return true;
}

/*
 * A processor takes an interrupt once the instruction that it waits for is done. So a division's
 * time shows on the next instruction, or on itself where AMD's processors fuse it with the one
 * before. A call's time shows on the first or second instruction of its target.
 */
void samples_take(struct samples *samples, struct address_space *space,
                  const struct stopped_thread *thread, struct sample *sample)
{
    const struct user_regs_struct *registers = &thread->registers;
    sample->frame = (struct frame_registers){registers->rip, registers->rsp, registers->rbp};
    sample->saved_from = registers->rsp;
    sample->saved_bytes = thread_read(thread->id, registers->rsp, sample->saved, STACK_BYTES);
    address_space_refresh(space, thread->id, registers->rip);
    struct spot *next = spot_at(samples, address_space_find(space, registers->rip));
    if (!next)
        next = spot_at(samples, (struct code_address){g_hash_table_lookup(samples->modules, "")});
    if (does(next, OPERATION_DIVISION))
        see_division(samples, next, thread, false);
    if (does(next, OPERATION_INDIRECT_CALL))
        see_target(samples, next,
                   spot_at(samples, address_space_find(space, call_target(&next->at, thread))));

    struct spot *last = spot_before(samples, next);
    if (does(last, OPERATION_DIVISION)) {
        see_division(samples, last, thread, true);
        sample->stack = (struct stack){{last}, OPERATION_DIVISION};
    } else if (does(last, OPERATION_WIDENING) && does(next, OPERATION_DIVISION)) {
        sample->stack = (struct stack){{next}, OPERATION_DIVISION};
    } else if (!charge_call(samples, space, thread, next, sample)) {
        sample->stack = (struct stack){{next}, OPERATION_OTHER};
    }
}

void samples_add(struct samples *samples, const struct address_space *space, struct sample *sample,
                 double cpu_ns)
{
    struct stack stack = sample->stack;
    for (size_t i = 1; i < MOST_FRAMES && stack.spots[i - 1]; i++)
        stack.spots[i] = caller_of(samples, space, sample, stack.spots[i - 1], &sample->frame);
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
