#include "collide/nearest.h"

#include "collide/overlap.h"

#include <stdlib.h>

void sl_nearest_queue_free(sl_nearest_queue *queue) {
    free(queue->heap.items);
    free(queue->nodes.items);
}

/* Lower bounds on the squared distances to the boxes of the children that have any of the layers.
 */
static inline void measure(float squared[SL_BVH_WIDTH], const float bounds[3][2][SL_BVH_WIDTH],
                           const uint32_t *child_layers, uint32_t layers, sl_vec3 point) {
    float rounded[3];
    sl_vec3_store(rounded, point);
    float error = (float)sl_largest_coordinate(sl_sub(point, sl_vec3_load(rounded))) * 2;
    for (int lane = 0; lane < SL_BVH_WIDTH; lane += WIDE_LANES) {
        wide sum = wide_splat(0);
        for (int axis = 0; axis < 3; axis++) {
            wide gap = wide_max(wide_load(bounds[axis][0] + lane) - rounded[axis],
                                rounded[axis] - wide_load(bounds[axis][1] + lane));
            gap = wide_max(gap * (1 - 0x1p-20F) - error, wide_splat(0));
            sum += gap * gap;
        }
        wide_int unwanted = ((wide_int)wide_load(child_layers + lane) & (int32_t)layers) == 0;
        sum = sum - 0x1p-120F + (wide)(unwanted & (wide_int)wide_splat(INFINITY));
        memcpy(squared + lane, &sum, sizeof sum);
    }
}

/* Returns the squared distance. */
static inline float find_nearest_child(sl_open_node *node) {
    wide least = wide_splat(INFINITY);
    for (int lane = 0; lane < SL_BVH_WIDTH; lane += WIDE_LANES) {
        least = wide_min(least, wide_load(node->squared + lane));
    }
    float squared = least[0];
    for (int lane = 1; lane < WIDE_LANES; lane++) {
        squared = sl_minf(squared, least[lane]);
    }
    uint32_t nearest = 0;
    for (int lane = 0; lane < SL_BVH_WIDTH; lane += WIDE_LANES) {
        nearest |= wide_at_most(wide_load(node->squared + lane), wide_splat(squared)) << lane;
    }
    node->nearest = (uint32_t)__builtin_ctz(nearest);
    return squared;
}

static bool is_in_world_space(const sl_placed_mesh *placed) {
    return !placed || placed->kind == SL_PLACED_STATIC;
}

static sl_box child_box(const sl_placed_mesh *placed, const sl_bvh_node *node, size_t lane) {
    sl_box box = sl_bvh_child_box(node, lane);
    return is_in_world_space(placed) ? box : sl_placement_box(&placed->placement, &box);
}

/* Measures a node or leaf of a fixed mesh by its children's boxes in world space. */
static void open_placed(const sl_nearest_search *search, sl_open_node *opened) {
    sl_bvh_node in_world;
    sl_bvh_clear_node(&in_world);
    for (size_t lane = 0; lane < SL_BVH_WIDTH; lane++) {
        if (opened->child & SL_BVH_LEAF) {
            const sl_triangle_leaf *leaf = &opened->tree->leaves[opened->child & ~SL_BVH_LEAF];
            if (leaf->layers[lane] != 0) {
                sl_triangle triangle =
                    sl_place_triangle_as_wound(opened->placed, (int32_t)leaf->triangles[lane]);
                sl_bvh_set_child(&in_world, lane, 0, sl_triangle_box(&triangle), UINT32_MAX);
            }
        } else if (opened->tree->nodes[opened->child].children[lane] != 0) {
            sl_box box = child_box(opened->placed, &opened->tree->nodes[opened->child], lane);
            sl_bvh_set_child(&in_world, lane, 0, box, UINT32_MAX);
        }
    }
    measure(opened->squared, (const float(*)[2][SL_BVH_WIDTH])in_world.bounds, in_world.layers,
            UINT32_MAX, search->point);
    sl_work_add(&search->context->scratch->work, SL_BVH_WIDTH);
}

