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

static const sl_bvh_node *nodes_of(const sl_nearest_search *search, const sl_triangle_tree *tree) {
    return tree ? tree->nodes : search->meshes.nodes;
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

static void open_node(sl_nearest_search *search, const sl_placed_mesh *placed,
                      const sl_triangle_tree *tree, uint32_t child) {
    sl_nearest_queue *queue = search->queue;
    if (!SL_RESERVE(queue->nodes, queue->nodes.count + 1)) {
        search->out_of_memory = true;
        return;
    }
    sl_open_node *opened = &queue->nodes.items[queue->nodes.count];
    opened->placed = placed;
    opened->tree = tree;
    opened->child = child;
    if (!is_in_world_space(placed)) {
        open_placed(search, opened);
    } else if (tree && (child & SL_BVH_LEAF)) {
        const sl_triangle_leaf *leaf = &tree->leaves[child & ~SL_BVH_LEAF];
        float bounds[3][2][SL_BVH_WIDTH];
        sl_leaf_bounds(leaf, bounds);
        measure(opened->squared, (const float(*)[2][SL_BVH_WIDTH])bounds, leaf->layers,
                search->filter->layers, sl_sub(search->point, sl_vec3_load(leaf->anchor)));
    } else {
        const sl_bvh_node *node = &nodes_of(search, tree)[child];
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
            open_node(search, placed, &placed->mesh->trees[i], 0);
        }
    }
    search->meshes = sl_fixed_tree(search->context->world);
    if (sl_filter_needs_fixed(search->context, search->filter)) {
        open_node(search, NULL, NULL, 0);
    }
}

void sl_nearest_begin_movers(sl_nearest_search *search) {
    search->queue->heap.count = search->queue->nodes.count = 0;
    search->meshes = sl_mover_tree(search->context->state, &search->context->state->movers.tree);
    if (search->meshes.nodes) {
        open_node(search, NULL, NULL, 0);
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

static void visit_mesh(sl_nearest_search *search, const sl_placed_mesh *placed,
                       double squared_limit) {
    if (!sl_filter_accepts_mesh(search->context, search->filter, 0, placed)) {
        return;
    }
    if (placed->kind == SL_PLACED_FIXED) {
        open_node(search, placed, placed->mesh->trees, 0);
        return;
    }
    double reach = sl_min(sqrt(squared_limit), 4 * (double)SL_MAX_COORDINATE);
    sl_box box = sl_box_around(search->point);
    box = sl_box_padded(box, reach + sl_rounding_slack(sl_box_size(&box) + (float)reach));
    sl_overlap_mesh(search->context, search->filter, placed, box, search->visit, search->data);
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
    if (parent->child & SL_BVH_LEAF) {
        const sl_triangle_leaf *leaf = &tree->leaves[parent->child & ~SL_BVH_LEAF];
        visit_face(search, (sl_face){placed, (int32_t)leaf->triangles[lane]});
        return;
    }
    const sl_bvh_node *node = &nodes_of(search, tree)[parent->child];
    uint32_t child = node->children[lane];
    sl_box box = child_box(placed, node, lane);
    if (search->skips(search->data, &box)) {
        return;
    }
    if (!tree && (child & SL_BVH_LEAF)) {
        visit_mesh(search, sl_placed_tree_get(search->meshes, (int32_t)(child & ~SL_BVH_LEAF)),
                   squared_limit);
    } else {
        open_node(search, placed, tree, child);
    }
}
