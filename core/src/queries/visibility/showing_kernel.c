/* Whether the views that reached a node show a box. */
#include "math/box.h"
#include "queries/visibility/arcs.h"
#include "queries/visibility/traversal.h"

/* Relative to the eye. */
typedef struct seen_box {
    sl_vec3 center;
    sl_vec3 half_size;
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

WIDE_INLINE bool cone_touches(const sl_traversal *traversal, sl_cone cone, seen_box *box) {
    double reach = sl_largest_coordinate(sl_add(sl_abs(box->center), box->half_size));
    uint64_t center_outside = 0;
    for (size_t first = 0; first < cone.count; first += 4) {
        vec3x4 sides = sides_from(cone, first);
        f64x4 height = vec3x4_dot(sides, box->center) + margins_of(sides) * reach;
        if (f64x4_below(height, -vec3x4_dot(vec3x4_abs(sides), box->half_size))) {
            return false;
        }
        center_outside |= f64x4_below(height, f64x4_splat(0));
    }
    if (!center_outside) {
        return true;
    }
    /* A box beside a corner can cross both sides there, and yet miss the cone. */
    sl_arcs arcs = arcs_of_cone(&traversal->arc_axes, cone);
    return arcs_overlap(&arcs, arcs_of_box(traversal, box));
}

const sl_view *WIDE_NAME(sl_find_view_showing)(const sl_traversal *traversal, uint32_t node,
                                               const sl_box *bounds) {
    const sl_projection *projection = &traversal->projection;
    const sl_view *views = traversal->views.items;
    bool unclustered = node == sl_unclustered_node(&traversal->world->graph);
    seen_box box = {.center = sl_sub(sl_box_center(bounds), projection->eye),
                    .half_size = sl_box_half_size(bounds)};
    if ((!unclustered && !sl_sparse_set_has(&traversal->reached, node)) ||
        sl_is_out_of_range(projection, bounds) || is_beyond(projection->near_plane, &box) ||
        is_beyond(projection->far_plane, &box)) {
        return NULL;
    }
    if ((unclustered || traversal->widened) &&
        !cone_touches(traversal, sl_traversal_cone(traversal, &views[0]), &box)) {
        return NULL;
    }
    if (unclustered) {
        return &views[0];
    }
    for (int32_t i = traversal->node_views.items[node].expanded;
         i != SL_NONE && sl_work_add(traversal->work, 1); i = views[i].next) {
        if (traversal->widened
                ? arcs_overlap(&traversal->arcs.items[i], arcs_of_box(traversal, &box))
                : cone_touches(traversal, sl_traversal_cone(traversal, &views[i]), &box)) {
            return &views[i];
        }
    }
    return NULL;
}
