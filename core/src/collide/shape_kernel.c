/* A moving shape against a tree. Its bounds filter the nodes and each leaf's triangles. */
#include "collide/ray_tests.h"
#include "collide/shape_cast.h"

typedef struct pending {
    uint32_t child;
    float entry;
} pending;

typedef struct traversal {
    sl_shape_cast *cast;
    sl_ray ray;
    size_t height;
    pending stack[(SL_BVH_MAX_DEPTH + 2) * SL_BVH_WIDTH]; /* Each node's nearest is on top. */
} traversal;

/* A bit for each box that the shape may touch before the limit. `layers` has a mask for each. */
WIDE_INLINE uint32_t test_boxes(const traversal *search, const sl_bvh_node *boxes,
                                const uint32_t *layers, float entries[SL_BVH_WIDTH]) {
    uint32_t touched = 0;
    for (int lane = 0; lane < SL_BVH_WIDTH; lane += WIDE_LANES) {
        wide entry;
        touched |= (boxes_touched(boxes, &search->ray, search->ray.limit, lane, &entry) &
                    wide_shares(layers + lane, search->cast->filter->layers))
                   << lane;
        memcpy(entries + lane, &entry, sizeof entry);
    }
    return touched;
}

WIDE_INLINE void push_sorted(traversal *search, uint32_t touched, const uint32_t *children,
                             const float *entries) {
    pending *bottom = search->stack + search->height;
    for (; touched != 0; touched &= touched - 1) {
        int lane = __builtin_ctz(touched);
        pending *place = search->stack + search->height++;
        for (; place > bottom && place[-1].entry < entries[lane]; place--) {
            place[0] = place[-1];
        }
        *place = (pending){children[lane], entries[lane]};
    }
}

WIDE_INLINE void open_leaf(traversal *search, const sl_triangle_leaf *leaf) {
    sl_shape_cast *cast = search->cast;
    const sl_placed_mesh *placed = &cast->context->world->placed_static;
    sl_bvh_node boxes;
    sl_leaf_bounds(leaf, boxes.bounds);
    for (int axis = 0; axis < 3; axis++) {
        for (int lane = 0; lane < SL_BVH_WIDTH; lane++) {
            boxes.bounds[axis][0][lane] += leaf->anchor[axis];
            boxes.bounds[axis][1][lane] += leaf->anchor[axis];
        }
    }
    float entries[SL_BVH_WIDTH];
    uint32_t touched = test_boxes(search, &boxes, leaf->layers, entries);
    size_t bottom = search->height;
    push_sorted(search, touched, leaf->triangles, entries);
    while (search->height > bottom) {
        pending next = search->stack[--search->height];
        if (next.entry <= search->ray.limit) {
            sl_shape_cast_try(cast, (sl_face){placed, (int32_t)next.child},
                              &placed->mesh->triangles[next.child]);
            search->ray.limit = limit_after((float)sl_max(cast->hit.fraction, 0));
        }
    }
}

void WIDE_NAME(sl_cast_shape_in_tree)(sl_shape_cast *cast, const sl_thick_segment *path,
                                      const sl_triangle_tree *tree) {
    traversal search;
    search.cast = cast;
    ray_prepare(&search.ray, load_point(path->from), load_point(path->to));
    ray_pad(&search.ray, load_point(path->padding));
    search.ray.limit = limit_after((float)sl_max(cast->hit.fraction, 0));
    search.stack[0] = (pending){0, 0};
    search.height = 1;
    while (search.height > 0) {
        pending next = search.stack[--search.height];
        if (next.entry > search.ray.limit) {
            continue;
        }
        if (!sl_work_add(&cast->context->scratch->work, 1)) {
            return;
        }
        if (next.child & SL_BVH_LEAF) {
            open_leaf(&search, &tree->leaves[next.child & ~SL_BVH_LEAF]);
        } else {
            const sl_bvh_node *node = &tree->nodes[next.child];
            float entries[SL_BVH_WIDTH];
            push_sorted(&search, test_boxes(&search, node, node->layers, entries), node->children,
                        entries);
        }
    }
}
