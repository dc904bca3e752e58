/* How deep a shape may sink into what it touches.
 *
 * Only what a shape would enter by more than its skin stops it, so it slides over seams and along
 * walls. It is then put back to where it touches, so rounding its place to floats leaves it free.
 * A sweep calls it inside from two skins deep. */
#ifndef SL_QUERIES_CHARACTER_SKIN_H
#define SL_QUERIES_CHARACTER_SKIN_H

#include "math/convex.h"

static inline double sl_skin_at(const sl_convex *shape, sl_vec3 center) {
    sl_vec3 extent = sl_convex_extent(shape);
    double size = sl_largest_coordinate(center) + sl_largest_coordinate(extent);
    return sl_max(sl_min(extent.x, sl_min(extent.y, extent.z)) / 1024,
                  sl_max(0x1p-21 * size, 0x1p-100));
}

/* Something must be left of a shape when its skins are taken off. */
static inline sl_convex sl_thick_enough(sl_convex shape, double skin) {
    if (shape.radius > 0) {
        double radius = sl_max(shape.radius, 4 * skin);
        return (sl_convex){{0, 0, sl_max(shape.half.z - (radius - shape.radius), 0)}, radius};
    }
    return (sl_convex){{sl_max(shape.half.x, 4 * skin), sl_max(shape.half.y, 4 * skin),
                        sl_max(shape.half.z, 4 * skin)},
                       0};
}

#endif
