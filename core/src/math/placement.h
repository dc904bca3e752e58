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

sl_vec3 sl_placement_point(const sl_placement *placement, sl_vec3 point);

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
