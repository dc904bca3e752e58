/* Taking a query into a placed mesh's own space, where its tree is.
 *
 * Answers are defined on vertices that were rounded in world space, so what is done there can only
 * filter. A shape is padded by as much as rounding can move a vertex, and more. */
#ifndef SL_LOCAL_SPACE_H
#define SL_LOCAL_SPACE_H

#include "world/mesh.h"

/* A segment, thickened by a box. */
typedef struct sl_local_shape {
    double from[3], to[3];
    double padding[3];
} sl_local_shape;

/* `half_size` is the box's, in world space. */
static inline sl_local_shape sl_to_local_space(const sl_placed_mesh *placed, sl_vec3 from,
                                               sl_vec3 to, sl_vec3 half_size) {
    const sl_box *bounds = &placed->mesh->bounds;
    const double *rows = placed->placement.rows;
    /* The first term is twice the distance from which an end can rest on a triangle. The second
     * covers the rounding of doubles. */
    double error = 0x1p-19 * sl_box_size(&placed->bounds) + 0x1p-120 +
                   0x1p-45 * (sl_largest_coordinate(from) + sl_largest_coordinate(to) +
                              sl_largest_coordinate((sl_vec3){rows[3], rows[7], rows[11]}));
    double mesh_size = 2 * sl_largest_coordinate(sl_box_half_size(bounds));
    half_size = sl_add(half_size, (sl_vec3){error, error, error});
    sl_local_shape shape;
    for (int axis = 0; axis < 3; axis++) {
        const double *row = &placed->inverse.rows[4 * axis];
        sl_vec3 slopes = {row[0], row[1], row[2]};
        shape.from[axis] = sl_dot(slopes, from) + row[3];
        shape.to[axis] = sl_dot(slopes, to) + row[3];
        shape.padding[axis] = sl_dot(sl_abs(slopes), half_size);
        /* An axis that is scaled to nothing, or nearly, rules nothing out. */
        if (!(shape.padding[axis] < mesh_size)) {
            shape.from[axis] = shape.to[axis] = bounds->min[axis];
            shape.padding[axis] = mesh_size;
        }
        /* The caller rounds the shape to floats, once it is cut down to the mesh's bounds. */
        shape.padding[axis] += 0x1p-21 * (sl_box_size(bounds) + mesh_size);
    }
    return shape;
}

/* Cuts the shape down to a box, which keeps its numbers small enough for floats. `last` comes in as
 * the share of it past which nothing matters. Returns false if nothing is left. */
static inline bool sl_local_shape_clip(sl_local_shape *shape, const sl_box *box, double *first,
                                       double *last) {
    *first = 0;
    for (int axis = 0; axis < 3; axis++) {
        double low = box->min[axis] - shape->padding[axis] - shape->from[axis];
        double high = box->max[axis] + shape->padding[axis] - shape->from[axis];
        double run = shape->to[axis] - shape->from[axis];
        if (run != 0) {
            *first = sl_max(*first, (run > 0 ? low : high) / run);
            *last = sl_min(*last, (run > 0 ? high : low) / run);
        } else if (low > 0 || high < 0) {
            return false;
        }
    }
    for (int axis = 0; axis < 3; axis++) {
        double run = shape->to[axis] - shape->from[axis];
        shape->to[axis] = shape->from[axis] + *last * run;
        shape->from[axis] += *first * run;
    }
    return *first <= *last;
}

#endif