/* The same for a square of a height field. */
static void open_square(const sl_nearest_search *search, sl_open_node *opened) {
    const sl_placed_mesh *placed = opened->placed;
    const sl_height_tree *heights = placed->mesh->heights;
    sl_square square = sl_square_of(heights, opened->child);
    sl_bvh_node in_world;
    sl_bvh_clear_node(&in_world);
    for (uint32_t lane = 0; lane < SL_BVH_WIDTH; lane++) {
        sl_box box = sl_placed_square_box(placed, square, lane);
        sl_bvh_set_child(&in_world, lane, 0, box, sl_box_is_empty(&box) ? 0 : UINT32_MAX);
    }
    measure(opened->squared, (const float(*)[2][SL_BVH_WIDTH])in_world.bounds, in_world.layers,
            UINT32_MAX, search->point);
    sl_work_add(&search->context->scratch->work, SL_BVH_WIDTH);
}

static void open_node(sl_nearest_search *search, const sl_placed_mesh *placed,
                      const sl_triangle_tree *tree, const sl_bvh_node *nodes, uint32_t child) {
    sl_nearest_queue *queue = search->queue;
    if (!SL_RESERVE(queue->nodes, queue->nodes.count + 1)) {
        search->out_of_memory = true;
        return;
    }
    sl_open_node *opened = &queue->nodes.items[queue->nodes.count];
    opened->placed = placed;
    opened->tree = tree;
    opened->nodes = nodes;
    opened->child = child;
    if (placed && placed->mesh->heights) {
        open_square(search, opened);
    } else if (!is_in_world_space(placed)) {
        open_placed(search, opened);
    } else if (tree && (child & SL_BVH_LEAF)) {
        const sl_triangle_leaf *leaf = &tree->leaves[child & ~SL_BVH_LEAF];
        float bounds[3][2][SL_BVH_WIDTH];
        sl_leaf_bounds(leaf, bounds);
        measure(opened->squared, (const float(*)[2][SL_BVH_WIDTH])bounds, leaf->layers,
                search->filter->layers, sl_sub(search->point, sl_vec3_load(leaf->anchor)));
    } else {
        const sl_bvh_node *node = &nodes[child];
        measure(opened->squared, node->bounds, node->layers, search->filter->layers, search->point);
    }
    search->out_of_memory |=
        !sl_heap_push(&queue->heap, find_nearest_child(opened), queue->nodes.count++);
}

void sl_nearest_begin_static(sl_nearest_search *search) {
    const sl_placed_mesh *placed = &search->context->world->placed_static;
    search->queue->heap.count = search->queue->nodes.count = 0;
    for (int i = 0; i < SL_MESH_TREES; i++) {
        if (sl_filter_needs_tree(search->context, search->filter, placed, i)) {
            open_node(search, placed, &placed->mesh->trees[i], placed->mesh->trees[i].nodes, 0);
        }
    }
    search->meshes = sl_fixed_tree(search->context->world);
    const sl_bvh_node *roots[2] = {search->meshes.nodes, search->context->world->terrain.tree};
    for (int i = 0; i < 2 && sl_filter_needs_fixed(search->context, search->filter); i++) {
        if (roots[i]) {
            open_node(search, NULL, NULL, roots[i], 0);
        }
    }
}

void sl_nearest_begin_movers(sl_nearest_search *search) {
    search->queue->heap.count = search->queue->nodes.count = 0;
    search->meshes = sl_mover_tree(search->context->state, &search->context->state->movers.tree);
    if (search->meshes.nodes) {
        open_node(search, NULL, NULL, search->meshes.nodes, 0);
    }
}

static void visit_face(const sl_nearest_search *search, sl_face face) {
    uint32_t flags = face.placed->kind == SL_PLACED_STATIC
                         ? sl_filter_face(search->context, search->filter, 0, face)
                         : face.placed->flags;
    if (flags != 0) {
        sl_triangle triangle = sl_face_triangle(face);
        search->visit(search->data, &(sl_candidate){face, &triangle, .flags = flags});
    }
}

