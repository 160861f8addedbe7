// The reference for belief propagation from the top level down to the pixels.
#include "stereo/reference/stages.h"

#include "stereo/maths/decide.h"
#include "stereo/maths/scan.h"
#include "stereo/maths/trust.h"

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

// Of one sampled row of node (x, y). It is 0 if the block has no such row, or no such match.
static int32_t strip_difference(const graph* g, int32_t x, int32_t y, int strip, int32_t label)
{
    const int32_t side = 1 << g->index, left = xa_stereo_block_start(g->job, x, side);
    const int32_t match = xa_stereo_match(g->job, g->view, left, label);
    if (strip >= xa_stereo_sampled_rows(g->index) || !xa_stereo_spans(g->job, match, side))
        return 0;
    const xa_stereo_blocks row =
        xa_stereo_blocks_of(g->job, &g->matcher->pyramid, g->view, g->index, y);
    int32_t sum = 0;
    for (int32_t i = strip * row.row_step; i < strip * row.row_step + side; i++)
        sum += xa_stereo_difference(row.own[left + i], row.other[match + i]);
    return sum;
}

// The data costs of `count` labels from `first`.
static void find_costs(const graph* g, int32_t x, int32_t y, int32_t first, int32_t count,
                       int16_t* costs)
{
    enum { SPARE = XA_STEREO_MAX_SHEAR };
    const int32_t side = 1 << g->index, left = xa_stereo_block_start(g->job, x, side);
    int32_t strips[XA_STEREO_STRIPS][SPARE + XA_STEREO_MAX_LABELS + SPARE];
    for (int32_t i = -SPARE; i < count + SPARE; i++) {
        const bool is_needed = g->index >= XA_STEREO_MAIN_LEVEL || (i >= 0 && i < count);
        for (int strip = 0; strip < XA_STEREO_STRIPS; strip++)
            strips[strip][SPARE + i] = is_needed ? strip_difference(g, x, y, strip, first + i) : 0;
    }
    for (int32_t i = 0, at = SPARE; i < count; i++, at++) {
        const int32_t match = xa_stereo_match(g->job, g->view, left, first + i);
        const int32_t difference =
            xa_stereo_best_shear(&strips[0][at], &strips[1][at], &strips[2][at], &strips[3][at],
                                 xa_stereo_room_to_shear(g->job, g->index, match));
        costs[i] = (int16_t)(xa_stereo_spans(g->job, match, side)
                                 ? xa_stereo_data_cost(g->level, difference)
                                 : g->level->outside_cost);
    }
}

