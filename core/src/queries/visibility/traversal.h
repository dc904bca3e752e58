/* The walk through portals, which finds the views that reach each cluster. */
#ifndef SL_QUERIES_VISIBILITY_TRAVERSAL_H
#define SL_QUERIES_VISIBILITY_TRAVERSAL_H

#include "base/sparse_set.h"
#include "queries/visibility/view.h"
#include "world/world.h"

enum {
    /* Once a node gets more views than this, the walk merges views that fit well together. */
    SL_EXACT_VIEWS = 4,
    SL_MAX_PENDING_VIEWS = 16,
    SL_MAX_MERGED_CORNERS = SL_MAX_PENDING_VIEWS * (SL_VIEW_MAX_CORNERS + 1),
    SL_REMEMBERED_SIDES = 32,
};

typedef struct sl_view {
    uint32_t first_corner;
    uint32_t corner_count;
    uint32_t node;
    int32_t next;     /* In its node's list, or SL_NONE. */
    int32_t previous; /* The view that it came from, or SL_NONE. If merged, one of them. */
    int32_t portal;   /* What that passed through, or SL_NONE. */
    bool merged;
    bool whole;       /* Nothing has narrowed it. */
    bool from_parent; /* So it enters only portals that face the eye. */
    bool entered;     /* It came in through a face, so it cannot leave by one turned to the eye. */
} sl_view;

typedef struct sl_visit {
    int32_t pending; /* The first of the views that the node has yet to pass on. */
    int32_t passed;  /* The first of those that it has. */
    uint16_t pending_count;
    uint16_t passed_count;
    uint32_t turns;
} sl_visit;

/* The rank of the first cluster on one side of a division. */
typedef struct sl_known_rank {
    uint32_t walk; /* The number of the walk that it is good for. */
    uint32_t rank;
} sl_known_rank;

/* Room for an outline, and for the whole groups that are written past its end. */
typedef struct sl_corner_rows {
    double x[SL_VIEW_MAX_CORNERS + 1 + 2 * SL_CORNER_GROUP];
    double y[SL_VIEW_MAX_CORNERS + 1 + 2 * SL_CORNER_GROUP];
} sl_corner_rows;

/* Set the first three fields. The rest is kept between walks for its memory. */
typedef struct sl_traversal {
    const sl_world *world;
    const sl_projection *lens;
    const sl_sparse_set *shut;

    sl_sparse_set reached;
    SL_ARRAY(sl_visit) visits; /* By node; good for those reached. */
    SL_ARRAY(sl_view) views;   /* The first is the whole screen. */
    SL_ARRAY(double) corners;  /* For each view, a row of x and a row of y. */
    bool widened;
    bool out_of_memory;
    uint64_t steps;

    uint32_t number;
    SL_ARRAY(sl_known_rank) known_ranks;
    SL_ARRAY(uint32_t) nodes_by_rank;
    SL_ARRAY(uint64_t) queued;
    uint64_t queued_words[SL_MAX_CLUSTERS / 4096 + 1];
    size_t queued_count;

    /* The direction through (x, y) on the screen is x * rays[0] + y * rays[1] + rays[2]. */
    sl_vec3 rays[3];
    sl_corner_rows cuts[2];
    double merged_x[SL_MAX_MERGED_CORNERS + SL_CORNER_GROUP];
    double merged_y[SL_MAX_MERGED_CORNERS + SL_CORNER_GROUP];
} sl_traversal;

/* These return false when memory ran out. */

bool sl_traversal_begin(sl_traversal *walk);

/* Call once the walk has begun. */
typedef bool sl_spread_kernel(sl_traversal *walk, const int32_t *start_nodes, size_t start_count);

sl_spread_kernel sl_spread_portable, sl_spread_avx2, sl_spread_avx512;

void sl_traversal_free(sl_traversal *walk);

static inline sl_outline sl_traversal_outline(const sl_traversal *walk, const sl_view *view) {
    const double *x = &walk->corners.items[view->first_corner];
    return (sl_outline){x, x + sl_outline_room(view->corner_count), view->corner_count};
}

#endif
