/* The node of every bounding-volume tree, static or dynamic, and the traversal that they share. A
 * node's 16 children are stored as rows, so that one pass of the vector layer tests them all. */
#ifndef SL_BVH_H
#define SL_BVH_H

#include "math/box.h"
#include "math/wide.h"

#include <assert.h>

enum {
    SL_BVH_WIDTH = 16,
    SL_BVH_MAX_DEPTH = 62,
    /* From this depth, builders split evenly, which takes 2^22 leaves within the maximum. */
    SL_BVH_EVEN_DEPTH = SL_BVH_MAX_DEPTH - 22,
};

/* A child is a node's index, or a leaf's with this bit. The root is node 0, so 0 is no child. */
#define SL_BVH_LEAF 0x80000000U

typedef struct sl_bvh_node {
    float bounds[3][2][SL_BVH_WIDTH]; /* By axis: minimum, maximum. Empty where unused. */
    uint32_t children[SL_BVH_WIDTH];
    uint32_t layers[SL_BVH_WIDTH]; /* Of everything under each child. */
} sl_bvh_node;

static inline sl_box sl_bvh_child_box(const sl_bvh_node *node, size_t lane) {
    sl_box box;
    for (int axis = 0; axis < 3; axis++) {
        box.min[axis] = node->bounds[axis][0][lane];
        box.max[axis] = node->bounds[axis][1][lane];
    }
    return box;
}

static inline sl_box sl_bvh_node_box(const sl_bvh_node *node) {
    sl_box box;
    for (int axis = 0; axis < 3; axis++) {
        wide min = wide_splat(INFINITY);
        wide max = wide_splat(-INFINITY);
        for (int lane = 0; lane < SL_BVH_WIDTH; lane += WIDE_LANES) {
            min = wide_min(min, wide_load(node->bounds[axis][0] + lane));
            max = wide_max(max, wide_load(node->bounds[axis][1] + lane));
        }
        box.min[axis] = min[0];
        box.max[axis] = max[0];
        for (int lane = 1; lane < WIDE_LANES; lane++) {
            box.min[axis] = sl_minf(box.min[axis], min[lane]);
            box.max[axis] = sl_maxf(box.max[axis], max[lane]);
        }
    }
    return box;
}

static inline void sl_bvh_set_child(sl_bvh_node *node, size_t lane, uint32_t child, sl_box box,
                                    uint32_t layers) {
    for (int axis = 0; axis < 3; axis++) {
        node->bounds[axis][0][lane] = box.min[axis];
        node->bounds[axis][1][lane] = box.max[axis];
    }
    node->children[lane] = child;
    node->layers[lane] = layers;
}

static inline void sl_bvh_clear_node(sl_bvh_node *node) {
    for (size_t lane = 0; lane < SL_BVH_WIDTH; lane++) {
        sl_bvh_set_child(node, lane, 0, sl_box_empty(), 0);
    }
}

/* An entry of a traversal stack: a node with children that are yet to be opened. */
typedef struct sl_bvh_frame {
    uint32_t node;
    uint32_t untried; /* A bit for each child. */
} sl_bvh_frame;

/* A depth-first traversal, which gives its leaves one at a time. */
typedef struct sl_bvh_cursor {
    const sl_bvh_node *nodes;
    uint32_t depth;
    uint32_t steps; /* Nodes tested. */
    sl_bvh_frame stack[SL_BVH_MAX_DEPTH + 1];
} sl_bvh_cursor;

/* Returns a bit for each child that the shape may touch. */
typedef uint32_t sl_bvh_test(const sl_bvh_node *node, const void *shape);

/* `nodes` is NULL for an empty tree. */
WIDE_INLINE void sl_bvh_begin(sl_bvh_cursor *cursor, const sl_bvh_node *nodes, sl_bvh_test *test,
                              const void *shape) {
    cursor->nodes = nodes;
    cursor->depth = 0;
    cursor->steps = 1;
    cursor->stack[0] = (sl_bvh_frame){0, nodes ? test(nodes, shape) : 0};
}

/* The next leaf that passes the test, or SL_NONE. */
WIDE_INLINE int32_t sl_bvh_next(sl_bvh_cursor *cursor, sl_bvh_test *test, const void *shape) {
    sl_bvh_frame *top = &cursor->stack[cursor->depth];
    for (;;) {
        while (top->untried == 0 && top > cursor->stack) {
            top--;
        }
        cursor->depth = (uint32_t)(top - cursor->stack);
        if (top->untried == 0) {
            return SL_NONE;
        }
        uint32_t child = cursor->nodes[top->node].children[__builtin_ctz(top->untried)];
        top->untried &= top->untried - 1;
        if (child & SL_BVH_LEAF) {
            return (int32_t)(child & ~SL_BVH_LEAF);
        }
        assert(cursor->depth < SL_BVH_MAX_DEPTH);
        *++top = (sl_bvh_frame){child, test(&cursor->nodes[child], shape)};
        cursor->steps++;
    }
}

/* The test for an sl_box, which must be finite along some axis. */
static inline uint32_t sl_bvh_test_box(const sl_bvh_node *node, const void *shape) {
    const sl_box *box = shape;
    uint32_t touched = 0;
    for (int lane = 0; lane < SL_BVH_WIDTH; lane += WIDE_LANES) {
        wide gap = wide_splat(-INFINITY);
        for (int axis = 0; axis < 3; axis++) {
            gap = wide_max(wide_load(node->bounds[axis][0] + lane) - box->max[axis], gap);
            gap = wide_max(box->min[axis] - wide_load(node->bounds[axis][1] + lane), gap);
        }
        touched |= wide_at_most(gap, wide_splat(0)) << lane;
    }
    return touched;
}

/* The leaves that touch a box. */
typedef struct sl_box_search {
    sl_box box;
    sl_bvh_cursor cursor;
} sl_box_search;

static inline void sl_box_search_begin(sl_box_search *search, const sl_bvh_node *nodes,
                                       const sl_box *box) {
    search->box = *box;
    sl_bvh_begin(&search->cursor, nodes, sl_bvh_test_box, box);
}

static inline int32_t sl_box_search_next(sl_box_search *search) {
    return sl_bvh_next(&search->cursor, sl_bvh_test_box, &search->box);
}

#endif
