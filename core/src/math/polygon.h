/* Convex polygons in space, as arrays of vertices. */
#ifndef SL_MATH_POLYGON_H
#define SL_MATH_POLYGON_H

#include "vec3.h"

#include <stddef.h>

/* Where a polygon lies against a plane. Vertices within epsilon count as on it. */
typedef enum sl_side {
    SL_SIDE_ON = 0,
    SL_SIDE_FRONT = 1,
    SL_SIDE_BACK = 2,
    SL_SIDE_BOTH = SL_SIDE_FRONT | SL_SIDE_BACK,
} sl_side;

sl_side sl_polygon_side(const sl_vec3 *vertices, size_t count, sl_plane plane, double epsilon);

/* Writes the part behind or on the plane, and returns its number of vertices. That is at most
 * count + 1, even if rounding has left the polygon slightly concave. */
size_t sl_polygon_clip(sl_vec3 *clipped, const sl_vec3 *vertices, size_t count, sl_plane plane,
                       double epsilon);

/* A square in the plane, anticlockwise from the front, around the point nearest to `center`. The
 * plane's normal must have unit length. */
void sl_polygon_square(sl_vec3 square[4], sl_plane plane, sl_vec3 center, double half_side);

/* Points to the front, and is as long as the area. */
sl_vec3 sl_polygon_area_vector(const sl_vec3 *vertices, size_t count);

#endif
