#include "portals/walk.h"

#include <stdlib.h>

static const sl_vec2 screen[4] = {{-1, -1}, {1, -1}, {1, 1}, {-1, 1}};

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

/* Takes the corners to (x, y, w), before the division. Returns false if the portal lies wholly
 * outside one side of the bounds, as most do. */
static bool project(sl_walk *walk, const sl_portal_shape *portal, sl_rectangle bounds) {
    const sl_lens *lens = walk->lens;
    unsigned outside_all = 0xF;
    for (uint32_t i = 0; i < portal->corner_count; i++) {
        sl_vec3 offset = sl_sub(portal->corners[i], lens->eye);
        double x = sl_dot(offset, lens->across);
        double y = sl_dot(offset, lens->upward);
        double w = sl_dot(offset, lens->depth);
        walk->projected[i] = (sl_vec3){x, y, w};
        outside_all &= (unsigned)((x < bounds.min.x * w) | (x > bounds.max.x * w) << 1 |
                                  (y < bounds.min.y * w) << 2 | (y > bounds.max.y * w) << 3);
    }
    return outside_all == 0;
}

/* The side of a plane through the eye to which the normal points. */
static sl_half half_toward(const sl_walk *walk, sl_vec3 normal) {
    return (sl_half){sl_dot(normal, walk->rays[0]), sl_dot(normal, walk->rays[1]),
                     sl_dot(normal, walk->rays[2])};
}

/* The directions that pass through the projected portal short of the far plane. Planes through the
 * eye and each edge need no division, so corners behind the eye are no special case. */
static size_t find_halves(sl_walk *walk, const sl_portal_shape *portal) {
    const sl_lens *lens = walk->lens;
    double height = sl_plane_distance(portal->plane, lens->eye);
    double sign = height > 0 ? walk->handedness : -walk->handedness;
    size_t count = 0;
    sl_vec3 from = walk->projected[portal->corner_count - 1];
    for (uint32_t i = 0; i < portal->corner_count; from = walk->projected[i++]) {
        sl_vec3 normal = sl_scale(sl_cross(sl_sub(walk->projected[i], from), from), sign);
        walk->halves[count++] = (sl_half){normal.x, normal.y, normal.z};
    }
    if (isfinite(lens->far_plane.offset)) {
        double reach = height > 0 ? lens->far_plane.offset : -lens->far_plane.offset;
        walk->halves[count++] =
            half_toward(walk, sl_sub(sl_scale(portal->plane.normal, reach),
                                     sl_scale(lens->far_plane.normal, fabs(height))));
    }
    return count;
}

/* Whether the view reached the node from its parent, on its way here. NeL never returns along its
 * own path, and to return here would evade the facing rule. */
static bool came_by(const sl_walk *walk, int32_t view, uint32_t node) {
    if (node == walk->world->graph.outdoors || !sl_marks_has(&walk->reached, node) ||
        !(walk->world->description.clusters[node].flags & SL_CLUSTER_VISIBLE_FROM_PARENT)) {
        return false;
    }
    while (view != SL_NONE && walk->views.items[view].node != node) {
        view = walk->views.items[view].previous;
    }
    return view != SL_NONE;
}

static bool is_barred(const sl_walk *walk, uint32_t portal) {
    const sl_lens *lens = walk->lens;
    const sl_box *bounds = &walk->world->description.portals[portal].bounds;
    return sl_marks_has(walk->shut, portal) ||
           (lens->range < INFINITY &&
            sl_box_distance_squared(bounds, lens->eye) > lens->range * lens->range);
}

/* What a node's departing views have in common. */
typedef struct envelope {
    sl_rectangle bounds;
    bool entered;
} envelope;

