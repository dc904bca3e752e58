/* The exits by which a node's views may leave it, for the traversal's kernel. */
#ifndef SL_QUERIES_VISIBILITY_EXITS_H
#define SL_QUERIES_VISIBILITY_EXITS_H

#include "queries/visibility/node_views.h"

enum {
    EXIT_BATCH = SL_BVH_WIDTH
};

/* An exit, as the eye sees it. */
typedef struct seen_exit {
    const sl_exit *exit;
    bool enters_neighbor; /* Through one of its faces. */
    bool in_doorway;      /* Such an eye sees both ways, however the rounding falls. */
    uint32_t views;       /* A bit for each view of the batch that is yet to be tried. */
} seen_exit;

static bool projects_onto(const sl_portal_shape *portal, sl_vec3 eye) {
    for (uint32_t i = 0, before = portal->corner_count - 1; i < portal->corner_count;
         before = i++) {
        sl_vec3 edge = sl_sub(portal->corners[i], portal->corners[before]);
        sl_vec3 inward = sl_normalize(sl_cross(portal->plane.normal, edge));
        if (sl_dot(inward, sl_sub(eye, portal->corners[i])) < -portal->tolerance) {
            return false;
        }
    }
    return true;
}

/* Whether the view has already been in the node, if that is visible from its parent. As in NeL, it
 * may not return there, since it could then enter portals that face away from the eye. */
static bool has_passed_through(const sl_traversal *traversal, int32_t view, uint32_t node) {
    if (node == traversal->world->graph.outdoors || !sl_sparse_set_has(&traversal->reached, node) ||
        !(traversal->world->description.clusters[node].flags & SL_CLUSTER_VISIBLE_FROM_PARENT)) {
        return false;
    }
    while (view != SL_NONE && traversal->views.items[view].node != node &&
           sl_work_add(traversal->work, 1)) {
        view = traversal->views.items[view].previous;
    }
    return view != SL_NONE;
}

WIDE_INLINE bool is_shut_or_too_far(const sl_traversal *traversal, uint32_t portal) {
    const sl_box *bounds = &traversal->world->description.portals[portal].bounds;
    return sl_traversal_is_shut(traversal, portal) ||
           sl_is_out_of_range(&traversal->projection, bounds);
}

/* Whether the portal is in a face that is turned to the eye. A line enters a convex polyhedron only
 * once, so a view that came in through a face cannot leave through this one. */
WIDE_INLINE bool is_entrance(const sl_exit *exit, double height) {
    return exit->on_face & (height < -exit->tolerance);
}

/* A bit for each view of the batch that may go through the exit, if it meets the portal. */
WIDE_INLINE uint32_t allowed_views(const sl_traversal *traversal, const view_batch *batch,
                                   const seen_exit *seen, double height) {
    const sl_exit *exit = seen->exit;
    bool entrance = is_entrance(exit, height);
    bool faces_eye = seen->in_doorway | sl_exit_faces(exit, height);
    uint32_t allowed = 0;
    for (uint32_t i = 0; i < batch->count; i++) {
        const sl_view *view = &traversal->views.items[batch->views[i]];
        bool barred = (view->portal == (int32_t)exit->portal && !view->merged) ||
                      (entrance && view->entered) || (view->from_parent && !faces_eye) ||
                      (exit->neighbor_visible_from_parent &&
                       has_passed_through(traversal, batch->views[i], exit->neighbor));
        allowed |= (uint32_t)!barred << i;
    }
    return allowed;
}

/* Begins the next view as the one that passes the exit, with its shape unchanged. */
WIDE_INLINE sl_view *continue_view(sl_traversal *traversal, int32_t index, const seen_exit *seen) {
    const sl_view *view = &traversal->views.items[index];
    sl_view *passed = next_view(traversal);
    *passed = (sl_view){
        .node = seen->exit->neighbor,
        .previous = index,
        .portal = (int32_t)seen->exit->portal,
        .first_corner = view->first_corner,
        .corner_count = view->corner_count,
        .whole = view->whole & seen->in_doorway,
        .entered = seen->enters_neighbor,
    };
    return passed;
}

/* Decides in doubles, for an exit that the floats leave in doubt or a batch that is not ordinary.
 */
static void look_closely(const sl_traversal *traversal, const view_batch *batch, seen_exit *seen) {
    sl_vec3 eye = traversal->projection.eye;
    double height = sl_plane_distance(seen->exit->plane, eye);
    seen->in_doorway = fabs(height) <= seen->exit->tolerance &&
                       projects_onto(&traversal->world->graph.portals[seen->exit->portal], eye);
    seen->enters_neighbor &= height > seen->exit->tolerance;
    seen->views = allowed_views(traversal, batch, seen, height);
}

/* Of up to EXIT_BATCH exits, finds those that the views may leave by. Returns their number. */
WIDE_INLINE size_t find_exits(const sl_traversal *traversal, const view_batch *batch,
                              uint32_t first, uint32_t count, seen_exit *found) {
    const sl_graph *graph = &traversal->world->graph;
    const sl_exit_rows *rows = &graph->exit_rows;
    uint32_t in_front = 0;
    uint32_t behind = 0;
    for (uint32_t i = 0; i < EXIT_BATCH; i += WIDE_LANES) {
        wide height = wide_load(rows->x + first + i) * traversal->eye[0] +
                      wide_load(rows->y + first + i) * traversal->eye[1] +
                      wide_load(rows->z + first + i) * traversal->eye[2];
        in_front |= wide_at_most(wide_load(rows->front + first + i), height - traversal->eye_error)
                    << i;
        behind |= wide_at_most(height + traversal->eye_error, wide_load(rows->back + first + i))
                  << i;
    }
    if (!batch->ordinary) {
        in_front = behind = 0;
    }
    size_t total = 0;
    for (uint32_t open = ~behind & ((1U << count) - 1); open != 0; open &= open - 1) {
        const sl_exit *exit = &graph->exits[first + (uint32_t)__builtin_ctz(open)];
        if (is_shut_or_too_far(traversal, exit->portal)) {
            continue;
        }
        found[total] = (seen_exit){exit, .enters_neighbor = exit->on_neighbor_face,
                                   .views = (1U << batch->count) - 1};
        if (open & -open & ~in_front) {
            look_closely(traversal, batch, &found[total]);
        }
        total++;
    }
    return total;
}

#endif
