/* The exact rule for whether a triangle blocks a line. Every vector path ends in it. */
#ifndef SL_MATH_CROSSING_H
#define SL_MATH_CROSSING_H

#include "math/box.h"

/* From the heights of a line's ends over a plane. The nudge rounds a fraction that lies halfway
 * between two floats the same way for every triangle in the plane, so that they tie. */
#define SL_FRACTION_BETWEEN(from, to) ((from) / ((from) - (to)) * (1 + 0x1p-40))

typedef struct sl_crossing {
    float fraction; /* Of the way along the line. NaN if it does not cross. */
    /* NULL, or the end that lies on the triangle while the other is beneath it. The line is then
     * blocked only if that end is on ground, since such an end counts as on the upper side. */
    const float *resting_end;
} sl_crossing;

sl_crossing sl_line_crosses(const sl_triangle *triangle, sl_axis up, const float from[3],
                            const float to[3]);

/* The unit normal on the side that the line comes from. */
sl_vec3 sl_crossing_normal(sl_crossing crossing, const sl_triangle *triangle, const float from[3],
                           const float to[3]);

#endif
