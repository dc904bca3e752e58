/* The walk through portals, which finds the views that reach each cluster. */
#ifndef SL_WALK_H
#define SL_WALK_H

#include "portals/view.h"
#include "query/marks.h"
#include "world/world.h"

enum {
    /* Once a node gets more views than this, the walk merges views that fit well together. */
    SL_EXACT_VIEWS = 4,
    SL_MAX_PENDING_VIEWS = 16,
};

typedef struct sl_view {
    uint32_t first_corner;
    uint32_t corner_count;
    sl_rectangle bounds;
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

/* The views that a node passes on in one turn. */
typedef struct sl_departure {
    uint32_t node;
    int32_t views[SL_MAX_PENDING_VIEWS];
    uint32_t count;
} sl_departure;

/* Set the first three fields. The rest is kept between walks for its memory. */
typedef struct sl_walk {
    const sl_world *world;
    const sl_lens *lens;
    const sl_marks *shut;

    sl_marks reached;
    SL_ARRAY(sl_visit) visits; /* By node; good for those reached. */
    SL_ARRAY(sl_view) views;   /* The first is the whole screen. */
    SL_ARRAY(sl_vec2) corners;
    SL_ARRAY(uint64_t) queue; /* A heap of rank and node, nearest first. */
    bool widened;
    bool out_of_memory;
    uint64_t steps;

    double handedness; /* 1 or -1: the sign of across x upward . depth. */
    /* The direction through (x, y) on the screen is x * rays[0] + y * rays[1] + rays[2]. */
    sl_vec3 rays[3];
    sl_half halves[SL_MAX_PORTAL_VERTICES + 1];
    sl_vec3 projected[SL_MAX_PORTAL_VERTICES];
    sl_vec2 cuts[2][SL_VIEW_MAX_CORNERS];
    sl_vec2 merged_points[SL_VIEW_MAX_CORNERS];
    sl_vec2 merged_hull[2 * SL_VIEW_MAX_CORNERS];
} sl_walk;

/* Returns false when memory ran out. */
bool sl_walk_run(sl_walk *walk, const int32_t *start_nodes, size_t start_count);

void sl_walk_free(sl_walk *walk);

static inline sl_outline sl_walk_outline(const sl_walk *walk, const sl_view *view) {
    return (sl_outline){&walk->corners.items[view->first_corner], view->corner_count, view->bounds};
}

/* For the walk's own files. */

/* Gives a view to its node, unless the node has one that contains it. With a corner count of 0,
 * the view gets a copy of the outline, which must not then lie in walk->corners. */
void sl_walk_offer(sl_walk *walk, sl_view view, const sl_outline *outline);

/* Stores a view in the same way, and returns its index, or SL_NONE when memory ran out. */
int32_t sl_walk_store(sl_walk *walk, sl_view view, const sl_outline *outline);

/* Takes the nearest node's pending views. The queue must not be empty. */
void sl_walk_next(sl_walk *walk, sl_departure *leaving);

/* Replaces the views with fewer that cover them. */
void sl_walk_merge(sl_walk *walk, sl_departure *views);

#endif
