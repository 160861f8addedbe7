// The reference for belief propagation from the top level down to the pixels.
#include "stereo/reference/stages.h"

#include "stereo/maths/decide.h"

// One level of one view.
typedef struct graph {
    const xa_reference_matcher* matcher;
    const xa_stereo_job* job;
    const xa_stereo_level* level;
    int view, index;
} graph;

typedef xa_reference_candidate candidate;

static xa_reference_node* node_at(const graph* g, int32_t x, int32_t y)
{
    return &g->matcher->nodes[y * g->level->width + x];
}

static int16_t data_cost(const graph* g, int32_t x, int32_t y, int32_t label)
{
    const int32_t side = 1 << g->index, left = xa_stereo_block_start(g->job, x, side);
    const int32_t match = xa_stereo_match(g->job, g->view, left, label);
    if (!xa_stereo_spans(g->job, match, side))
        return (int16_t)g->level->outside_cost;
    int32_t sum = 0;
    for (int j = 0; j < xa_stereo_sampled_rows(g->index); j++) {
        const int32_t row = xa_stereo_sampled_row(g->index, y, j) * g->job->levels[0].width;
        for (int32_t i = 0; i < side; i++)
            sum += xa_stereo_difference(g->matcher->pyramid.descriptors[g->view][row + left + i],
                                        g->matcher->pyramid.descriptors[!g->view][row + match + i]);
    }
    return (int16_t)xa_stereo_data_cost(g->level, sum);
}

static int32_t edge_weight(const graph* g, int32_t x, int32_t y, int side)
{
    const int32_t to_x = x + xa_stereo_step_x(side), to_y = y + xa_stereo_step_y(side);
    if (!xa_stereo_contains(g->level, to_x, to_y))
        return 0;
    const uint32_t* colours = g->matcher->pyramid.colours[g->view][g->index];
    return xa_stereo_edge_weight(xa_stereo_difference(colours[y * g->level->width + x],
                                                      colours[to_y * g->level->width + to_x]));
}

static int32_t belief(const candidate* c)
{
    return c->cost + c->messages[0] + c->messages[1] + c->messages[2] + c->messages[3];
}

// Makes the offers with the least keys the node's candidates. Overwrites the keys that it takes.
static void keep_best(const graph* g, xa_reference_node* node, const candidate* offers,
                      int32_t* keys, int32_t count)
{
    node->count = xa_min(g->level->candidates, count);
    for (int slot = 0; slot < node->count; slot++) {
        int32_t best = 0;
        for (int32_t i = 1; i < count; i++)
            best = keys[i] < keys[best] ? i : best;
        node->candidates[slot] = offers[best];
        keys[best] = INT32_MAX;
    }
}

static void scan(const graph* g, int32_t x, int32_t y)
{
    const int32_t count = g->job->options.disparities;
    candidate offers[XA_STEREO_MAX_LABELS];
    int32_t keys[XA_STEREO_MAX_LABELS];
    for (int32_t label = 0; label < count; label++)
        offers[label] = (candidate){.label = (int16_t)label, .cost = data_cost(g, x, y, label)};
    for (int32_t label = 0; label < count; label++) {
        const int32_t before = label > 0 ? offers[label - 1].cost : XA_STEREO_VOID_COST;
        const int32_t after = label < count - 1 ? offers[label + 1].cost : XA_STEREO_VOID_COST;
        keys[label] = xa_stereo_key(
            xa_stereo_scan_order(g->job->options.local_minima, before, offers[label].cost, after),
            label);
    }
    keep_best(g, node_at(g, x, y), offers, keys, count);
}

