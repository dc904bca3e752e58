/* Squared distances between points, segments and triangles, in doubles. Any may be degenerate. */
#ifndef SL_MATH_DISTANCE_H
#define SL_MATH_DISTANCE_H

#include "vec3.h"

double sl_point_triangle_distance_squared(sl_vec3 point, const sl_vec3 triangle[3]);

double sl_segment_triangle_distance_squared(sl_vec3 from, sl_vec3 to, const sl_vec3 triangle[3]);

#endif
