/* The exact rule for whether a triangle blocks a line. Every vector path ends in it. */
#ifndef SL_CROSSING_H
#define SL_CROSSING_H

#include "math/box.h"

/* From the heights of a line's ends over a plane. The nudge rounds a fraction that lies halfway
 * between two floats the same way for every triangle in the plane, so that they tie. */
#define SL_FRACTION_BETWEEN(from, to) ((from) / ((from) - (to)) * (1 + 0x1p-40))

/* The fraction of the way at which the line crosses the triangle, or NaN. */
float sl_crossing(const sl_triangle *triangle, const float from[3], const float to[3]);

#endif
