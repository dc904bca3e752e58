/* Determinants of float points. The sign is always exact, and the value is right to 2^-26.
 *
 * Each is computed in doubles, and again without any rounding if too many digits cancelled. */
#ifndef SL_MATH_EXACT_H
#define SL_MATH_EXACT_H

#include "math/box.h"

#define SL_CANCELLATION_LIMIT 0x1p-23

double sl_exact_area(float ax, float ay, float bx, float by, float cx, float cy);

/* Twice the area of the triangle abc in the plane; positive when it runs anticlockwise. */
static inline double sl_area(float ax, float ay, float bx, float by, float cx, float cy) {
    double left = ((double)bx - ax) * ((double)cy - ay);
    double right = ((double)by - ay) * ((double)cx - ax);
    double area = left - right;
    return fabs(area) >= SL_CANCELLATION_LIMIT * (fabs(left) + fabs(right))
               ? area
               : sl_exact_area(ax, ay, bx, by, cx, cy);
}

/* Of the tetrahedron's volume, which is positive when d is in front of abc. */
int sl_volume_sign(const float a[3], const float b[3], const float c[3], const float d[3]);

typedef struct sl_end_heights {
    double from, to;
} sl_end_heights;

/* Six times the volume between the triangle and each end of a line, signed in the same way. */
sl_end_heights sl_heights_over(const sl_triangle *triangle, const float from[3], const float to[3]);

/* The unit normal on the point's side. The triangle must have some area. */
sl_vec3 sl_triangle_facing(const sl_triangle *triangle, const float point[3]);

/* Points to the front, and is twice as long as the area. */
static inline sl_vec3 sl_triangle_normal(const sl_triangle *triangle) {
    const float *a = triangle->vertices[0];
    const float *b = triangle->vertices[1];
    const float *c = triangle->vertices[2];
    return (sl_vec3){sl_area(a[1], a[2], b[1], b[2], c[1], c[2]),
                     sl_area(a[2], a[0], b[2], b[0], c[2], c[0]),
                     sl_area(a[0], a[1], b[0], b[1], c[0], c[1])};
}

#endif
