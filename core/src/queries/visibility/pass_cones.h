/* Passing exact views through a portal, for the traversal's kernel. */
#ifndef SL_QUERIES_VISIBILITY_PASS_CONES_H
#define SL_QUERIES_VISIBILITY_PASS_CONES_H

#include "queries/visibility/exits.h"

enum {
    /* For a portal's edges, and for the far plane. */
    MAX_PACKETS = SL_MAX_PORTAL_VERTICES / 4 + 1
};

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

#endif
