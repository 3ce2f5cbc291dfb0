/*
 * The rule becomes a truth table over five planes: the cell, and the four bits of the number of
 * live cells among it and its neighbours. The table is split on one plane at a time (Shannon
 * expansion), in whichever order needs the fewest operations. Rows that cannot occur may go either
 * way.
 */
#include "life/engines/tiles/tiles.h"

enum { PLANES = 5, ALIVE_PLANE = 4, ROWS = 1 << PLANES };

/* Bit r is about the row whose planes spell r. */
struct table {
    uint32_t ones, zeros;
};

enum form { FORM_IGNORE, FORM_AND, FORM_AND_NOT, FORM_OR, FORM_OR_NOT, FORM_XOR, FORM_SELECT };

/* The table as `plane` combined with `first`, and for FORM_SELECT with `second`. */
struct split {
    uint32_t plane, cost;
    enum form form;
    struct table first, second;
};

struct two_bits logic_add(ir_val *a, ir_val *b, ir_val *c)
{
    ir_val *odd = ir_let("odd", ir_xor(a, b));
    ir_val *ones = ir_let("ones", ir_xor(odd, c));
    return (struct two_bits){ones, ir_let("twos", ir_or(ir_and(a, b), ir_and(odd, c)))};
}

static struct table table_of(struct rule rule)
{
    struct table table = {0, 0};
    for (uint32_t alive = 0; alive <= 1; alive++)
        for (uint32_t neighbours = 0; neighbours <= 8; neighbours++) {
            const bool lives = (alive ? rule.survival : rule.birth) >> neighbours & 1;
            *(lives ? &table.ones : &table.zeros) |=
                1U << (alive << ALIVE_PLANE | (neighbours + alive));
        }
    return table;
}

/* The rows where the plane has this value, moved to where it is 0. */
static struct table half_of(struct table table, uint32_t plane, uint32_t value)
{
    static const uint32_t clear[PLANES] = {0x55555555, 0x33333333, 0x0F0F0F0F, 0x00FF00FF,
                                           0x0000FFFF};
    const uint32_t shift = value << plane;
    return (struct table){table.ones >> shift & clear[plane], table.zeros >> shift & clear[plane]};
}

static struct table merged(struct table a, struct table b)
{
    return (struct table){a.ones | b.ones, a.zeros | b.zeros};
}

static bool is_consistent(struct table table)
{
    return (table.ones & table.zeros) == 0;
}

static bool is_constant(struct table table)
{
    return !table.ones || !table.zeros;
}

static struct split split_on(struct table table, uint32_t plane)
{
    const struct table low = half_of(table, plane, 0), high = half_of(table, plane, 1);
    const struct table opposed = merged(low, (struct table){high.zeros, high.ones});
    if (is_consistent(merged(low, high)))
        return (struct split){plane, 0, FORM_IGNORE, merged(low, high), {0}};
    if (!low.ones)
        return (struct split){plane, 1, FORM_AND, high, {0}};
    if (!high.ones)
        return (struct split){plane, 1, FORM_AND_NOT, low, {0}};
    if (!high.zeros)
        return (struct split){plane, 1, FORM_OR, low, {0}};
    if (!low.zeros)
        return (struct split){plane, 2, FORM_OR_NOT, high, {0}};
    if (is_consistent(opposed))
        return (struct split){plane, 1, FORM_XOR, opposed, {0}};
    return (struct split){plane, 3, FORM_SELECT, high, low};
}

/* `unused` is the set of planes that the table may still depend on. */
static struct split cheapest_split(struct table table, uint32_t unused)
{
    struct split best = {.cost = is_constant(table) ? 0 : UINT32_MAX};
    for (uint32_t plane = 0; plane < PLANES && !is_constant(table); plane++) {
        if (!(unused >> plane & 1))
            continue;
        struct split split = split_on(table, plane);
        split.cost += cheapest_split(split.first, unused ^ 1U << plane).cost +
                      cheapest_split(split.second, unused ^ 1U << plane).cost;
        if (split.cost < best.cost)
            best = split;
    }
    return best;
}

static ir_val *expression_of(struct table table, uint32_t unused, ir_val *const *planes)
{
    if (is_constant(table))
        return ir_constant(ir_module_of(planes[0]), IR_LANES, table.ones ? UINT16_MAX : 0);
    const struct split split = cheapest_split(table, unused);
    unused ^= 1U << split.plane;
    ir_val *plane = planes[split.plane], *first = expression_of(split.first, unused, planes);
    switch (split.form) {
    case FORM_IGNORE:
        return first;
    case FORM_AND:
        return is_constant(split.first) ? plane : ir_and(plane, first);
    case FORM_AND_NOT:
        return is_constant(split.first) ? ir_not(plane) : ir_and(ir_not(plane), first);
    case FORM_OR:
        return ir_or(plane, first);
    case FORM_OR_NOT:
        return ir_or(ir_not(plane), first);
    case FORM_XOR:
        return ir_xor(plane, first);
    default:
        return ir_or(ir_and(plane, first),
                     ir_and(ir_not(plane), expression_of(split.second, unused, planes)));
    }
}

ir_val *logic_next_state(struct rule rule, ir_val *alive, const struct two_bits columns[3])
{
    const struct two_bits low = logic_add(columns[0].ones, columns[1].ones, columns[2].ones);
    const struct two_bits high = logic_add(columns[0].twos, columns[1].twos, columns[2].twos);
    ir_val *carry = ir_and(low.twos, high.ones);
    ir_val *const planes[PLANES] = {
        low.ones, ir_xor(low.twos, high.ones), ir_xor(carry, high.twos), ir_and(carry, high.twos),
        alive,
    };
    return expression_of(table_of(rule), ROWS - 1, planes);
}