static void pass_through(sl_walk *walk, const sl_departure *leaving, const envelope *all,
                         const sl_exit *exit) {
    const sl_lens *lens = walk->lens;
    const sl_portal_shape *portal = &walk->world->graph.portals[exit->portal];
    double height = sl_plane_distance(exit->plane, lens->eye);
    /* A line enters a convex volume once, so it cannot pass two faces that are turned to the eye.
     */
    bool is_entrance = exit->on_face && height < -portal->tolerance;
    if ((is_entrance && all->entered) || is_barred(walk, exit->portal)) {
        return;
    }
    /* An eye in the doorway sees both ways, however the rounding falls. */
    bool in_doorway = fabs(height) <= portal->tolerance && is_over(portal, lens->eye);
    if (!in_doorway && (height == 0 || !project(walk, portal, all->bounds))) {
        return;
    }
    size_t half_count = in_doorway ? 0 : find_halves(walk, portal);
    bool faces_eye = in_doorway || sl_exit_faces(exit, height);
    for (uint32_t i = 0; i < leaving->count; i++) {
        int32_t index = leaving->views[i];
        const sl_view *view = &walk->views.items[index];
        if ((view->portal == (int32_t)exit->portal && !view->merged) ||
            (is_entrance && view->entered) || (view->from_parent && !faces_eye)) {
            continue;
        }
        walk->steps++;
        sl_outline before = sl_walk_outline(walk, view);
        sl_outline after = sl_outline_cut(&before, walk->halves, half_count, walk->cuts);
        if (after.count == 0 || came_by(walk, index, exit->neighbor)) {
            continue;
        }
        walk->widened |= after.count == SL_VIEW_MAX_CORNERS;
        sl_view passed = {
            .first_corner = view->first_corner,
            .corner_count = after.corners == before.corners ? view->corner_count : 0,
            .node = exit->neighbor,
            .previous = index,
            .portal = (int32_t)exit->portal,
            .whole = view->whole && in_doorway,
            .entered = exit->on_neighbor_face && height > portal->tolerance,
        };
        sl_walk_offer(walk, passed, &after);
    }
}

static uint32_t depth_of(const sl_world *world, uint32_t node) {
    return node == world->graph.outdoors
               ? 0
               : world->graph.system_depths[world->description.clusters[node].system];
}

static void hand_over(sl_walk *walk, const sl_departure *leaving, uint32_t node, uint32_t taker) {
    for (uint32_t i = 0; i < leaving->count; i++) {
        int32_t index = leaving->views[i];
        if (came_by(walk, index, taker)) {
            continue;
        }
        walk->steps++;
        sl_view view = walk->views.items[index];
        sl_outline outline = sl_walk_outline(walk, &view);
        view.node = taker;
        view.previous = index;
        view.portal = SL_NONE;
        view.from_parent = depth_of(walk->world, taker) > depth_of(walk->world, node);
        view.entered = false;
        sl_walk_offer(walk, view, &outline);
    }
}

static void pass_on(sl_walk *walk) {
    const sl_graph *graph = &walk->world->graph;
    sl_departure leaving;
    sl_walk_next(walk, &leaving);
    uint32_t node = leaving.node;
    envelope all = {{{1, 1}, {-1, -1}}, true};
    for (uint32_t i = 0; i < leaving.count; i++) {
        const sl_view *view = &walk->views.items[leaving.views[i]];
        all.bounds = sl_rectangle_join(all.bounds, view->bounds);
        all.entered &= view->entered;
    }
    for (uint32_t i = graph->exit_starts[node]; i < graph->exit_starts[node + 1]; i++) {
        pass_through(walk, &leaving, &all, &graph->exits[i]);
    }
    const sl_lists *takers = &graph->view_takers;
    for (uint32_t i = takers->starts[node]; i < takers->starts[node + 1]; i++) {
        hand_over(walk, &leaving, node, takers->items[i]);
    }
}

static void aim(sl_walk *walk) {
    const sl_lens *lens = walk->lens;
    double determinant = sl_dot(sl_cross(lens->across, lens->upward), lens->depth);
    walk->handedness = determinant > 0 ? 1 : -1;
    walk->rays[0] = sl_scale(sl_cross(lens->upward, lens->depth), 1 / determinant);
    walk->rays[1] = sl_scale(sl_cross(lens->depth, lens->across), 1 / determinant);
    walk->rays[2] = sl_scale(sl_cross(lens->across, lens->upward), 1 / determinant);
}

bool sl_walk_run(sl_walk *walk, const int32_t *start_nodes, size_t start_count) {
    const sl_graph *graph = &walk->world->graph;
    size_t node_count = graph->outdoors + 1;
    if (!sl_marks_reset(&walk->reached, node_count) || !SL_RESERVE(walk->visits, node_count) ||
        !SL_RESERVE(walk->queue, node_count)) {
        return false;
    }
    walk->views.count = walk->corners.count = walk->queue.count = 0;
    walk->widened = walk->out_of_memory = false;
    aim(walk);
    sl_outline outline = sl_outline_of(screen, 4);
    for (size_t i = 0; i < start_count; i++) {
        sl_view view = {.node = (uint32_t)start_nodes[i],
                        .previous = SL_NONE,
                        .portal = SL_NONE,
                        .whole = true};
        sl_walk_offer(walk, view, &outline);
    }
    while (walk->queue.count > 0 && !walk->out_of_memory) {
        pass_on(walk);
    }
    return !walk->out_of_memory;
}

void sl_walk_free(sl_walk *walk) {
    sl_marks_free(&walk->reached);
    free(walk->visits.items);
    free(walk->views.items);
    free(walk->corners.items);
    free(walk->queue.items);
}
