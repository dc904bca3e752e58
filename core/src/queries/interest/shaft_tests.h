/* Shafts against polygons and their edges. The lanes hold either one shaft and many edges, or many
 * shafts and one edge. Nothing fuses a multiply with an add, so all paths give the same bits. */
#ifndef SL_QUERIES_INTEREST_SHAFT_TESTS_H
#define SL_QUERIES_INTEREST_SHAFT_TESTS_H

#include "queries/interest/shaft.h"

typedef struct shaft_lanes {
    const sl_shafts *shafts;
    size_t first;
    bool is_one; /* Every lane has the first shaft. */
} shaft_lanes;

WIDE_INLINE wide row(shaft_lanes self, int index) {
    const float *values = &self.shafts->rows[index][self.first];
    return self.is_one ? wide_splat(*values) : wide_load(values);
}

WIDE_INLINE wide3 row3(shaft_lanes self, int index) {
    return (wide3){row(self, index), row(self, index + 1), row(self, index + 2)};
}

WIDE_INLINE wide dot(wide3 a, wide3 b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

WIDE_INLINE wide3 abs3(wide3 v) {
    return (wide3){wide_abs(v.x), wide_abs(v.y), wide_abs(v.z)};
}

WIDE_INLINE wide3 add3(wide3 a, wide3 b) {
    return (wide3){a.x + b.x, a.y + b.y, a.z + b.z};
}

WIDE_INLINE wide pick(wide_int first, wide a, wide b) {
    return (wide)((first & (wide_int)a) | (~first & (wide_int)b));
}

/* A region is named by the row of its half size, which its sweep follows. */

/* How far it reaches from its centre in a direction. */
WIDE_INLINE wide reach_along(shaft_lanes self, int region, wide3 direction) {
    return dot(abs3(direction), row3(self, region)) +
           wide_abs(dot(direction, row3(self, region + 3)));
}

WIDE_INLINE wide3 extent_of(shaft_lanes self, int region) {
    return add3(row3(self, region), abs3(row3(self, region + 3)));
}

/* Its distance from a box at an offset, in units of slack, or less. */
WIDE_INLINE wide gap_to_box(shaft_lanes self, int region, wide3 offset, wide3 half_size) {
    wide3 gaps = wide3_sub(abs3(offset), add3(half_size, extent_of(self, region)));
    sl_float4 weights = self.shafts->weights;
    return wide_max(gaps.x * weights[0], wide_max(gaps.y * weights[1], gaps.z * weights[2]));
}

typedef struct polygon_test {
    wide gap;         /* From the nearer region, or less. No proof that uses it has more slack. */
    wide edge_error;  /* What its size adds to the error of its edges' clearances. */
    uint32_t between; /* Where the endless central line can cross it only between the centres. */
} polygon_test;

WIDE_INLINE polygon_test test_polygon(shaft_lanes self, const sl_occluder_polygon *polygon) {
    wide3 center = wide3_sub(wide3_splat(polygon->center), row3(self, SL_SHAFT_ORIGIN));
    wide3 half_size = wide3_splat(polygon->half_size);
    wide3 normal = wide3_splat(polygon->normal);
    wide3 body = row3(self, SL_SHAFT_BODY_CENTER);
    wide own_error = 0x1p-18F * wide3_size(add3(abs3(center), half_size));
    wide error = row(self, SL_SHAFT_ERROR) + own_error;
    half_size = add3(half_size, (wide3){error, error, error});

    wide eye_side = dot(normal, center) + polygon->offset;
    wide body_side = eye_side - dot(normal, body);
    wide eye_height = wide_abs(eye_side) - (error + polygon->thickness);
    wide body_height = wide_abs(body_side) - (error + polygon->thickness);
    wide eye_gap = wide_max((eye_height - reach_along(self, SL_SHAFT_EYE_HALF_SIZE, normal)) *
                                polygon->height_weight,
                            gap_to_box(self, SL_SHAFT_EYE_HALF_SIZE, center, half_size));
    wide body_gap = wide_max(
        (body_height - reach_along(self, SL_SHAFT_BODY_HALF_SIZE, normal)) * polygon->height_weight,
        gap_to_box(self, SL_SHAFT_BODY_HALF_SIZE, wide3_sub(center, body), half_size));
    wide zero = wide_splat(0);
    polygon_test test = {wide_min(eye_gap, body_gap), own_error * (float)SL_CLIMB_WEIGHT,
                         wide_at_most(eye_side, zero) ^ wide_at_most(body_side, zero)};

    /* With a centre in its plane, only its bounds can tell where a crossing is. */
    wide height = wide_min(eye_height, body_height);
    if (wide_at_most(height, zero) != 0) {
        wide3 forward = row3(self, SL_SHAFT_FORWARD);
        wide depth = dot(center, forward);
        wide room =
            wide_min(depth, row(self, SL_SHAFT_LENGTH) - depth) - dot(half_size, abs3(forward));
        test.between |= wide_at_most(height, zero);
        test.gap = pick(wide_max(height, room) > 0, test.gap, zero);
    }
    return test;
}

/* The ends of a polygon's edges, from the first on. */
WIDE_INLINE void load_edges(const float *rows, size_t count, size_t first, wide3 ends[2]) {
    for (size_t end = 0; end < 2; end++) {
        const float *x = rows + 3 * end * count + first;
        ends[end] = (wide3){wide_load(x), wide_load(x + count), wide_load(x + 2 * count)};
    }
}

typedef struct edge_test {
    wide clearance; /* Its distance from the shaft, or less. */
    /* Where a half-line from the central line to its side crosses the edge. That is the same for
     * either direction of an edge, so the edges inside a set of polygons cancel. */
    uint32_t crossed;
    wide heights[2]; /* Of its ends, above the central line. */
} edge_test;

WIDE_INLINE edge_test test_edge(shaft_lanes self, const wide3 given[2]) {
    wide x[2];
    wide y[2];
    wide z[2];
    wide distances[4][2];
    for (int end = 0; end < 2; end++) {
        wide3 point = wide3_sub(given[end], row3(self, SL_SHAFT_ORIGIN));
        x[end] = dot(point, row3(self, SL_SHAFT_SIDE));
        y[end] = dot(point, row3(self, SL_SHAFT_ABOVE));
        z[end] = dot(point, row3(self, SL_SHAFT_FORWARD));
        for (int i = 0; i < 4; i++) {
            wide3 plane = row3(self, SL_SHAFT_PLANES + 3 * i);
            distances[i][end] = plane.x * (i < 2 ? x : y)[end] + (plane.y * z[end] - plane.z);
        }
    }
    wide turn = x[0] * y[1] - x[1] * y[0];
    wide_int right = (wide_int)turn ^ ((wide_int)(y[1] - y[0]) & INT32_MIN);
    wide_int above = (wide_int)turn ^ ((wide_int)(x[0] - x[1]) & INT32_MIN);
    /* An edge that passes a corner of the shaft is outside a blend of the corner's two planes. */
    wide a[2];
    wide b[2];
    for (int end = 0; end < 2; end++) {
        a[end] = pick(right >= 0, distances[0][end], distances[1][end]);
        b[end] = pick(above >= 0, distances[2][end], distances[3][end]);
    }
    wide rise_a = wide_abs(a[1] - a[0]);
    wide rise_b = wide_abs(b[1] - b[0]);
    wide share = rise_b / (rise_a + rise_b + 0x1p-100F);
    wide best = wide_max(row(self, SL_SHAFT_NEAR) - wide_max(z[0], z[1]),
                         wide_min(z[0], z[1]) - row(self, SL_SHAFT_FAR));
    for (int i = 0; i < 4; i++) {
        best = wide_max(best, wide_min(distances[i][0], distances[i][1]));
    }
    best = wide_max(best, wide_min(b[0] + share * (a[0] - b[0]), b[1] + share * (a[1] - b[1])));
    wide zero = wide_splat(0);
    return (edge_test){best,
                       (wide_at_most(y[0], zero) ^ wide_at_most(y[1], zero)) &
                           ~wide_at_most((wide)right, zero),
                       {y[0], y[1]}};
}

#endif
