/* The portal traversal, which finds the views that reach each cluster. */
#ifndef SL_QUERIES_VISIBILITY_TRAVERSAL_H
#define SL_QUERIES_VISIBILITY_TRAVERSAL_H

#include "base/sparse_set.h"
#include "base/work.h"
#include "math/kernel.h"
#include "queries/visibility/view.h"
#include "world/world.h"

enum {
    /* Once a node gets more views than this, the traversal merges views that fit well together. */
    SL_EXACT_VIEWS = 4,
    SL_MAX_PENDING_VIEWS = 16,
    SL_MAX_MERGED_CORNERS = SL_MAX_PENDING_VIEWS * (SL_VIEW_MAX_CORNERS + 1),
};

typedef struct sl_view {
    uint32_t first_corner;
    uint32_t corner_count;
    uint32_t node;
    int32_t next;     /* In its node's list, or SL_NONE. */
    int32_t previous; /* The view that it came from, or SL_NONE. If merged, one of them. */
    int32_t portal;   /* Between that view and this, or SL_NONE. */
    bool merged;
    bool whole;       /* Nothing has narrowed it. */
    bool from_parent; /* Such a view enters only portals that face the eye. */
    bool entered;     /* It came in through one of the cluster's faces. See is_entrance. */
} sl_view;

/* A node's two lists of views. Expanding it passes its pending views on to its neighbours. */
typedef struct sl_node_views {
    int32_t pending;
    int32_t expanded;
    uint16_t pending_count;
    uint16_t expanded_count;
    uint32_t expansions;
} sl_node_views;

/* The rank of the nearest cluster under a BSP node. */
typedef struct sl_cached_rank {
    uint32_t generation; /* Of the traversal that found it. */
    uint32_t rank;
} sl_cached_rank;

/* Room for an outline, and for the whole groups that are written past its end. */
typedef struct sl_corner_rows {
    double x[SL_VIEW_MAX_CORNERS + 1 + 2 * SL_CORNER_GROUP];
    double y[SL_VIEW_MAX_CORNERS + 1 + 2 * SL_CORNER_GROUP];
} sl_corner_rows;

/* The caller sets the first four fields. The rest keep their memory between traversals. */
typedef struct sl_traversal {
    const sl_world_data *world;
    sl_work *work;
    sl_projection projection;
    const sl_sparse_set *shut_doors; /* NULL for none. */

    sl_sparse_set reached;
    SL_ARRAY(sl_node_views) node_views; /* By node; valid for those reached. */
    SL_ARRAY(sl_view) views;            /* The first is the whole screen. */
    SL_ARRAY(double) corners;           /* For each view, a row of x and a row of y. */
    bool widened;
    bool out_of_memory;

    uint32_t generation;
    SL_ARRAY(sl_cached_rank) cached_ranks;
    SL_ARRAY(uint32_t) nodes_by_rank;
    SL_ARRAY(uint64_t) queued;
    uint64_t queued_words[SL_MAX_CLUSTERS / 4096 + 1];
    size_t queued_count;

    /* The direction through (x, y) on the screen is x * rays[0] + y * rays[1] + rays[2]. */
    sl_vec3 rays[3];
    sl_corner_rows buffers[2];
    double merged_x[SL_MAX_MERGED_CORNERS + SL_CORNER_GROUP];
    double merged_y[SL_MAX_MERGED_CORNERS + SL_CORNER_GROUP];
} sl_traversal;

/* False when memory ran out. */
bool sl_traversal_begin(sl_traversal *traversal);

/* Floods views through the portals, once the traversal has begun. False when memory ran out or the
 * call was stopped. */
typedef bool sl_flood_kernel(sl_traversal *traversal, const int32_t *start_nodes,
                             size_t start_count);

SL_DECLARE_KERNEL(sl_flood_kernel, sl_flood_portals);

void sl_traversal_free(sl_traversal *traversal);

static inline sl_outline sl_traversal_outline(const sl_traversal *traversal, const sl_view *view) {
    const double *x = &traversal->corners.items[view->first_corner];
    return (sl_outline){x, x + sl_outline_room(view->corner_count), view->corner_count};
}

/* The view after `last`, or with NULL the first, of those that reached the node. NULL when there
 * are no more. sl_unclustered_node has the whole screen. */
static inline const sl_view *sl_traversal_next_view(const sl_traversal *traversal, uint32_t node,
                                                    const sl_view *last) {
    if (node == sl_unclustered_node(&traversal->world->graph)) {
        return last ? NULL : &traversal->views.items[0];
    }
    if (!last && !sl_sparse_set_has(&traversal->reached, node)) {
        return NULL;
    }
    int32_t next = last ? last->next : traversal->node_views.items[node].expanded;
    return next == SL_NONE ? NULL : &traversal->views.items[next];
}

static inline bool sl_traversal_is_shut(const sl_traversal *traversal, uint32_t portal) {
    return traversal->shut_doors && sl_sparse_set_has(traversal->shut_doors, portal);
}

#endif
