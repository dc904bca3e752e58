/* The exact rule for whether a triangle blocks a line. Every vector path ends in it. */
#ifndef SL_CROSSING_H
#define SL_CROSSING_H

#include "math/box.h"

/* The fraction of the way at which the line crosses the triangle, or NaN. */
float sl_crossing(const sl_triangle *triangle, const float from[3], const float to[3]);

/* The same, when the caller has proved that it does. */
float sl_crossing_fraction(const sl_triangle *triangle, const float from[3], const float to[3]);

#endif
