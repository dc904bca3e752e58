/* Floods views through portals, from the nodes where the traversal starts. */
#include "queries/visibility/node_views.h"

enum {
    /* For a portal's edges, and for the far plane. */
    MAX_PACKETS = SL_MAX_PORTAL_VERTICES / 4 + 1,
    EXIT_BATCH = 32,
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

/* Projects four planes through the eye onto the screen. Each keeps the side of its normal. */
WIDE_INLINE void set_half_planes(half_plane_packet *packet, const sl_traversal *traversal, f64x4 x,
                                 f64x4 y, f64x4 z) {
    const sl_vec3 *rays = traversal->rays;
    f64x4 a = x * rays[0].x + y * rays[0].y + z * rays[0].z;
    f64x4 b = x * rays[1].x + y * rays[1].y + z * rays[1].z;
    f64x4_store(packet->a, a);
    f64x4_store(packet->b, b);
    f64x4_store(packet->c, x * rays[2].x + y * rays[2].y + z * rays[2].z);
    f64x4_store(packet->margin, SL_SCREEN_EPSILON * (f64x4_abs(a) + f64x4_abs(b)));
}

/* The half-planes that bound the part of the portal before the far plane. They come from planes
 * through the eye and each edge, with no division, so a corner may be behind the eye. */
WIDE_INLINE size_t find_half_planes(half_plane_packet *packets, const sl_traversal *traversal,
                                    const sl_exit *exit, double height) {
    const sl_projection *projection = &traversal->projection;
    double sign = height > 0 ? 1 : -1;
    size_t count = 0;
    do {
        const sl_edge_packet *packet = &exit->edges[count];
        f64x4 x = f64x4_load(packet->x) - projection->eye.x;
        f64x4 y = f64x4_load(packet->y) - projection->eye.y;
        f64x4 z = f64x4_load(packet->z) - projection->eye.z;
        f64x4 dx = (f64x4_load(packet->x + 1) - f64x4_load(packet->x)) * sign;
        f64x4 dy = (f64x4_load(packet->y + 1) - f64x4_load(packet->y)) * sign;
        f64x4 dz = (f64x4_load(packet->z + 1) - f64x4_load(packet->z)) * sign;
        set_half_planes(&packets[count], traversal, dy * z - dz * y, dz * x - dx * z,
                        dx * y - dy * x);
    } while (++count < exit->packet_count);
    if (isfinite(projection->far_plane.offset)) {
        sl_vec3 normal =
            sl_sub(sl_scale(exit->portal_plane.normal, sign * projection->far_plane.offset),
                   sl_scale(projection->far_plane.normal, fabs(height)));
        set_half_planes(&packets[count++], traversal, (f64x4){normal.x}, (f64x4){normal.y},
                        (f64x4){normal.z});
    }
    return count;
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

/* Whether the portal is in a face that is turned to the eye. A line enters a convex volume only
 * once, so a view that came in through a face cannot leave through this one. */
WIDE_INLINE bool is_entrance(const sl_exit *exit, double height) {
    return exit->on_face & (height < -exit->tolerance);
}

WIDE_INLINE void pass_through(sl_traversal *traversal, const view_batch *batch,
                              const sl_exit *exit) {
    const sl_projection *projection = &traversal->projection;
    double height = sl_plane_distance(exit->plane, projection->eye);
    double side = sl_plane_distance(exit->portal_plane, projection->eye);
    /* An eye in the doorway sees both ways, however the rounding falls. */
    bool in_doorway =
        fabs(height) <= exit->tolerance &&
        projects_onto(&traversal->world->graph.portals[exit->portal], projection->eye);
    if ((side == 0 && !in_doorway) || is_shut_or_too_far(traversal, exit->portal)) {
        return;
    }
    half_plane_packet packets[MAX_PACKETS];
    size_t packet_count = in_doorway ? 0 : find_half_planes(packets, traversal, exit, side);
    bool entrance = is_entrance(exit, height);
    bool faces_eye = in_doorway | sl_exit_faces(exit, height);
    for (uint32_t i = 0; i < batch->count; i++) {
        int32_t index = batch->views[i];
        const sl_view *view = &traversal->views.items[index];
        if (((view->portal == (int32_t)exit->portal) & !view->merged) | (entrance & view->entered) |
            (view->from_parent & !faces_eye)) {
            continue;
        }
        sl_outline before = sl_traversal_outline(traversal, view);
        sl_outline after = before;
        for (size_t j = 0; j < packet_count && after.count > 0; j++) {
            after = clip_by_packet(after, &packets[j], traversal->buffers);
        }
        if (after.count == 0 || (exit->neighbor_visible_from_parent &&
                                 has_passed_through(traversal, index, exit->neighbor))) {
            continue;
        }
        traversal->widened |= after.count == SL_VIEW_MAX_CORNERS;
        sl_view passed = {
            .first_corner = view->first_corner,
            .corner_count = after.x == before.x ? view->corner_count : 0,
            .node = exit->neighbor,
            .previous = index,
            .portal = (int32_t)exit->portal,
            .whole = view->whole & in_doorway,
            .entered = exit->on_neighbor_face & (height > exit->tolerance),
        };
        add_view(traversal, passed, after);
    }
}

static uint32_t depth_of(const sl_world_data *world, uint32_t node) {
    return node == world->graph.outdoors
               ? 0
               : world->graph.system_depths[world->description.clusters[node].system];
}

static void pass_to_linked_node(sl_traversal *traversal, const view_batch *batch, uint32_t node,
                                uint32_t target) {
    for (uint32_t i = 0; i < batch->count; i++) {
        int32_t index = batch->views[i];
        if (has_passed_through(traversal, index, target)) {
            continue;
        }
        sl_view view = traversal->views.items[index];
        sl_outline outline = sl_traversal_outline(traversal, &view);
        view.node = target;
        view.previous = index;
        view.portal = SL_NONE;
        view.from_parent = depth_of(traversal->world, target) > depth_of(traversal->world, node);
        view.entered = false;
        add_view(traversal, view, outline);
    }
}

WIDE_INLINE void expand_node(sl_traversal *traversal, uint32_t node) {
    const sl_graph *graph = &traversal->world->graph;
    view_batch batch;
    begin_expansion(traversal, node, &batch);
    bool all_entered = true;
    for (uint32_t i = 0; i < batch.count; i++) {
        all_entered &= traversal->views.items[batch.views[i]].entered;
    }
    uint32_t end = graph->exit_starts[node + 1];
    for (uint32_t next = graph->exit_starts[node]; next < end;) {
        const sl_exit *onward[EXIT_BATCH];
        size_t count = 0;
        uint32_t first = next;
        for (; next < end && count < EXIT_BATCH; next++) {
            const sl_exit *exit = onward[count] = &graph->exits[next];
            __builtin_prefetch(exit->edges);
            __builtin_prefetch(exit->edges->z);
            double height = sl_plane_distance(exit->plane, traversal->projection.eye);
            count += (all_entered & is_entrance(exit, height)) ? 0 : 1;
        }
        if (!sl_work_add(traversal->work, next - first + count * batch.count)) {
            return;
        }
        for (size_t i = 0; i < count; i++) {
            pass_through(traversal, &batch, onward[i]);
        }
    }
    const sl_lists *linked = &graph->linked_nodes;
    for (uint32_t i = linked->starts[node];
         i < linked->starts[node + 1] && sl_work_add(traversal->work, batch.count); i++) {
        pass_to_linked_node(traversal, &batch, node, linked->items[i]);
    }
}

bool WIDE_NAME(sl_flood_portals)(sl_traversal *traversal, const int32_t *start_nodes,
                                 size_t start_count) {
    static const double x[] = {-1, 1, 1, -1, -1, -1, -1, -1, -1};
    static const double y[] = {-1, -1, 1, 1, -1, -1, -1, -1, -1};
    for (size_t i = 0; i < start_count && sl_work_add(traversal->work, 1); i++) {
        sl_view view = {.node = (uint32_t)start_nodes[i],
                        .previous = SL_NONE,
                        .portal = SL_NONE,
                        .whole = true};
        add_view(traversal, view, (sl_outline){x, y, 4});
    }
    while (traversal->queued_count > 0 && !traversal->out_of_memory &&
           sl_work_add(traversal->work, 1)) {
        expand_node(traversal, dequeue(traversal));
    }
    return !traversal->out_of_memory && !sl_work_is_stopped(traversal->work);
}
