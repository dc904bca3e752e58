/* Whether the views that reached a node show a box. */
#include "math/box.h"
#include "queries/visibility/arcs.h"
#include "queries/visibility/traversal.h"

/* Relative to the eye. */
typedef struct seen_box {
    sl_vec3 center;
    sl_vec3 half_size;
    double reach; /* Its largest coordinate. */
    bool has_arcs;
    sl_arcs arcs;
} seen_box;

WIDE_INLINE bool is_beyond(sl_plane plane, const seen_box *box) {
    return sl_plane_distance(plane, box->center) > sl_dot(sl_abs(plane.normal), box->half_size);
}

WIDE_INLINE const sl_arcs *arcs_of_box(const sl_traversal *traversal, seen_box *box) {
    if (!box->has_arcs) {
        vec3x4 corners = {box->center.x + (f64x4){-1, 1, -1, 1} * box->half_size.x,
                          box->center.y + (f64x4){-1, -1, 1, 1} * box->half_size.y,
                          f64x4_splat(box->center.z - box->half_size.z)};
        arc_builder builder = arcs_begin();
        arcs_add(&builder, &traversal->arc_axes, corners);
        corners.z = f64x4_splat(box->center.z + box->half_size.z);
        arcs_add(&builder, &traversal->arc_axes, corners);
        box->arcs = arcs_end(&builder);
        box->has_arcs = true;
    }
    return &box->arcs;
}

/* For four planes through the eye, a bit for each that has the whole box behind it. */
WIDE_INLINE uint64_t planes_behind(vec3x4 normals, const seen_box *box, sl_vec3 half_size) {
    f64x4 highest = vec3x4_dot(normals, box->center) + vec3x4_dot(vec3x4_abs(normals), half_size);
    return f64x4_below(highest, -margins_of(normals) * box->reach);
}

/* Whether any of four planes through the eye has the cone on one side and the box on the other. */
WIDE_INLINE bool any_separates(vec3x4 normals, sl_cone cone, const seen_box *box) {
    uint64_t has_behind = 0;
    uint64_t has_in_front = 0;
    for (size_t i = 0; i < cone.count; i++) {
        f64x4 height = vec3x4_dot(normals, sl_cone_corner(cone, i));
        has_behind |= f64x4_below(height, f64x4_splat(-1e-15));
        has_in_front |= f64x4_below(f64x4_splat(1e-15), height);
    }
    vec3x4 flipped = {-normals.x, -normals.y, -normals.z};
    return (planes_behind(normals, box, box->half_size) & ~has_behind) |
           (planes_behind(flipped, box, box->half_size) & ~has_in_front);
}

/* By separating planes. Those to try are the cone's sides, the box's faces, and the planes that
 * hold both a corner of the cone and the direction of one of the box's edges. */
WIDE_INLINE bool cone_touches(sl_cone cone, const seen_box *box) {
    uint64_t center_outside = 0;
    for (size_t first = 0; first < cone.count; first += 4) {
        vec3x4 sides = sides_from(cone, first);
        if (planes_behind(sides, box, box->half_size)) {
            return false;
        }
        center_outside |= planes_behind(sides, box, (sl_vec3){0, 0, 0});
    }
    if (!center_outside) {
        return true;
    }
    bool separated = any_separates((vec3x4){{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}, cone, box);
    for (size_t first = 0; first < cone.count && !separated; first += 4) {
        vec3x4 corners = corners_from(cone, first);
        f64x4 zero = {0};
        separated = any_separates((vec3x4){zero, -corners.z, corners.y}, cone, box) ||
                    any_separates((vec3x4){corners.z, zero, -corners.x}, cone, box) ||
                    any_separates((vec3x4){-corners.y, corners.x, zero}, cone, box);
    }
    return !separated;
}

const sl_view *WIDE_NAME(sl_find_view_showing)(const sl_traversal *traversal, uint32_t node,
                                               const sl_box *bounds) {
    const sl_projection *projection = &traversal->projection;
    const sl_view *views = traversal->views.items;
    bool unclustered = node == sl_unclustered_node(&traversal->world->graph);
    seen_box box = {.center = sl_sub(sl_box_center(bounds), projection->eye),
                    .half_size = sl_box_half_size(bounds)};
    box.reach = sl_largest_coordinate(sl_add(sl_abs(box.center), box.half_size));
    if ((!unclustered && !sl_sparse_set_has(&traversal->reached, node)) ||
        sl_is_out_of_range(projection, bounds) || is_beyond(projection->near_plane, &box) ||
        is_beyond(projection->far_plane, &box)) {
        return NULL;
    }
    if ((unclustered || traversal->widened) &&
        !cone_touches(sl_traversal_cone(traversal, &views[0]), &box)) {
        return NULL;
    }
    if (unclustered) {
        return &views[0];
    }
    for (int32_t i = traversal->node_views.items[node].expanded;
         i != SL_NONE && sl_work_add(traversal->work, 1); i = views[i].next) {
        if (traversal->widened
                ? arcs_overlap(&traversal->arcs.items[i], arcs_of_box(traversal, &box))
                : cone_touches(sl_traversal_cone(traversal, &views[i]), &box)) {
            return &views[i];
        }
    }
    return NULL;
}
