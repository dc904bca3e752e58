/* Spreads views through portals, from the nodes where the walk starts. */
#include "queries/visibility/visits.h"

enum {
    /* For a portal's edges, and for the far plane. */
    MAX_HALF_GROUPS = SL_MAX_PORTAL_VERTICES / 4 + 1,
    EXIT_RUN = 32,
};

static bool is_over(const sl_portal_shape *portal, sl_vec3 eye) {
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

/* The sides of four planes through the eye to which their normals point. */
WIDE_INLINE void halves_toward(half_group *halves, const sl_traversal *walk, quad x, quad y,
                               quad z) {
    const sl_vec3 *rays = walk->rays;
    quad a = x * rays[0].x + y * rays[0].y + z * rays[0].z;
    quad b = x * rays[1].x + y * rays[1].y + z * rays[1].z;
    quad_store(halves->a, a);
    quad_store(halves->b, b);
    quad_store(halves->c, x * rays[2].x + y * rays[2].y + z * rays[2].z);
    quad_store(halves->margin, SL_HAIR * (quad_abs(a) + quad_abs(b)));
}

/* The directions that pass through the portal short of the far plane. Planes through the eye and
 * each edge need no division, so corners behind the eye are no special case. */
WIDE_INLINE size_t find_halves(half_group *halves, const sl_traversal *walk, const sl_exit *exit,
                               double height) {
    const sl_projection *lens = walk->lens;
    double sign = height > 0 ? 1 : -1;
    size_t count = 0;
    do {
        const sl_edge_packet *rim = &exit->rims[count];
        quad x = quad_load(rim->x) - lens->eye.x;
        quad y = quad_load(rim->y) - lens->eye.y;
        quad z = quad_load(rim->z) - lens->eye.z;
        quad dx = (quad_load(rim->x + 1) - quad_load(rim->x)) * sign;
        quad dy = (quad_load(rim->y + 1) - quad_load(rim->y)) * sign;
        quad dz = (quad_load(rim->z + 1) - quad_load(rim->z)) * sign;
        halves_toward(&halves[count], walk, dy * z - dz * y, dz * x - dx * z, dx * y - dy * x);
    } while (++count < exit->rim_count);
    if (isfinite(lens->far_plane.offset)) {
        sl_vec3 normal = sl_sub(sl_scale(exit->portal_plane.normal, sign * lens->far_plane.offset),
                                sl_scale(lens->far_plane.normal, fabs(height)));
        halves_toward(&halves[count++], walk, (quad){normal.x}, (quad){normal.y}, (quad){normal.z});
    }
    return count;
}

/* Whether the view reached the node from its parent, on its way here. NeL never returns along its
 * own path, and to return here would evade the facing rule. */
static bool came_by(const sl_traversal *walk, int32_t view, uint32_t node) {
    if (node == walk->world->graph.outdoors || !sl_sparse_set_has(&walk->reached, node) ||
        !(walk->world->description.clusters[node].flags & SL_CLUSTER_VISIBLE_FROM_PARENT)) {
        return false;
    }
    while (view != SL_NONE && walk->views.items[view].node != node) {
        view = walk->views.items[view].previous;
    }
    return view != SL_NONE;
}

WIDE_INLINE bool is_barred(const sl_traversal *walk, uint32_t portal) {
    const sl_projection *lens = walk->lens;
    const sl_box *bounds = &walk->world->description.portals[portal].bounds;
    return sl_sparse_set_has(walk->shut, portal) ||
           (lens->range < INFINITY &&
            sl_box_distance_squared(bounds, lens->eye) > lens->range * lens->range);
}

/* A line enters a convex volume once, so it cannot pass two faces that are turned to the eye. */
WIDE_INLINE bool is_entrance(const sl_exit *exit, double height) {
    return exit->on_face & (height < -exit->tolerance);
}

WIDE_INLINE void pass_through(sl_traversal *walk, const departure *leaving, const sl_exit *exit) {
    const sl_projection *lens = walk->lens;
    double height = sl_plane_distance(exit->plane, lens->eye);
    double side = sl_plane_distance(exit->portal_plane, lens->eye);
    /* An eye in the doorway sees both ways, however the rounding falls. */
    bool in_doorway = fabs(height) <= exit->tolerance &&
                      is_over(&walk->world->graph.portals[exit->portal], lens->eye);
    if ((side == 0 && !in_doorway) || is_barred(walk, exit->portal)) {
        return;
    }
    half_group halves[MAX_HALF_GROUPS];
    size_t group_count = in_doorway ? 0 : find_halves(halves, walk, exit, side);
    bool entrance = is_entrance(exit, height);
    bool faces_eye = in_doorway | sl_exit_faces(exit, height);
    for (uint32_t i = 0; i < leaving->count; i++) {
        int32_t index = leaving->views[i];
        const sl_view *view = &walk->views.items[index];
        if (((view->portal == (int32_t)exit->portal) & !view->merged) | (entrance & view->entered) |
            (view->from_parent & !faces_eye)) {
            continue;
        }
        walk->steps++;
        sl_outline before = sl_traversal_outline(walk, view);
        sl_outline after = before;
        for (size_t j = 0; j < group_count && after.count > 0; j++) {
            after = cut_by_group(after, &halves[j], walk->cuts);
        }
        if (after.count == 0 || (exit->to_parents_view && came_by(walk, index, exit->neighbor))) {
            continue;
        }
        walk->widened |= after.count == SL_VIEW_MAX_CORNERS;
        sl_view passed = {
            .first_corner = view->first_corner,
            .corner_count = after.x == before.x ? view->corner_count : 0,
            .node = exit->neighbor,
            .previous = index,
            .portal = (int32_t)exit->portal,
            .whole = view->whole & in_doorway,
            .entered = exit->on_neighbor_face & (height > exit->tolerance),
        };
        offer(walk, passed, after);
    }
}

static uint32_t depth_of(const sl_world *world, uint32_t node) {
    return node == world->graph.outdoors
               ? 0
               : world->graph.system_depths[world->description.clusters[node].system];
}

static void hand_over(sl_traversal *walk, const departure *leaving, uint32_t node, uint32_t taker) {
    for (uint32_t i = 0; i < leaving->count; i++) {
        int32_t index = leaving->views[i];
        if (came_by(walk, index, taker)) {
            continue;
        }
        walk->steps++;
        sl_view view = walk->views.items[index];
        sl_outline outline = sl_traversal_outline(walk, &view);
        view.node = taker;
        view.previous = index;
        view.portal = SL_NONE;
        view.from_parent = depth_of(walk->world, taker) > depth_of(walk->world, node);
        view.entered = false;
        offer(walk, view, outline);
    }
}

WIDE_INLINE void pass_on(sl_traversal *walk, uint32_t node) {
    const sl_graph *graph = &walk->world->graph;
    departure leaving;
    take_turn(walk, node, &leaving);
    bool all_entered = true;
    for (uint32_t i = 0; i < leaving.count; i++) {
        all_entered &= walk->views.items[leaving.views[i]].entered;
    }
    uint32_t end = graph->exit_starts[node + 1];
    for (uint32_t next = graph->exit_starts[node]; next < end;) {
        const sl_exit *onward[EXIT_RUN];
        size_t count = 0;
        for (; next < end && count < EXIT_RUN; next++) {
            const sl_exit *exit = onward[count] = &graph->exits[next];
            __builtin_prefetch(exit->rims);
            __builtin_prefetch(exit->rims->z);
            double height = sl_plane_distance(exit->plane, walk->lens->eye);
            count += (all_entered & is_entrance(exit, height)) ? 0 : 1;
        }
        for (size_t i = 0; i < count; i++) {
            pass_through(walk, &leaving, onward[i]);
        }
    }
    const sl_lists *takers = &graph->view_takers;
    for (uint32_t i = takers->starts[node]; i < takers->starts[node + 1]; i++) {
        hand_over(walk, &leaving, node, takers->items[i]);
    }
}

bool WIDE_NAME(sl_spread)(sl_traversal *walk, const int32_t *start_nodes, size_t start_count) {
    static const double x[] = {-1, 1, 1, -1, -1, -1, -1, -1, -1};
    static const double y[] = {-1, -1, 1, 1, -1, -1, -1, -1, -1};
    for (size_t i = 0; i < start_count; i++) {
        sl_view view = {.node = (uint32_t)start_nodes[i],
                        .previous = SL_NONE,
                        .portal = SL_NONE,
                        .whole = true};
        offer(walk, view, (sl_outline){x, y, 4});
    }
    while (walk->queued_count > 0 && !walk->out_of_memory) {
        pass_on(walk, dequeue(walk));
    }
    return !walk->out_of_memory;
}