static void inherit(const graph* g, int32_t x, int32_t y)
{
    const xa_stereo_level* above = g->level + 1;
    const xa_stereo_ranking* rankings = g->matcher->pyramid.rankings[g->view][g->index + 1];
    const xa_stereo_ranking parent = rankings[xa_stereo_nearest(above, x / 2, y / 2)];
    int32_t beside[XA_STEREO_SIDES], pool[XA_STEREO_SLOTS];
    for (int side = 0; side < XA_STEREO_SIDES; side++)
        beside[side] = rankings[xa_stereo_nearest(above, x / 2 + xa_stereo_step_x(side),
                                                  y / 2 + xa_stereo_step_y(side))]
                           .winner;
    xa_stereo_pool(parent, beside, g->job->options.disparities, pool);

    candidate offers[XA_STEREO_SLOTS];
    int32_t keys[XA_STEREO_SLOTS], count = 0;
    for (int slot = 0; slot < XA_STEREO_SLOTS; slot++) {
        if (xa_stereo_is_repeat(pool, slot))
            continue;
        candidate offer = {.label = (int16_t)pool[slot], .cost = data_cost(g, x, y, pool[slot])};
        for (int side = 0; side < XA_STEREO_SIDES; side++) {
            const int32_t winner =
                xa_stereo_leaves_parent(side, x, y) ? beside[side] : parent.winner;
            offer.messages[side] = (uint8_t)xa_stereo_first_message(
                g->level, edge_weight(g, x, y, side), winner, offer.label);
        }
        offers[count] = offer;
        keys[count++] = xa_stereo_key(belief(&offer), offer.label);
    }
    keep_best(g, node_at(g, x, y), offers, keys, count);
}

static void send(const graph* g, int32_t x, int32_t y, int side)
{
    const int32_t weight = edge_weight(g, x, y, side);
    if (weight == 0)
        return;
    const xa_reference_node* from = node_at(g, x, y);
    xa_reference_node* to = node_at(g, x + xa_stereo_step_x(side), y + xa_stereo_step_y(side));
    for (candidate* b = to->candidates; b < to->candidates + to->count; b++) {
        int32_t least = INT32_MAX, cheapest_move = INT32_MAX;
        for (const candidate* a = from->candidates; a < from->candidates + from->count; a++) {
            const int32_t h = belief(a) - a->messages[side];
            least = xa_min(least, h);
            cheapest_move =
                xa_min(cheapest_move, h + xa_stereo_jump_cost(g->level, a->label, b->label));
        }
        b->messages[side ^ 1] = (uint8_t)xa_stereo_weigh(weight, cheapest_move - least);
    }
}

static void propagate(const graph* g)
{
    for (int iteration = 0; iteration < g->level->iterations; iteration++)
        for (int32_t y = 0; y < g->level->height; y++)
            for (int32_t x = (y + iteration) % 2; x < g->level->width; x += 2)
                for (int side = 0; side < XA_STEREO_SIDES; side++)
                    send(g, x, y, side);
}

static void rank(const graph* g, int32_t x, int32_t y)
{
    const xa_reference_node* node = node_at(g, x, y);
    int32_t first = INT32_MAX, second = INT32_MAX;
    for (const candidate* c = node->candidates; c < node->candidates + node->count; c++)
        xa_stereo_admit(&first, &second, xa_stereo_key(belief(c), c->label));
    g->matcher->pyramid.rankings[g->view][g->index][y * g->level->width + x] =
        xa_stereo_rank(first, second);
}

static void for_each_node(const graph* g, void (*visit)(const graph*, int32_t, int32_t))
{
    for (int32_t y = 0; y < g->level->height; y++)
        for (int32_t x = 0; x < g->level->width; x++)
            visit(g, x, y);
}

void xa_reference_stereo_solve(const xa_reference_matcher* matcher, int view)
{
    const xa_stereo_job* job = matcher->job;
    for (int index = job->top; index >= 1; index--) {
        const graph g = {matcher, job, &job->levels[index], view, index};
        for_each_node(&g, index == job->top ? scan : inherit);
        propagate(&g);
        for_each_node(&g, rank);
    }
    for (int32_t y = 0; y < job->height; y++)
        for (int32_t x = 0; x < job->width; x++) {
            const xa_stereo_ballot ballot = xa_stereo_poll(job, &matcher->pyramid, view, x, y);
            matcher->labels[view][y * job->width + x] =
                (int16_t)xa_stereo_elect(&job->levels[0], &ballot);
        }
}
