/* Floods views through portals, from the nodes where the traversal starts. */
#include "queries/visibility/node_views.h"

enum {
    /* For a portal's edges, and for the far plane. */
    MAX_PACKETS = SL_MAX_PORTAL_VERTICES / 4 + 1,
    EXIT_BATCH = SL_BVH_WIDTH,
};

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

/* An exit, as the eye sees it. */
typedef struct seen_exit {
    const sl_exit *exit;
    bool enters_neighbor; /* Through one of its faces. */
    bool in_doorway;      /* Such an eye sees both ways, however the rounding falls. */
    uint32_t views;       /* A bit for each view of the batch that is yet to be tried. */
} seen_exit;

/* The eye's height over the portal's own plane. */
WIDE_INLINE double side_of(const sl_projection *projection, const seen_exit *seen) {
    return sl_plane_distance(seen->exit->portal_plane, projection->eye);
}

/* The plane through the eye that keeps the part of the portal before the far plane. */
WIDE_INLINE void find_far_plane(sl_plane_packet *packet, const sl_projection *projection,
                                const seen_exit *seen) {
    double side = side_of(projection, seen);
    double offset = side > 0 ? projection->far_plane.offset : -projection->far_plane.offset;
    sl_vec3 normal = sl_sub(sl_scale(seen->exit->portal_plane.normal, offset),
                            sl_scale(projection->far_plane.normal, fabs(side)));
    set_planes(packet, (vec3x4){{normal.x}, {normal.y}, {normal.z}});
}

/* The planes through the eye that bound the part of the portal before the far plane. */
WIDE_INLINE size_t find_planes(sl_plane_packet *packets, const sl_projection *projection,
                               const seen_exit *seen) {
    bool from_front = side_of(projection, seen) > 0;
    size_t count = 0;
    do {
        const sl_edge_packet *edges = &seen->exit->edges[count];
        vec3x4 starts = vec3x4_load(edges->x, edges->y, edges->z, 0);
        vec3x4 ends = vec3x4_load(edges->x, edges->y, edges->z, 1);
        vec3x4 along = from_front ? vec3x4_sub(ends, starts) : vec3x4_sub(starts, ends);
        set_planes(&packets[count], vec3x4_cross(along, corners_of(edges, 0, projection->eye)));
    } while (++count < seen->exit->packet_count);
    if (isfinite(projection->far_plane.offset)) {
        find_far_plane(&packets[count++], projection, seen);
    }
    return count;
}

WIDE_INLINE bool fits_in_cone(const sl_exit *exit) {
    return 4 * exit->packet_count < SL_CONE_MAX_CORNERS;
}

