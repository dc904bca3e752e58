/* A tree over everything that a walker can stand on or run into: ground, whatever blocks movement,
 * and doors. It holds only numbers, since the world already has the vertices. */
#ifndef SL_SOLIDS_H
#define SL_SOLIDS_H

#include "math/box.h"

enum {
    SL_SOLIDS_WIDTH = 4,
    SL_SOLIDS_COUNT_BITS = 4,
    /* Below this depth runs are simply halved, which 2^28 items survive for 14 more levels. */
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

/* Faces are numbered: first the world's triangles, and on from there those of moving objects that
 * the query has met, in scratch->facets. The doors' triangles count down from this. */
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

/* The next leaf that touches the box, or an empty run at the end. Adds its steps to `work`. */
static inline sl_solids_run sl_solids_next(sl_solids_search *search, uint64_t *work) {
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
        for (int i = 0; i < SL_SOLIDS_WIDTH; i++) {
            search->stack[waiting] = node->children[i];
            waiting += touches[i] & 1;
        }
    }
    search->waiting = 0;
    return (sl_solids_run){0};
}

#endif
