/* The portal traversal, which finds the views that reach each cluster. */
#ifndef SL_QUERIES_VISIBILITY_TRAVERSAL_H
#define SL_QUERIES_VISIBILITY_TRAVERSAL_H

#include "base/sparse_set.h"
#include "base/work.h"
#include "math/kernel.h"
#include "queries/projection.h"
#include "queries/visibility/view.h"
#include "world/world.h"

typedef struct sl_view {
    uint32_t node;
    int32_t next;     /* In its node's list, or SL_NONE. */
    int32_t previous; /* The view that it came from, or SL_NONE. If merged, one of them. */
    int32_t portal;   /* Between that view and this, or SL_NONE. */
    /* Its cone, unless it was made after the traversal widened. An all-round camera's whole view
     * has no corners. */
    uint32_t first_corner;
    uint8_t corner_count;
    bool merged;
    bool whole;       /* Nothing has narrowed it. */
    bool from_parent; /* Such a view enters only portals that face the eye. */
    bool entered;     /* It came in through one of the cluster's faces. See is_entrance. */
} sl_view;

/* A node's two lists of views. Expanding it passes its pending views on to its neighbours. */
typedef struct sl_node_views {
    int32_t pending;
    int32_t expanded;
    uint32_t received;
    uint32_t expansions;
} sl_node_views;

/* The rank of the nearest cluster under a BSP node. */
typedef struct sl_cached_rank {
    uint32_t generation; /* Of the traversal that found it. */
    uint32_t rank;
} sl_cached_rank;

/* The caller sets the first four fields. The rest keep their memory between traversals. */
typedef struct sl_traversal {
    const sl_world_data *world;
    sl_work *work;
    sl_projection projection;
    const sl_sparse_set *shut_doors; /* NULL for none. */

    sl_sparse_set reached;
    SL_ARRAY(sl_node_views) node_views; /* By node; valid for those reached. */
    SL_ARRAY(sl_view) views;            /* The first is the camera's whole view. */
    SL_ARRAY(double) corners;           /* For each cone, its three rows. */
    SL_ARRAY(sl_arcs) arcs;             /* By view, once widened. */
    bool must_widen;
    bool widened;
    bool out_of_memory;

    uint32_t generation;
    SL_ARRAY(sl_cached_rank) cached_ranks;
    SL_ARRAY(uint32_t) nodes_by_rank;
    SL_ARRAY(uint64_t) queued;
    uint64_t queued_words[SL_MAX_CLUSTERS / 4096 + 1];
    size_t queued_count;

    float eye[3];
    float eye_error; /* Bounds the rounding of its dot product with a unit vector. */
    sl_arc_axes arc_axes;
    sl_plane_packet camera_sides; /* Unless it is all-round. */
    sl_corner_rows buffers[2];
} sl_traversal;

/* False when memory ran out. */
bool sl_traversal_begin(sl_traversal *traversal);

/* Floods views through the portals, once the traversal has begun. False when memory ran out or the
 * call was stopped. */
typedef bool sl_flood_kernel(sl_traversal *traversal, const int32_t *start_nodes,
                             size_t start_count);

SL_DECLARE_KERNEL(sl_flood_kernel, sl_flood_portals);

/* After a flood: the first of the node's views that shows the box, or NULL. sl_unclustered_node has
 * the camera's whole view. */
typedef const sl_view *sl_showing_kernel(const sl_traversal *traversal, uint32_t node,
                                         const sl_box *box);

SL_DECLARE_KERNEL(sl_showing_kernel, sl_find_view_showing);

void sl_traversal_free(sl_traversal *traversal);

static inline sl_cone sl_traversal_cone(const sl_traversal *traversal, const sl_view *view) {
    const double *x = &traversal->corners.items[view->first_corner];
    size_t room = sl_cone_room(view->corner_count);
    return (sl_cone){x, x + room, x + 2 * room, view->corner_count};
}

static inline bool sl_traversal_is_shut(const sl_traversal *traversal, uint32_t portal) {
    return traversal->shut_doors && sl_sparse_set_has(traversal->shut_doors, portal);
}

#endif
