#include "collide/overlap.h"
#include "collide/pairs.h"

/* On its way down, a pair is one word: the bit for a leaf, an index, and then its box. */
enum {
    BOX_BITS = 5
};

_Static_assert(SL_PAIR_BOXES <= 1 << BOX_BITS && SL_MAX_TRIANGLES <= 1 << (31 - BOX_BITS),
               "a word holds any pair");

WIDE_INLINE uint32_t box_of(uint32_t pair) {
    return pair % (1 << BOX_BITS);
}

WIDE_INLINE uint32_t index_of(uint32_t pair) {
    return (pair & ~SL_BVH_LEAF) >> BOX_BITS;
}

typedef struct pair_search {
    const sl_box *boxes;
    sl_face_pairs *found;
    uint32_t box;                  /* Among the other meshes. */
    uint32_t spent[SL_PAIR_BOXES]; /* Of each box's allowance. */
} pair_search;

/* Writes a pair of the box with each of the chosen children or triangles, and returns how many. */
WIDE_INLINE uint32_t write_pairs(uint32_t *pairs, uint32_t box, const uint32_t items[SL_BVH_WIDTH],
                                 uint32_t chosen) {
    typedef uint32_t words __attribute__((vector_size(sizeof(wide))));
    uint32_t count = 0;
    for (int lane = 0; lane < SL_BVH_WIDTH; lane += WIDE_LANES) {
        words item = (words)wide_load(items + lane);
        words pair = (item & SL_BVH_LEAF) | item << BOX_BITS | box;
        count += wide_keep(pairs + count, (wide_int)pair, chosen >> lane & WIDE_ALL);
    }
    return count;
}

/* Returns the chosen bits, or none if they are more than the box has left. */
WIDE_INLINE uint16_t spend(pair_search *search, uint32_t box, uint32_t chosen) {
    uint32_t spent = search->spent[box] + (uint32_t)__builtin_popcount(chosen);
    if (spent > SL_PAIRS_FOR_A_BOX) {
        search->found->given_up |= 1U << box;
        search->spent[box] = SL_PAIRS_FOR_A_BOX;
        return 0;
    }
    search->spent[box] = spent;
    return (uint16_t)chosen;
}

/* In these two, the tests have a loop of their own, so that more of them overlap. */

/* Lists the children that the nodes' boxes touch, and returns their count. */
WIDE_INLINE uint32_t open_nodes(pair_search *search, const sl_bvh_node *nodes,
                                uint32_t node_count) {
    sl_face_pairs *found = search->found;
    const uint32_t *pairs = found->nodes;
    for (uint32_t i = 0; i < node_count; i++) {
        uint32_t box = box_of(pairs[i]);
        found->touched[i] =
            spend(search, box, sl_bvh_test_box(&nodes[index_of(pairs[i])], &search->boxes[box]));
    }
    uint32_t count = 0;
    for (uint32_t i = 0; i < node_count; i++) {
        count += write_pairs(found->children + count, box_of(pairs[i]),
                             nodes[index_of(pairs[i])].children, found->touched[i]);
    }
    return count;
}

WIDE_INLINE void open_leaves(pair_search *search, const sl_triangle_leaf *leaves,
                             uint32_t leaf_count) {
    sl_face_pairs *found = search->found;
    const uint32_t *pairs = found->leaves;
    for (uint32_t i = 0; i < leaf_count; i++) {
        uint32_t box = box_of(pairs[i]);
        found->touched[i] =
            spend(search, box, sl_leaf_touched(&leaves[index_of(pairs[i])], &search->boxes[box]));
    }
    uint32_t count = found->count;
    for (uint32_t i = 0; i < leaf_count; i++) {
        count += write_pairs(found->items + count, box_of(pairs[i]),
                             leaves[index_of(pairs[i])].triangles, found->touched[i]);
    }
    found->count = count;
}

/* Returns its steps of work. */
WIDE_INLINE uint32_t search_tree(pair_search *search, const sl_triangle_tree *tree,
                                 uint32_t box_count) {
    sl_face_pairs *found = search->found;
    uint32_t steps = 0;
    uint32_t node_count = 0;
    uint32_t leaf_count = 0;
    for (uint32_t box = 0; box < box_count; box++) {
        found->nodes[node_count] = box; /* With the root, which is node 0. */
        node_count += ~found->given_up >> box & 1;
    }
    while (node_count > 0) {
        uint32_t child_count = open_nodes(search, tree->nodes, node_count);
        steps += node_count;
        node_count = 0;
        for (uint32_t first = 0; first < child_count; first += WIDE_LANES) {
            wide_int pairs = (wide_int)wide_load(found->children + first);
            uint32_t lanes = wide_first_lanes(child_count - first);
            uint32_t leaves = wide_shares(&pairs, SL_BVH_LEAF);
            node_count += wide_keep(found->nodes + node_count, pairs, lanes & ~leaves);
            leaf_count += wide_keep(found->leaves + leaf_count, pairs, lanes & leaves);
        }
    }
    open_leaves(search, tree->leaves, leaf_count);
    return steps + leaf_count;
}

static bool add_other(void *data, const sl_candidate *candidate) {
    pair_search *search = data;
    sl_face_pairs *found = search->found;
    uint32_t index = found->count - found->static_count;
    if (index == SL_MAX_OTHER_PAIRS || spend(search, search->box, 1) == 0) {
        return false;
    }
    found->other_triangles[index] = *candidate->triangle;
    found->others[index] = *candidate;
    found->others[index].triangle = &found->other_triangles[index];
    found->vertices[found->count] = found->other_triangles[index].vertices[0];
    found->boxes[found->count] = search->box;
    found->items[found->count++] = index;
    return true;
}

static void search_the_rest(pair_search *search, const sl_context *context, sl_filter filter,
                            uint32_t box_count) {
    filter.without_static_mesh = true;
    for (search->box = 0; search->box < box_count; search->box++) {
        uint32_t bit = 1U << search->box;
        if (!(search->found->given_up & bit) &&
            !sl_overlap_box(context, &filter, search->boxes[search->box], add_other, search)) {
            search->found->given_up |= bit;
        }
        filter.bodies[0] = sl_bodies_from(filter.bodies[0], 1);
        filter.bodies[1] = sl_bodies_from(filter.bodies[1], 1);
    }
}

void WIDE_NAME(sl_find_pairs)(const sl_context *context, const sl_filter *filter,
                              const sl_box *boxes, uint32_t count, sl_face_pairs *found) {
    const sl_placed_mesh *placed = &context->world->placed_static;
    pair_search search = {boxes, found, 0, {0}};
    uint32_t steps = 0;
    found->count = 0;
    for (int i = 0; i < SL_MESH_TREES; i++) {
        if (sl_filter_needs_tree(context, filter, placed, i)) {
            steps += search_tree(&search, &placed->mesh->trees[i], count);
        }
    }
    const sl_triangle *triangles = placed->mesh->triangles;
    for (size_t i = 0, total = found->count; i < total; i++) {
        found->boxes[i] = box_of(found->items[i]);
        found->items[i] = index_of(found->items[i]);
    }
    for (size_t i = 0, total = found->count; i < total; i++) {
        found->vertices[i] = triangles[found->items[i]].vertices[0];
    }
    found->static_count = found->count;
    sl_work_add(&context->scratch->work, steps + found->count);
    if (sl_filter_needs_rest(context, filter)) {
        search_the_rest(&search, context, *filter, count);
    }
}
