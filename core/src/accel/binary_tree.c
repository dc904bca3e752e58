/* A line visits a node about as often as its box is large, so the cuts are those that leave the
 * least area in nodes (Ylitie, Karras and Laine, "Efficient Incoherent Ray Traversal on GPUs
 * Through Compressed Wide BVHs"). */
#include "accel/binary_tree.h"

/* The least area of the nodes in a node, when it may fill i + 1 lanes. */
typedef struct cut_costs {
    double areas[SL_BVH_WIDTH];
} cut_costs;

static void choose_cuts(sl_binary_node *node, const cut_costs halves[2], cut_costs *costs) {
    for (int lanes = 2; lanes <= SL_BVH_WIDTH; lanes++) {
        double least = INFINITY;
        int best = 1;
        for (int first = 1; first < lanes; first++) {
            double area = halves[0].areas[first - 1] + halves[1].areas[lanes - first - 1];
            best = area < least ? first : best;
            least = sl_min(area, least);
        }
        costs->areas[lanes - 1] = least;
        node->first_shares[lanes - 1] = (uint8_t)best;
    }
    node->own_share = node->first_shares[SL_BVH_WIDTH - 1];
    costs->areas[0] = sl_bounds_area(&node->run.bounds) + costs->areas[SL_BVH_WIDTH - 1];
    for (int i = 1; i < SL_BVH_WIDTH && costs->areas[0] < costs->areas[i]; i++) {
        costs->areas[i] = costs->areas[0];
        node->first_shares[i] = 0;
    }
}

static bool add_node(sl_binary_tree *tree, sl_run run, sl_split_manner manner, int depth,
                     cut_costs *costs) {
    size_t index = tree->count;
    *costs = (cut_costs){{0}};
    if (!SL_PUSH(*tree, (sl_binary_node){.run = run})) {
        return false;
    }
    if (run.count <= SL_BVH_WIDTH) {
        return true;
    }
    sl_run runs[2];
    cut_costs halves[2];
    sl_run_split(run, depth >= SL_BVH_EVEN_DEPTH ? SL_SPLIT_EVENLY : manner, &runs[0], &runs[1]);
    for (int i = 0; i < 2; i++) {
        tree->items[index].halves[i] = (uint32_t)tree->count;
        if (!add_node(tree, runs[i], manner, depth + 1, &halves[i])) {
            return false;
        }
    }
    choose_cuts(&tree->items[index], halves, costs);
    return true;
}

bool sl_binary_tree_build(sl_binary_tree *tree, sl_run run, sl_split_manner manner) {
    return add_node(tree, run, manner, 0, &(cut_costs){{0}});
}

static size_t fill_lanes(const sl_binary_tree *tree, const sl_binary_node *node, size_t first_share,
                         size_t lanes, const sl_binary_node **children) {
    if (first_share == 0) {
        *children = node;
        return 1;
    }
    size_t count = 0;
    for (int i = 0; i < 2; i++) {
        const sl_binary_node *half = &tree->items[node->halves[i]];
        size_t share = i == 0 ? first_share : lanes - first_share;
        count += fill_lanes(tree, half, half->first_shares[share - 1], share, children + count);
    }
    return count;
}

size_t sl_binary_tree_children(const sl_binary_tree *tree, const sl_binary_node *node,
                               const sl_binary_node *children[SL_BVH_WIDTH]) {
    return fill_lanes(tree, node, node->own_share, SL_BVH_WIDTH, children);
}
