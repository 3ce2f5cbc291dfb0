/*
 * Golly's quadtrees. Each line is a node, numbered from 1, and the last is the root. A node is an
 * 8x8 leaf, "$..*$...*$", or "LEVEL NW NE SW SE" for a square of side 2^LEVEL, where 0 is an empty
 * quarter. The files of multi-state rules such as LifeHistory have 2x2 leaves: "1" and four states.
 */
#include <inttypes.h>

#include "life/patterns/reader.h"

enum { QUARTERS = 4, LEAF_LEVEL = 3, LEAF_SIDE = 8, MAX_LEVEL = 62, MAX_NODES = 50 * 1000 * 1000 };
enum { LAST_HISTORY_STATE = 6 };
/* Above any limit on cells, and four of them do not overflow. */
static const uint64_t COUNTLESS = UINT64_C(1) << 60;

struct node {
    uint64_t population;
    union {
        uint64_t cells; /* of a leaf: bit 8y + x */
        uint32_t quarters[QUARTERS];
    };
    uint32_t level;
    bool is_leaf;
};

static const struct node *node_at(const GArray *nodes, uint64_t number)
{
    return &g_array_index(nodes, struct node, number);
}

static void set_alive(struct node *leaf, uint32_t x, uint32_t y)
{
    leaf->cells |= UINT64_C(1) << (y * LEAF_SIDE + x);
    leaf->population++;
}

static bool read_leaf(struct reader *reader, struct node *leaf)
{
    *leaf = (struct node){.level = LEAF_LEVEL, .is_leaf = true};
    uint32_t x = 0, y = 0;
    for (const char *at = reader->line; *at; at++) {
        if (!strchr(".*$", *at))
            return reader_unexpected(reader, *at, "a leaf's '.', '*' or '$'");
        if (*at == '*' && MAX(x, y) >= LEAF_SIDE)
            return reader_fail(reader, "a macrocell leaf is larger than 8 by 8 cells");
        if (*at == '*')
            set_alive(leaf, x, y);
        x = *at == '$' ? 0 : x + 1;
        y += *at == '$';
    }
    return true;
}

static bool read_states(struct reader *reader, const uint64_t *states, struct node *leaf)
{
    *leaf = (struct node){.level = 1, .is_leaf = true};
    for (uint32_t i = 0; i < QUARTERS; i++) {
        if (states[i] > (reader->states == STATES_HISTORY ? LAST_HISTORY_STATE : 1))
            return reader_fail(reader, "the cells are multi-state, and of such patterns lab reads "
                                       "only those with the rule LifeHistory");
        if (states[i] == LAST_HISTORY_STATE && !reader_allows_boundary(reader))
            return false;
        if (states[i] % 2)
            set_alive(leaf, i % 2, i / 2);
    }
    return true;
}

static bool scan_numbers(const char *text, uint64_t *numbers, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        text += strspn(text, " \t");
        if (!g_ascii_isdigit(*text))
            return false;
        numbers[i] = g_ascii_strtoull(text, (char **)&text, 10);
    }
    return !*text;
}

static bool read_node(struct reader *reader, const GArray *nodes, struct node *node)
{
    if (strchr(".*$", reader->line[0]))
        return read_leaf(reader, node);
    uint64_t numbers[1 + QUARTERS];
    if (!scan_numbers(reader->line, numbers, G_N_ELEMENTS(numbers)) || numbers[0] == 0)
        return reader_fail(reader, "'%.40s' is not a macrocell node, such as 4 1 0 0 2",
                           reader->line);
    const uint64_t level = numbers[0], *quarters = numbers + 1;
    if (level > MAX_LEVEL)
        return reader_fail(reader,
                           "level %" PRIu64 " passes the limit of %d on macrocell depth, which is "
                           "fixed: the whole plane is a square of level 32",
                           level, MAX_LEVEL);
    if (level == 1)
        return read_states(reader, quarters, node);
    *node = (struct node){.level = (uint32_t)level};
    for (size_t i = 0; i < QUARTERS; i++) {
        if (quarters[i] >= nodes->len ||
            (quarters[i] > 0 && node_at(nodes, quarters[i])->level != level - 1))
            return reader_fail(reader, "node %" PRIu64 " is not an earlier node of level %" PRIu64,
                               quarters[i], level - 1);
        node->quarters[i] = (uint32_t)quarters[i];
        node->population += node_at(nodes, quarters[i])->population;
    }
    node->population = MIN(node->population, COUNTLESS);
    return true;
}

static bool expand(struct reader *reader, const GArray *nodes, const struct node *node,
                   struct point corner)
{
    if (node->population == 0)
        return true;
    if (node->is_leaf) {
        for (uint64_t cells = node->cells; cells; cells &= cells - 1) {
            const int bit = __builtin_ctzll(cells);
            const struct point cell = {corner.x + bit % LEAF_SIDE, corner.y + bit / LEAF_SIDE};
            if (!reader_add_run(reader, cell, 1))
                return false;
        }
        return true;
    }
    const int64_t half = INT64_C(1) << (node->level - 1);
    for (int64_t i = 0; i < QUARTERS; i++)
        if (!expand(reader, nodes, node_at(nodes, node->quarters[i]),
                    (struct point){corner.x + i % 2 * half, corner.y + i / 2 * half}))
            return false;
    return true;
}

/* Children come first, so a file that has lost its end still has a last node, but not one root. */
static bool has_one_root(const GArray *nodes)
{
    for (guint i = 1; i + 1 < nodes->len; i++)
        if (node_at(nodes, i)->level >= node_at(nodes, nodes->len - 1)->level)
            return false;
    return true;
}

static bool read_tree(struct reader *reader)
{
    g_autoptr(GArray) nodes = g_array_new(false, false, sizeof(struct node));
    struct node node = {.level = LEAF_LEVEL}; /* number 0 */
    g_array_append_vals(nodes, &node, 1);
    reader->prose_may_follow = true;
    while (reader_next(reader) && read_node(reader, nodes, &node)) {
        if (nodes->len > MAX_NODES)
            return reader_fail(reader, "the file passes the fixed limit of %d macrocell nodes",
                               MAX_NODES);
        g_array_append_vals(nodes, &node, 1);
    }
    if (reader->error || !has_one_root(nodes))
        return reader_fail(reader, "the file is cut short: its last node is not the largest");
    /* As in Golly, the south-east quarter starts at (0, 1). */
    const int64_t half = INT64_C(1) << (node.level - 1);
    return reader_has_room(reader, node.population) &&
           expand(reader, nodes, &node, (struct point){-half, 1 - half});
}

static bool recognises(const char *line)
{
    return g_ascii_strncasecmp(line, "[M2]", strlen("[M2]")) == 0;
}

const struct pattern_format macrocell_format = {recognises, read_tree};