static int32_t edge_weight(const graph* g, int32_t x, int32_t y, int side)
{
    return xa_stereo_weight_towards(g->level, g->matcher->pyramid.colours[g->view][g->index], x, y,
                                    side);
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

// From the data costs of the node and of its neighbours in the row.
static void choose(const graph* g, int32_t x, int32_t y, const int16_t* west, const int16_t* costs,
                   const int16_t* east)
{
    const int32_t count = g->job->options.disparities;
    const xa_stereo_advice advice = xa_stereo_advise(
        g->job, &g->matcher->pyramid, g->view, g->index, (xa_voxel){.x = x, .y = y},
        edge_weight(g, x, y, XA_STEREO_WEST), edge_weight(g, x, y, XA_STEREO_EAST));
    candidate offers[XA_STEREO_MAX_LABELS];
    int32_t scores[XA_STEREO_MAX_LABELS], keys[XA_STEREO_MAX_LABELS];
    for (int32_t label = 0; label < count; label++) {
        offers[label] = (candidate){.label = (int16_t)label, .cost = costs[label]};
        scores[label] =
            xa_stereo_score(g->level, advice, label, west[label], costs[label], east[label]);
    }
    for (int32_t label = 0; label < count; label++) {
        const int32_t before = label > 0 ? scores[label - 1] : XA_STEREO_NOT_MINIMUM;
        const int32_t after = label < count - 1 ? scores[label + 1] : XA_STEREO_NOT_MINIMUM;
        keys[label] = xa_stereo_key(
            xa_stereo_scan_order(g->job->options.local_minima, before, scores[label], after),
            label);
    }
    keep_best(g, node_at(g, x, y), offers, keys, count);
}

// Of node (x, y) of the level below.
static int16_t find_hint(const graph* g, int32_t x, int32_t y)
{
    const int32_t side = 1 << g->index, left = xa_stereo_block_start(g->job, x / 2, side);
    const xa_stereo_blocks row =
        xa_stereo_blocks_of(g->job, &g->matcher->pyramid, g->view, g->index, y / 2);
    int32_t least = INT32_MAX;
    for (int32_t label = 0; label < g->job->options.disparities; label++) {
        const int32_t match = xa_stereo_match(g->job, g->view, left, label);
        const bool is_inside = xa_stereo_spans(g->job, match, side);
        int32_t sum = 0;
        for (int32_t j = 2 * (y % 2); is_inside && j < 2 * (y % 2) + 2; j++)
            for (int32_t i = x % 2 * side / 2; i < (x % 2 + 1) * side / 2; i++)
                sum += xa_stereo_difference(row.own[j * row.row_step + left + i],
                                            row.other[j * row.row_step + match + i]);
        least = xa_min(least, xa_stereo_hint_key(sum, label, is_inside));
    }
    return (int16_t)xa_stereo_key_label(least);
}

static void scan(const graph* g)
{
    int16_t costs[3][XA_STEREO_MAX_LABELS] = {0}; // of node x in row x % 3
    for (int32_t y = 0; y < g->level->height; y++)
        for (int32_t x = -1; x < g->level->width; x++) {
            if (x + 1 < g->level->width)
                find_costs(g, x + 1, y, 0, g->job->options.disparities, costs[(x + 1) % 3]);
            if (x >= 0)
                choose(g, x, y, costs[(x + 2) % 3], costs[x % 3], costs[(x + 1) % 3]);
        }
}

static void inherit(const graph* g, int32_t x, int32_t y)
{
    const xa_stereo_level* above = g->level + 1;
    const xa_stereo_ranking* rankings = g->matcher->pyramid.rankings[g->view][g->index + 1];
    xa_stereo_ranking parent = rankings[xa_stereo_nearest(above, x / 2, y / 2)];
    if (g->index == XA_STEREO_HINTED_LEVEL)
        parent.runner_up =
            find_hint(&(graph){g->matcher, g->job, above, g->view, g->index + 1}, x, y);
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
        candidate offer = {.label = (int16_t)pool[slot]};
        find_costs(g, x, y, offer.label, 1, &offer.cost);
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

// V from a sender's label to that of its neighbour on `side`.
static int32_t step_cost(const xa_stereo_level* level, int side, int32_t from, int32_t to)
{
    if (side < XA_STEREO_NORTH)
        return xa_stereo_jump_cost(level, from, to);
    const int32_t rise = level->jump * (to - from) * xa_stereo_step_y(side);
    return xa_min(xa_stereo_rise_cost(rise, level->ground_rebate), level->max_jump);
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
                xa_min(cheapest_move, h + step_cost(g->level, side, a->label, b->label));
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
    int32_t gap = XA_STEREO_VOID_COST;
    for (const candidate* c = node->candidates; c < node->candidates + node->count; c++)
        gap = xa_min(gap, xa_stereo_gap(first, belief(c), c->label));
    if (xa_stereo_needs_leads(g->job, g->view, g->index))
        g->matcher->pyramid.leads[y * g->level->width + x] = xa_stereo_lead(g->level, gap);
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
        if (index >= job->last_scanned)
            scan(&g);
        else
            for_each_node(&g, inherit);
        propagate(&g);
        for_each_node(&g, rank);
    }
    for (int32_t y = 0; y < job->height; y++)
        for (int32_t x = 0; x < job->width; x++) {
            const xa_stereo_ballot ballot =
                xa_stereo_poll(job, &matcher->pyramid, view, (xa_voxel){.x = x, .y = y});
            const bool is_left_out = view == XA_STEREO_RIGHT && xa_stereo_is_masked(ballot.colour);
            matcher->labels[view][y * job->width + x] =
                (int16_t)(is_left_out ? XA_STEREO_NO_LABEL
                                      : xa_stereo_elect(&job->levels[0], &ballot));
        }
}