static void visit_leaf(const sl_nearest_search *search, const sl_placed_mesh *placed,
                       const sl_triangle_leaf *leaf) {
    sl_work_add(&search->context->scratch->work, SL_BVH_WIDTH);
    for (size_t lane = 0; lane < SL_BVH_WIDTH; lane++) {
        if (leaf->layers[lane] != 0) {
            visit_face(search, (sl_face){placed, (int32_t)leaf->triangles[lane]});
        }
    }
}

static void visit_mesh(sl_nearest_search *search, const sl_placed_mesh *placed,
                       double squared_limit) {
    if (!sl_filter_accepts_mesh(search->context, search->filter, 0, placed)) {
        return;
    }
    if (placed->kind == SL_PLACED_FIXED) {
        const sl_height_tree *heights = placed->mesh->heights;
        open_node(search, placed, placed->mesh->trees, placed->mesh->trees->nodes,
                  heights ? sl_square_code(heights, sl_height_tree_root(heights)) : 0);
        return;
    }
    double reach = sl_min(sqrt(squared_limit), 4 * (double)SL_MAX_COORDINATE);
    sl_box box = sl_box_around(search->point);
    box = sl_box_padded(box, reach + sl_rounding_slack(sl_box_size(&box) + (float)reach));
    sl_overlap_mesh(search->context, search->filter, placed, box, search->visit, search->data);
}

static void step_into_square(sl_nearest_search *search, const sl_placed_mesh *placed, uint32_t code,
                             uint32_t lane) {
    const sl_height_tree *heights = placed->mesh->heights;
    sl_square square = sl_square_of(heights, code);
    for (uint32_t i = lane; square.level == 0 && i < 2 * SL_BVH_WIDTH; i += SL_BVH_WIDTH) {
        int32_t triangle = sl_half_cell_number(heights, sl_block_half_cell(square, i));
        if (triangle != SL_NONE) {
            visit_face(search, (sl_face){placed, triangle});
        }
    }
    if (square.level > 0) {
        sl_box box = sl_placed_square_box(placed, square, lane);
        if (!search->skips(search->data, &box)) {
            open_node(search, placed, NULL, NULL,
                      sl_square_code(heights, sl_square_child(square, lane)));
        }
    }
}

void sl_nearest_step(sl_nearest_search *search, double squared_limit) {
    sl_heap *heap = &search->queue->heap;
    size_t index = heap->items[0].item;
    sl_open_node *parent = &search->queue->nodes.items[index];
    const sl_placed_mesh *placed = parent->placed;
    const sl_triangle_tree *tree = parent->tree;
    uint32_t lane = parent->nearest;
    parent->squared[lane] = INFINITY;
    sl_heap_replace(heap, (sl_heap_entry){find_nearest_child(parent), index});
    sl_work_add(&search->context->scratch->work, 2);
    if (placed && placed->mesh->heights) {
        step_into_square(search, placed, parent->child, lane);
        return;
    }
    if (placed && (parent->child & SL_BVH_LEAF)) {
        const sl_triangle_leaf *leaf = &tree->leaves[parent->child & ~SL_BVH_LEAF];
        visit_face(search, (sl_face){placed, (int32_t)leaf->triangles[lane]});
        return;
    }
    const sl_bvh_node *nodes = parent->nodes;
    const sl_bvh_node *node = &nodes[parent->child];
    uint32_t child = node->children[lane];
    sl_box box = child_box(placed, node, lane);
    if (search->skips(search->data, &box)) {
        return;
    }
    if (!tree && (child & SL_BVH_LEAF)) {
        visit_mesh(search, sl_placed_tree_get(search->meshes, (int32_t)(child & ~SL_BVH_LEAF)),
                   squared_limit);
    } else if (search->takes_whole_leaves && (child & SL_BVH_LEAF)) {
        visit_leaf(search, placed, &tree->leaves[child & ~SL_BVH_LEAF]);
    } else {
        open_node(search, placed, tree, nodes, child);
    }
}
