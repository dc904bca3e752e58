/* Affine placements: three rows of four, applied to (x, y, z, 1). */
#ifndef SL_MATH_PLACEMENT_H
#define SL_MATH_PLACEMENT_H

#include "vec3.h"

#include <sightline/base.h>

typedef struct sl_placement {
    double rows[12];
} sl_placement;

/* Applies `inner`, then `outer`. Either may be NULL, for no change. */
sl_placement sl_placement_compose(const double *outer, const double *inner);

/* Scales, then rotates by the quaternion (x, y, z, w), then moves. */
sl_placement sl_placement_from_parts(sl_vec3 position, const double rotation[4], sl_vec3 scale);

static inline sl_vec3 sl_placement_point(const sl_placement *placement, sl_vec3 point) {
    const double *m = placement->rows;
    return (sl_vec3){m[0] * point.x + m[1] * point.y + m[2] * point.z + m[3],
                     m[4] * point.x + m[5] * point.y + m[6] * point.z + m[7],
                     m[8] * point.x + m[9] * point.y + m[10] * point.z + m[11]};
}

/* The quarter turn about X that Blender's importers and exporters make. NULL if none is needed. */
static inline const double *sl_quarter_turn(sl_axis from, sl_axis to) {
    static const double y_up_to_z_up[12] = {1, 0, 0, 0, 0, 0, -1, 0, 0, 1, 0, 0};
    static const double z_up_to_y_up[12] = {1, 0, 0, 0, 0, 0, 1, 0, 0, -1, 0, 0};
    return from == to ? NULL : from == SL_AXIS_Y ? y_up_to_z_up : z_up_to_y_up;
}

/* Extends an object's placement so that it starts from a height field's own space, which has Y up.
 * A quarter turn only exchanges columns, so nothing is rounded. */
static inline sl_placement sl_height_field_placement(const sl_placement *object, sl_axis up) {
    return sl_placement_compose(object->rows, sl_quarter_turn(SL_AXIS_Y, up));
}

/* At right angles to the placed plane, with any length and either sign. */
sl_vec3 sl_placement_normal(const sl_placement *placement, sl_vec3 normal);

/* The result has a unit normal, or a zero one if the placement flattens space. */
sl_plane sl_placement_plane(const sl_placement *placement, sl_plane plane);

/* All NaN if the placement flattens space, or so nearly that rounding would spoil its inverse. */
sl_placement sl_placement_inverse(const sl_placement *placement);

/* Negative when it mirrors. */
double sl_placement_determinant(const sl_placement *placement);

/* No length grows by more than this. It is exact unless the placement shears. */
double sl_placement_stretch(const sl_placement *placement);

/* Holds whatever lies in the box, once that is placed and rounded to floats. */
sl_box sl_placement_box(const sl_placement *placement, const sl_box *box);

#endif
