/* A line visits a node about as often as its box is large, so the cuts are those that leave the
 * least area in nodes (Ylitie, Karras and Laine, "Efficient Incoherent Ray Traversal on GPUs
 * Through Compressed Wide BVHs"). */
#include "accel/binary_tree.h"

enum {
    /* From here, even splits bring 2^26 triangles down to leaves within SL_BVH_MAX_DEPTH. */
    EVEN_DEPTH = SL_BVH_MAX_DEPTH - 22,
};

/* The least area of the nodes in a branch, when it may fill i + 1 places. */
typedef struct cut_costs {
    double areas[SL_BVH_WIDTH];
} cut_costs;

static void choose_cuts(sl_branch *branch, const cut_costs halves[2], cut_costs *costs) {
    for (int places = 2; places <= SL_BVH_WIDTH; places++) {
        double least = INFINITY;
        int best = 1;
        for (int first = 1; first < places; first++) {
            double area = halves[0].areas[first - 1] + halves[1].areas[places - first - 1];
            best = area < least ? first : best;
            least = sl_min(area, least);
        }
        costs->areas[places - 1] = least;
        branch->first_shares[places - 1] = (uint8_t)best;
    }
    branch->own_share = branch->first_shares[SL_BVH_WIDTH - 1];
    costs->areas[0] = sl_bounds_area(&branch->run.bounds) + costs->areas[SL_BVH_WIDTH - 1];
    for (int i = 1; i < SL_BVH_WIDTH && costs->areas[0] < costs->areas[i]; i++) {
        costs->areas[i] = costs->areas[0];
        branch->first_shares[i] = 0;
    }
}

static bool add_branch(sl_branches *branches, sl_run run, sl_split_manner manner, int depth,
                       cut_costs *costs) {
    size_t index = branches->count;
    *costs = (cut_costs){{0}};
    if (!SL_PUSH(*branches, (sl_branch){.run = run})) {
        return false;
    }
    if (run.count <= SL_BVH_WIDTH) {
        return true;
    }
    sl_run runs[2];
    cut_costs halves[2];
    sl_run_split(run, depth >= EVEN_DEPTH ? SL_SPLIT_EVENLY : manner, &runs[0], &runs[1]);
    for (int i = 0; i < 2; i++) {
        branches->items[index].halves[i] = (uint32_t)branches->count;
        if (!add_branch(branches, runs[i], manner, depth + 1, &halves[i])) {
            return false;
        }
    }
    choose_cuts(&branches->items[index], halves, costs);
    return true;
}

bool sl_branches_build(sl_branches *branches, sl_run run, sl_split_manner manner) {
    return add_branch(branches, run, manner, 0, &(cut_costs){{0}});
}

static size_t fill_places(const sl_branches *branches, const sl_branch *branch, size_t first_share,
                          size_t places, const sl_branch **children) {
    if (first_share == 0) {
        *children = branch;
        return 1;
    }
    size_t count = 0;
    for (int i = 0; i < 2; i++) {
        const sl_branch *half = &branches->items[branch->halves[i]];
        size_t share = i == 0 ? first_share : places - first_share;
        count +=
            fill_places(branches, half, half->first_shares[share - 1], share, children + count);
    }
    return count;
}

size_t sl_branches_children(const sl_branches *branches, const sl_branch *branch,
                            const sl_branch *children[SL_BVH_WIDTH]) {
    return fill_places(branches, branch, branch->own_share, SL_BVH_WIDTH, children);
}
