/* Where lines meet triangles that they surely cross: sl_line_crosses' fraction and
 * sl_triangle_facing, step for step, on many at once. */
#ifndef SL_COLLIDE_WIDE_HITS_H
#define SL_COLLIDE_WIDE_HITS_H

#include "math/crossing.h"
#include "math/exact.h"
#include "math/wide_double.h"

typedef struct doubles3 {
    doubles x, y, z;
} doubles3;

WIDE_INLINE doubles3 doubles3_load(const wide rows[3], int lane) {
    return (doubles3){doubles_load((const float *)&rows[0] + lane),
                      doubles_load((const float *)&rows[1] + lane),
                      doubles_load((const float *)&rows[2] + lane)};
}

WIDE_INLINE doubles3 doubles3_sub(doubles3 a, doubles3 b) {
    return (doubles3){a.x - b.x, a.y - b.y, a.z - b.z};
}

WIDE_INLINE doubles3 doubles3_abs(doubles3 v) {
    return (doubles3){doubles_abs(v.x), doubles_abs(v.y), doubles_abs(v.z)};
}

WIDE_INLINE doubles doubles3_dot(doubles3 a, doubles3 b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

typedef struct wide_hits {
    float fractions[WIDE_LANES]; /* NaN where the scalar code would need more digits. */
    float normals[3][WIDE_LANES];
} wide_hits;

WIDE_INLINE void measure_half(wide_hits *hits, int lane, const wide corners[9], const wide from[3],
                              const wide to[3]) {
    doubles3 corner = doubles3_load(corners, lane);
    doubles3 u = doubles3_sub(doubles3_load(corners + 3, lane), corner);
    doubles3 v = doubles3_sub(doubles3_load(corners + 6, lane), corner);
    doubles3 left = {u.y * v.z, u.z * v.x, u.x * v.y};
    doubles3 right = {u.z * v.y, u.x * v.z, u.y * v.x};
    doubles3 normal = doubles3_sub(left, right);
    left = doubles3_abs(left);
    right = doubles3_abs(right);
    doubles3 terms = {left.x + right.x, left.y + right.y, left.z + right.z};
    doubles length = doubles_sqrt(doubles3_dot(normal, normal));
    double_bits doubtful = length < SL_CANCELLATION_LIMIT * (terms.x + terms.y + terms.z);
    doubles heights[2];
    for (int end = 0; end < 2; end++) {
        doubles3 offset = doubles3_sub(doubles3_load(end == 0 ? from : to, lane), corner);
        heights[end] = doubles3_dot(normal, offset);
        doubtful |= doubles_abs(heights[end]) <
                    SL_CANCELLATION_LIMIT * doubles3_dot(terms, doubles3_abs(offset));
    }
    doubles_store(hits->fractions + lane,
                  doubles_replace(SL_FRACTION_BETWEEN(heights[0], heights[1]), doubtful, NAN));
    doubles scale = doubles_replace((doubles){0} + 1, heights[0] < 0, -1) / length;
    doubles_store(hits->normals[0] + lane, normal.x * scale);
    doubles_store(hits->normals[1] + lane, normal.y * scale);
    doubles_store(hits->normals[2] + lane, normal.z * scale);
}

/* Each of `ends` is four floats for the origin, and four for the target. */
WIDE_INLINE void measure_hits(wide_hits *hits, const float *const triangles[WIDE_LANES],
                              const float *const ends[WIDE_LANES]) {
    wide corners[9];
    wide_gather(corners + 5, triangles, 5);
    wide_gather(corners + 4, triangles, 4);
    wide_gather(corners, triangles, 0);
    wide from[4];
    wide to[4];
    wide_gather(from, ends, 0);
    wide_gather(to, ends, 4);
    for (int lane = 0; lane < WIDE_LANES; lane += DOUBLE_LANES) {
        measure_half(hits, lane, corners, from, to);
    }
}

#endif
