#ifndef SL_ACCEL_TRIANGLE_BOUNDS_H
#define SL_ACCEL_TRIANGLE_BOUNDS_H

#include "base/parallel.h"
#include "math/box.h"

/* Of `count` triangles: those that `chosen` lists, or if it is NULL the first. */
sl_box sl_bounds_of_triangles(sl_team *team, const sl_triangle *triangles, const uint32_t *chosen,
                              size_t count);

#endif
