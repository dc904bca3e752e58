/* Convex hulls in the plane. */
#ifndef SL_MATH_HULL_H
#define SL_MATH_HULL_H

#include <stddef.h>

typedef struct sl_vec2 {
    double x, y;
} sl_vec2;

/* Twice the area of the triangle; positive when it runs anticlockwise. */
static inline double sl_orient2d(sl_vec2 a, sl_vec2 b, sl_vec2 c) {
    return (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
}

/* Writes the hull anticlockwise, and returns its number of corners. It sorts the points, in time
 * that suits a few hundred at most. `hull` needs room for twice as many. */
size_t sl_hull(sl_vec2 *hull, sl_vec2 *points, size_t count);

#endif
