/* The cuts are those that leave a line the least to visit (Ylitie, Karras and Laine,
 * "Efficient Incoherent Ray Traversal on GPUs Through Compressed Wide BVHs"). */
#include "accel/binary_tree.h"

#include <stdlib.h>

enum {
    MANY_LINES = 12,     /* Of a sample. */
    SHARED_RUN = 1 << 13 /* A longer run's halves may go to different threads. */
};

/* The least that a line is expected to spend in a subtree, in visits to nodes, when it may fill i +
 * 1 lanes. */
typedef struct cut_costs {
    double visits[SL_BVH_WIDTH];
} cut_costs;

/* In visits to nodes. The constant keeps a leaf from being divided for less than its memory is
 * worth. */
static double cost_of_leaf(double chance) {
    return 1.6 * chance + 0.002;
}

static void choose_cuts(sl_binary_node *node, double chance, const cut_costs halves[2],
                        cut_costs *costs) {
    for (int lanes = 2; lanes <= SL_BVH_WIDTH; lanes++) {
        double least = INFINITY;
        int best = 1;
        for (int first = 1; first < lanes; first++) {
            double visits = halves[0].visits[first - 1] + halves[1].visits[lanes - first - 1];
            best = visits < least ? first : best;
            least = sl_min(visits, least);
        }
        costs->visits[lanes - 1] = least;
        node->first_shares[lanes - 1] = (uint8_t)best;
    }
    node->own_share = node->first_shares[SL_BVH_WIDTH - 1];
    double whole = node->run.count <= SL_BVH_WIDTH ? cost_of_leaf(chance)
                                                   : chance + costs->visits[SL_BVH_WIDTH - 1];
    costs->visits[0] = whole;
    for (int i = 1; i < SL_BVH_WIDTH; i++) {
        node->first_shares[i] = whole < costs->visits[i] ? 0 : node->first_shares[i];
        costs->visits[i] = sl_min(whole, costs->visits[i]);
    }
}

typedef struct subtree {
    sl_binary_node *node;
    sl_pool *pool;
    sl_team *team;
    sl_split_manner manner;
    int depth;
    cut_costs *costs;
    sl_line_sample sample;
    double chance; /* That a line enters it. */
} subtree;

static bool divide(const subtree *part);

static bool divide_each(void *parts, size_t first, size_t end) {
    (void)end;
    return divide((const subtree *)parts + first);
}

static bool divide_both(const subtree *whole, subtree halves[2]) {
    if (whole->node->run.count <= SHARED_RUN) {
        halves[0].team = halves[1].team = NULL;
        sl_team_advance(whole->team, whole->node->run.count);
        return divide(&halves[0]) && divide(&halves[1]);
    }
    sl_pool second_pool = {0};
    halves[1].pool = &second_pool;
    bool divided = sl_parallel_for(whole->team, 2, 1, divide_each, halves);
    sl_pool_merge(whole->pool, &second_pool);
    return divided;
}

static bool divide_halves(const subtree *whole, cut_costs costs[2]) {
    size_t line_count = whole->sample.count;
    sl_sample_line *lines = line_count > 0 ? malloc(2 * line_count * sizeof *lines) : NULL;
    if (line_count > 0 && !lines) {
        return false;
    }
    subtree halves[2] = {*whole, *whole};
    for (size_t i = 0; i < 2; i++) {
        subtree *half = &halves[i];
        half->node = &whole->node->halves[i];
        half->depth++;
        half->costs = &costs[i];
        half->sample.lines = lines ? lines + i * line_count : NULL;
        half->chance *= sl_line_sample_narrow(whole->sample, &whole->node->run.bounds,
                                              &half->node->run.bounds, &half->sample);
    }
    bool divided = divide_both(whole, halves);
    free(lines);
    return divided;
}

static bool divide(const subtree *part) {
    sl_binary_node *node = part->node;
    /* A leaf that many lines enter may be worth dividing, if its node has lanes to spare. */
    if (node->run.count <= (part->sample.count < MANY_LINES ? SL_BVH_WIDTH : 1)) {
        for (int i = 0; i < SL_BVH_WIDTH; i++) {
            part->costs->visits[i] = cost_of_leaf(part->chance);
        }
        return true;
    }
    node->halves = sl_pool_allocate(part->pool, 2, sizeof *node);
    if (!node->halves) {
        return false;
    }
    sl_run_split(node->run, part->depth >= SL_BVH_EVEN_DEPTH ? SL_SPLIT_EVENLY : part->manner,
                 part->sample, &node->halves[0].run, &node->halves[1].run);
    cut_costs costs[2];
    if (!divide_halves(part, costs)) {
        return false;
    }
    choose_cuts(node, part->chance, costs, part->costs);
    return true;
}

bool sl_binary_tree_build(sl_binary_node *root, sl_pool *pool, sl_team *team,
                          sl_split_manner manner, sl_line_sample sample) {
    return divide(&(subtree){root, pool, team, manner, 0, &(cut_costs){{0}}, sample, 1});
}

static size_t fill_lanes(const sl_binary_node *node, size_t first_share, size_t lanes,
                         const sl_binary_node **children) {
    if (first_share == 0) {
        *children = node;
        return 1;
    }
    size_t count = 0;
    for (int i = 0; i < 2; i++) {
        const sl_binary_node *half = &node->halves[i];
        size_t share = i == 0 ? first_share : lanes - first_share;
        count += fill_lanes(half, half->first_shares[share - 1], share, children + count);
    }
    return count;
}

size_t sl_binary_tree_children(const sl_binary_node *node,
                               const sl_binary_node *children[SL_BVH_WIDTH]) {
    return fill_lanes(node, node->own_share, SL_BVH_WIDTH, children);
}
