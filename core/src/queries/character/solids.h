/* A tree over everything that a walker can stand on or run into: ground, whatever blocks movement,
 * and doors. It holds only numbers, since the world already has the vertices. */
#ifndef SL_QUERIES_CHARACTER_SOLIDS_H
#define SL_QUERIES_CHARACTER_SOLIDS_H

#include "math/box.h"

enum {
    SL_SOLIDS_WIDTH = 4,
    SL_SOLIDS_COUNT_BITS = 4,
    /* Below this depth a run is split into equal parts, so 2^28 items need at most 14 more levels.
     */
    SL_SOLIDS_SORTED_DEPTH = 24,
    SL_SOLIDS_STACK = SL_SOLIDS_WIDTH * (SL_SOLIDS_SORTED_DEPTH + 14),
};

typedef float sl_quad __attribute__((vector_size(4 * SL_SOLIDS_WIDTH)));
typedef int32_t sl_quad_mask __attribute__((vector_size(4 * SL_SOLIDS_WIDTH)));

/* A child's low bits count a leaf's items, and the rest give the first. With a count of 0, the
 * rest give a node. An unused child has an empty box. */
typedef struct sl_solids_node {
    sl_quad min[3];
    sl_quad max[3];
    uint32_t children[SL_SOLIDS_WIDTH];
} sl_solids_node;

/* A face is a triangle that walk or snap has met. The world's triangles have their own numbers,
 * and those of moving objects follow, in the order of scratch->facets. Door triangle i has the
 * number SL_FIRST_DOOR_FACE - i. */
enum {
    SL_FIRST_DOOR_FACE = -2
};

typedef struct sl_solids {
    const sl_solids_node *nodes; /* The first is the root. */
    const int32_t *faces;
    const sl_triangle *door_triangles;
    const int32_t *door_portals;
    double typical_size; /* Of a triangle. */
} sl_solids;

typedef struct sl_solids_run {
    const int32_t *faces;
    uint32_t count;
} sl_solids_run;

/* For a child that is a node, the run is empty. */
static inline sl_solids_run sl_solids_leaf(const sl_solids *solids, uint32_t child) {
    return (sl_solids_run){&solids->faces[child >> SL_SOLIDS_COUNT_BITS],
                           child & ((1U << SL_SOLIDS_COUNT_BITS) - 1)};
}

typedef struct sl_solids_search {
    const sl_solids *solids;
    sl_box box;
    size_t waiting;
    uint32_t stack[SL_SOLIDS_STACK];
} sl_solids_search;

static inline void sl_solids_begin(sl_solids_search *search, const sl_solids *solids, sl_box box) {
    search->solids = solids;
    /* An infinite box would touch the empty ones. */
    for (int axis = 0; axis < 3; axis++) {
        search->box.min[axis] = sl_maxf(box.min[axis], -2 * SL_MAX_COORDINATE);
        search->box.max[axis] = sl_minf(box.max[axis], 2 * SL_MAX_COORDINATE);
    }

    search->waiting = 1;
    search->stack[0] = 0;
}

/* What lies within the radius, along each axis, of from + t / inverse for t from 0 to 1. */
typedef struct sl_thick_segment {
    double from[3], inverse[3], radius;
} sl_thick_segment;

static inline sl_thick_segment sl_thick_segment_of(const float from[3], const float to[3],
                                                   double radius) {
    sl_thick_segment segment = {.radius = radius};
    for (int axis = 0; axis < 3; axis++) {
        double length = (double)to[axis] - from[axis];
        segment.from[axis] = from[axis];
        segment.inverse[axis] = length != 0 ? 1 / length : 0x1p200;
    }
    return segment;
}

/* The slab test. */
static inline bool sl_solids_segment_touches(const sl_thick_segment *segment,
                                             const sl_solids_node *node, int child) {
    double first = 0;
    double last = 1;
    for (int axis = 0; axis < 3; axis++) {
        double from = segment->from[axis];
        double low = (node->min[axis][child] - segment->radius - from) * segment->inverse[axis];
        double high = (node->max[axis][child] + segment->radius - from) * segment->inverse[axis];
        first = sl_max(first, sl_min(low, high));
        last = sl_min(last, sl_max(low, high));
    }
    return first <= last;
}

/* The next leaf that touches the box and the segment, which may be NULL, or an empty run at the
 * end. Adds its steps to `work`. */
static inline sl_solids_run sl_solids_next(sl_solids_search *search,
                                           const sl_thick_segment *segment, uint64_t *work) {
    size_t waiting = search->waiting;
    while (waiting > 0) {
        uint32_t child = search->stack[--waiting];
        sl_solids_run run = sl_solids_leaf(search->solids, child);
        *work += run.count + 1;
        if (run.count > 0) {
            search->waiting = waiting;
            return run;
        }
        const sl_solids_node *node = &search->solids->nodes[child >> SL_SOLIDS_COUNT_BITS];
        sl_quad_mask touches = {-1, -1, -1, -1};
        for (int axis = 0; axis < 3; axis++) {
            touches &= (node->min[axis] <= search->box.max[axis]) &
                       (node->max[axis] >= search->box.min[axis]);
        }
        for (int i = 0; segment && i < SL_SOLIDS_WIDTH; i++) {
            touches[i] = touches[i] && sl_solids_segment_touches(segment, node, i);
        }
        for (int i = 0; i < SL_SOLIDS_WIDTH; i++) {
            search->stack[waiting] = node->children[i];
            waiting += touches[i] & 1;
        }
    }
    search->waiting = 0;
    return (sl_solids_run){0};
}

#endif