/* What the camera's whole view sees of the portal, which must fit in a cone. */
static sl_cone cone_of_portal(sl_traversal *traversal, const seen_exit *seen) {
    const sl_projection *projection = &traversal->projection;
    const sl_exit *exit = seen->exit;
    double side = side_of(projection, seen);
    sl_vec3 to_corner =
        sl_sub((sl_vec3){exit->edges->x[0], exit->edges->y[0], exit->edges->z[0]}, projection->eye);
    if (fabs(side) <= SL_ANGLE_EPSILON * sl_largest_coordinate(to_corner)) {
        return (sl_cone){0};
    }
    sl_cone cone = cone_through(exit->edges, exit->packet_count, projection->eye, side > 0,
                                traversal->buffers);
    if (!projection->all_round) {
        cone = clip_by_packet(cone, &traversal->camera_sides, traversal->buffers);
    }
    if (cone.count > 0 && isfinite(projection->far_plane.offset)) {
        sl_plane_packet far;
        find_far_plane(&far, projection, seen);
        cone = clip_by_packet(cone, &far, traversal->buffers);
    }
    return cone;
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

/* Leaves some views untried, if cones will no longer do. */
static void pass_cones(sl_traversal *traversal, const view_batch *batch, seen_exit *seen) {
    if (!seen->in_doorway && side_of(&traversal->projection, seen) == 0) {
        seen->views = 0;
    }
    sl_plane_packet packets[MAX_PACKETS];
    size_t count = seen->in_doorway ? 0 : find_planes(packets, &traversal->projection, seen);
    for (; seen->views != 0 && !traversal->must_widen && reserve_cone(traversal);
         seen->views &= seen->views - 1) {
        int32_t index = batch->views[__builtin_ctz(seen->views)];
        const sl_view *view = &traversal->views.items[index];
        sl_cone before = sl_traversal_cone(traversal, view);
        sl_cone after = before;
        if (!view->whole || seen->in_doorway) {
            for (size_t i = 0; i < count && after.count > 0; i++) {
                after = clip_by_packet(after, &packets[i], traversal->buffers);
            }
        } else if (fits_in_cone(seen->exit)) {
            after = cone_of_portal(traversal, seen);
        } else {
            traversal->must_widen = true;
            break;
        }
        if (after.count > 0 || seen->in_doorway) {
            sl_view *passed = continue_view(traversal, index, seen);
            if (after.x != before.x) {
                store_cone(traversal, passed, after);
            }
            offer_view(traversal, reach(traversal, passed->node));
        }
    }
}

WIDE_INLINE uint32_t overlapping_views(const sl_traversal *traversal, const view_batch *batch,
                                       const sl_arcs *arcs) {
    uint32_t views = 0;
    for (uint32_t i = 0; i < batch->count; i++) {
        views |= (uint32_t)arcs_overlap(&traversal->arcs.items[batch->views[i]], arcs) << i;
    }
    return views;
}

/* Whether some of the portal may be off the screen or beyond the far plane. */
WIDE_INLINE bool needs_clipping(const sl_traversal *traversal, const seen_exit *seen,
                                const sl_arcs *arcs) {
    sl_plane far = traversal->projection.far_plane;
    if (isfinite(far.offset)) {
        const sl_box *box = &traversal->world->description.portals[seen->exit->portal].bounds;
        if (sl_plane_distance(far, sl_sub(sl_box_center(box), traversal->projection.eye)) >
            -sl_dot(sl_abs(far.normal), sl_box_half_size(box))) {
            return true;
        }
    }
    return !arcs_contain(&traversal->arcs.items[0], arcs);
}

WIDE_INLINE sl_arcs arcs_of_portal(const sl_traversal *traversal, const seen_exit *seen) {
    if (seen->in_doorway) {
        return traversal->arcs.items[0];
    }
    arc_builder builder = arcs_begin();
    size_t packet = 0;
    do {
        arcs_add(&builder, &traversal->arc_axes,
                 corners_of(&seen->exit->edges[packet], 0, traversal->projection.eye));
    } while (++packet < seen->exit->packet_count);
    return arcs_end(&builder);
}

/* The screen's edges follow none of the world's axes, so arcs alone would cut a portal there only
 * loosely. */
static void clip_to_screen(sl_traversal *traversal, const view_batch *batch, seen_exit *seen,
                           sl_arcs *opening) {
    if (!seen->in_doorway && fits_in_cone(seen->exit)) {
        sl_cone cone = cone_of_portal(traversal, seen);
        *opening = arcs_of_cone(&traversal->arc_axes, cone);
        seen->views &= cone.count > 0 ? overlapping_views(traversal, batch, opening) : 0;
    }
}

WIDE_INLINE void offer_arcs(sl_traversal *traversal, const view_batch *batch, const seen_exit *seen,
                            sl_arcs opening) {
    sl_arcs *arcs = traversal->arcs.items;
    uint32_t views = seen->views;
    if (views == 0) {
        return;
    }
    sl_node_views *own = reach(traversal, seen->exit->neighbor);
    if (own->expanded != SL_NONE || seen->in_doorway || traversal->views.count >= MAX_VIEWS) {
        for (; views != 0; views &= views - 1) {
            int32_t index = batch->views[__builtin_ctz(views)];
            continue_view(traversal, index, seen);
            *next_arcs(traversal) = arcs_intersection(arcs[index], opening);
            offer_view(traversal, own);
        }
        return;
    }
    /* Usually the neighbour has passed nothing on yet, and takes every view unchecked. */
    sl_view *all = traversal->views.items;
    sl_view passed = {.node = seen->exit->neighbor,
                      .portal = (int32_t)seen->exit->portal,
                      .entered = seen->enters_neighbor};
    int32_t count = (int32_t)traversal->views.count;
    int32_t last = own->pending;
    do {
        int32_t index = batch->views[__builtin_ctz(views)];
        arcs[count] = arcs_intersection(arcs[index], opening);
        all[count] = passed;
        all[count].previous = index;
        all[count].next = last;
        last = count++;
    } while ((views &= views - 1) != 0);
    own->pending = last;
    traversal->views.count = (size_t)count;
}

/* Each step is a loop of its own, so that the processor can overlap the exits' arithmetic. */
WIDE_INLINE void pass_arcs(sl_traversal *traversal, const view_batch *batch, seen_exit *exits,
                           size_t count) {
    sl_arcs openings[EXIT_BATCH];
    for (size_t i = 0; i < count; i++) {
        openings[i] = arcs_of_portal(traversal, &exits[i]);
    }
    uint32_t met = 0;
    uint32_t cut = 0;
    for (size_t i = 0; i < count; i++) {
        exits[i].views &= overlapping_views(traversal, batch, &openings[i]);
        met |= (uint32_t)(exits[i].views != 0) << i;
        cut |= (uint32_t)needs_clipping(traversal, &exits[i], &openings[i]) << i;
    }
    for (cut &= met; cut != 0; cut &= cut - 1) {
        clip_to_screen(traversal, batch, &exits[__builtin_ctz(cut)], &openings[__builtin_ctz(cut)]);
    }
    for (; met != 0; met &= met - 1) {
        int i = __builtin_ctz(met);
        offer_arcs(traversal, batch, &exits[i], openings[i]);
    }
}

WIDE_INLINE void pass_through(sl_traversal *traversal, const view_batch *batch, seen_exit *exits,
                              size_t count) {
    size_t first = 0;
    while (first < count && !traversal->widened && !traversal->out_of_memory) {
        pass_cones(traversal, batch, &exits[first]);
        widen_if_needed(traversal);
        first += exits[first].views == 0;
    }
    if (traversal->widened) {
        pass_arcs(traversal, batch, exits + first, count - first);
    }
}

static uint32_t depth_of(const sl_world_data *world, uint32_t node) {
    return node == world->graph.outdoors
               ? 0
               : world->graph.system_depths[world->description.clusters[node].system];
}

static void pass_to_linked_node(sl_traversal *traversal, const view_batch *batch, uint32_t node,
                                uint32_t target) {
    for (uint32_t i = 0; i < batch->count && reserve_views(traversal, 1); i++) {
        int32_t index = batch->views[i];
        if (has_passed_through(traversal, index, target)) {
            continue;
        }
        sl_view *view = next_view(traversal);
        *view = traversal->views.items[index];
        view->node = target;
        view->previous = index;
        view->portal = SL_NONE;
        view->from_parent = depth_of(traversal->world, target) > depth_of(traversal->world, node);
        view->entered = false;
        if (traversal->widened) {
            *next_arcs(traversal) = traversal->arcs.items[index];
        }
        offer_view(traversal, reach(traversal, target));
        widen_if_needed(traversal);
    }
}

/* Takes the careful way for an exit that the floats leave in doubt, or for unusual views. */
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

WIDE_INLINE void expand_node(sl_traversal *traversal, uint32_t node) {
    const sl_graph *graph = &traversal->world->graph;
    view_batch batch;
    begin_expansion(traversal, node, &batch);
    uint32_t end = graph->exit_starts[node + 1];
    for (uint32_t first = graph->exit_starts[node]; first < end; first += EXIT_BATCH) {
        seen_exit exits[EXIT_BATCH];
        uint32_t tried = end - first < EXIT_BATCH ? end - first : EXIT_BATCH;
        size_t count = find_exits(traversal, &batch, first, tried, exits);
        if (!sl_work_add(traversal->work, tried + count * batch.count) ||
            !reserve_views(traversal, count * batch.count)) {
            return;
        }
        pass_through(traversal, &batch, exits, count);
    }
    const sl_lists *linked = &graph->linked_nodes;
    for (uint32_t i = linked->starts[node];
         i < linked->starts[node + 1] && sl_work_add(traversal->work, batch.count); i++) {
        pass_to_linked_node(traversal, &batch, node, linked->items[i]);
    }
}

/* The sides of a camera's screen, and its cone. */
static void set_screen(sl_traversal *traversal, sl_view *view) {
    const sl_projection *projection = &traversal->projection;
    sl_vec3 corners[4];
    sl_projection_corners(projection, corners);
    sl_vec3 first = put_corner(traversal->buffers, 0, corners[0]);
    for (size_t i = 1; i < 4; i++) {
        put_corner(traversal->buffers, i, corners[i]);
    }
    store_cone(traversal, view, close_cone(traversal->buffers, 4, first));
    f64x4 x = {1, -1, 0, 0};
    f64x4 y = {0, 0, 1, -1};
    sl_vec3 across = projection->across;
    sl_vec3 upward = projection->upward;
    set_planes(&traversal->camera_sides,
               (vec3x4){projection->depth.x + x * across.x + y * upward.x,
                        projection->depth.y + x * across.y + y * upward.y,
                        projection->depth.z + x * across.z + y * upward.z});
}

bool WIDE_NAME(sl_flood_portals)(sl_traversal *traversal, const int32_t *start_nodes,
                                 size_t start_count) {
    sl_view whole = {.previous = SL_NONE, .portal = SL_NONE, .whole = true};
    if (!reserve_cone(traversal)) {
        return false;
    }
    if (!traversal->projection.all_round) {
        set_screen(traversal, &whole);
    }
    for (size_t i = 0;
         i < start_count && reserve_views(traversal, 1) && sl_work_add(traversal->work, 1); i++) {
        whole.node = (uint32_t)start_nodes[i];
        *next_view(traversal) = whole;
        offer_view(traversal, reach(traversal, whole.node));
    }
    while (traversal->queued_count > 0 && !traversal->out_of_memory &&
           sl_work_add(traversal->work, 1)) {
        expand_node(traversal, dequeue(traversal));
    }
    return !traversal->out_of_memory && !sl_work_is_stopped(traversal->work);
}
