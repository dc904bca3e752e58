/* The walk through portals, which finds the views that reach each cluster. */
#ifndef SL_WALK_H
#define SL_WALK_H

#include "portals/view.h"
#include "query/marks.h"
#include "world/world.h"

enum {
    /* A further view is merged with one of these, which keeps the walk's time polynomial. */
    SL_VIEWS_PER_NODE = 4
};

typedef struct sl_view {
    uint32_t first_corner;
    uint32_t corner_count;
    sl_rectangle bounds;
    uint32_t node;
    int32_t previous; /* The view that it came from, or SL_NONE. */
    int32_t portal;   /* What it came through, or SL_NONE. */
    bool whole;       /* Nothing has narrowed it. */
    bool from_parent; /* So it enters only portals that face the eye. */
    bool entered;     /* It came in through a face, so it cannot leave by one turned to the eye. */
    bool pending;     /* It has not been passed on yet. */
} sl_view;

typedef struct sl_visit {
    uint32_t views[SL_VIEWS_PER_NODE];
    uint32_t view_count;
    bool queued;
} sl_visit;

typedef struct sl_queued_node {
    double distance;
    uint32_t node;
} sl_queued_node;

/* Set the first three fields. The rest is kept between walks for its memory. */
typedef struct sl_walk {
    const sl_world *world;
    const sl_lens *lens;
    const sl_marks *shut;

    sl_marks reached;
    SL_ARRAY(sl_visit) visits; /* By node; good for those reached. */
    SL_ARRAY(sl_view) views;
    SL_ARRAY(sl_vec2) corners;
    SL_ARRAY(sl_queued_node) queue; /* A heap, nearest first. */
    bool widened;
    bool out_of_memory;
    uint64_t steps;

    /* The direction through (x, y) on the screen is x * rays[0] + y * rays[1] + rays[2]. */
    sl_vec3 rays[3];
    sl_half halves[SL_MAX_PORTAL_VERTICES + 1];
    sl_vec2 cuts[2][SL_VIEW_MAX_CORNERS];
    sl_vec2 merged_points[2 * SL_VIEW_MAX_CORNERS];
    sl_vec2 merged_hull[4 * SL_VIEW_MAX_CORNERS];
} sl_walk;

/* Returns false when memory ran out. */
bool sl_walk_run(sl_walk *walk, const int32_t *start_nodes, size_t start_count);

void sl_walk_free(sl_walk *walk);

static inline sl_outline sl_walk_outline(const sl_walk *walk, const sl_view *view) {
    return (sl_outline){&walk->corners.items[view->first_corner], view->corner_count, view->bounds};
}

/* For the walk's own files. */

/* Gives a view to its node, unless the node has one that contains it. The outline must not lie in
 * walk->corners unless the view already refers to it. */
void sl_walk_offer(sl_walk *walk, sl_view view, const sl_outline *outline);

/* The nearest node with pending views. The queue must not be empty. */
uint32_t sl_walk_next(sl_walk *walk);

#endif
