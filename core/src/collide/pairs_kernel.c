#include "collide/overlap.h"
#include "collide/pairs.h"

typedef struct pair_search {
    const sl_box *boxes;
    sl_face_pairs *found;
    uint32_t box;                 /* Among the other meshes. */
    uint8_t spent[SL_PAIR_BOXES]; /* Of each box's allowance. */
} pair_search;

/* Adds a pair of the box with each of the chosen words, and returns the new count. */
WIDE_INLINE uint32_t append(sl_pair_rows *rows, uint32_t count, uint32_t box,
                            const uint32_t words[SL_BVH_WIDTH], uint32_t chosen) {
    wide_int boxes = (int32_t)box + (wide_int){0};
    for (int lane = 0; lane < SL_BVH_WIDTH; lane += WIDE_LANES) {
        memcpy(&rows->boxes[count], &boxes, sizeof boxes);
        count += wide_keep(&rows->items[count], (wide_int)wide_load(words + lane),
                           chosen >> lane & WIDE_ALL);
    }
    return count;
}

/* Returns the chosen bits, or none if they are more than the box has left. */
WIDE_INLINE uint32_t spend(pair_search *search, uint32_t box, uint32_t chosen) {
    uint32_t spent = search->spent[box] + (uint32_t)__builtin_popcount(chosen);
    if (spent > SL_PAIRS_FOR_A_BOX) {
        search->found->given_up |= 1U << box;
        search->spent[box] = SL_PAIRS_FOR_A_BOX;
        return 0;
    }
    search->spent[box] = (uint8_t)spent;
    return chosen;
}

/* Returns its steps of work. */
WIDE_INLINE uint32_t search_tree(pair_search *search, const sl_triangle_tree *tree,
                                 uint32_t box_count) {
    sl_face_pairs *found = search->found;
    uint32_t node_count = 0;
    uint32_t leaf_count = 0;
    for (uint32_t box = 0; box < box_count; box++) {
        found->nodes.boxes[node_count] = box;
        found->nodes.items[node_count] = 0;
        node_count += ~found->given_up >> box & 1;
    }
    for (uint32_t i = 0; i < node_count; i++) {
        uint32_t box = found->nodes.boxes[i];
        const sl_bvh_node *node = &tree->nodes[found->nodes.items[i]];
        uint32_t touched = spend(search, box, sl_bvh_test_box(node, &search->boxes[box]));
        uint32_t leaves = 0;
        for (int lane = 0; lane < SL_BVH_WIDTH; lane += WIDE_LANES) {
            leaves |= wide_shares(node->children + lane, SL_BVH_LEAF) << lane;
        }
        node_count = append(&found->nodes, node_count, box, node->children, touched & ~leaves);
        leaf_count = append(&found->leaves, leaf_count, box, node->children, touched & leaves);
    }
    uint32_t count = found->count;
    for (uint32_t i = 0; i < leaf_count; i++) {
        uint32_t box = found->leaves.boxes[i];
        const sl_triangle_leaf *leaf = &tree->leaves[found->leaves.items[i] & ~SL_BVH_LEAF];
        uint32_t touched = spend(search, box, sl_leaf_touched(leaf, &search->boxes[box]));
        count = append(&found->pairs, count, box, leaf->triangles, touched);
    }
    found->count = count;
    return node_count + leaf_count;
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
    found->pairs.boxes[found->count] = search->box;
    found->pairs.items[found->count++] = index;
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
        found->vertices[i] = triangles[found->pairs.items[i]].vertices[0];
    }
    found->static_count = found->count;
    sl_work_add(&context->scratch->work, steps + found->count);
    if (sl_filter_needs_rest(context, filter)) {
        search_the_rest(&search, context, *filter, count);
    }
}
