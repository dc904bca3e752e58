/* The heights of many triangles, each at its own point: sl_floor_height, step for step. */
#ifndef SL_COLLIDE_WIDE_FLOORS_H
#define SL_COLLIDE_WIDE_FLOORS_H

#include "math/plan.h"
#include "math/wide_double.h"

enum {
    PACKET_POINTS = 512,
    /* Rows of exactly a power of two would all compete for the same lines of the cache. */
    PACKET_ROW = PACKET_POINTS + 48,
};

/* Each row has one coordinate of one corner, as in sl_triangle. */
typedef struct corner_rows {
    _Alignas(64) float rows[9][PACKET_ROW];
} corner_rows;

/* It reads and writes whole vectors. A height is NaN if the point is outside, and INFINITY where
 * sl_floor_height might need more digits. */
WIDE_INLINE void find_heights(const corner_rows *corners, size_t count, sl_plan_axes axes,
                              const float *across, const float *along, float *heights) {
    doubles sums[PACKET_POINTS / DOUBLE_LANES];
    doubles totals[PACKET_POINTS / DOUBLE_LANES];
    for (size_t first = 0; first < count; first += DOUBLE_LANES) {
        doubles x[3];
        doubles y[3];
        for (int i = 0; i < 3; i++) {
            x[i] = doubles_load(&corners->rows[3 * i + axes.across][first]) -
                   doubles_load(across + first);
            y[i] = doubles_load(&corners->rows[3 * i + axes.along][first]) -
                   doubles_load(along + first);
        }
        doubles weights[3];
        doubles terms[3];
        double_bits doubtful = {0};
        for (int i = 0; i < 3; i++) {
            doubles left = x[(i + 1) % 3] * y[(i + 2) % 3];
            weights[i] = left - y[(i + 1) % 3] * x[(i + 2) % 3];
            doubtful |= doubles_abs(weights[i]) < 4 * SL_CANCELLATION_LIMIT * doubles_abs(left);
            terms[i] = weights[i] * doubles_load(&corners->rows[3 * i + axes.up][first]);
        }
        double_bits outside = (weights[0] < 0) | (weights[1] < 0) | (weights[2] < 0);
        sums[first / DOUBLE_LANES] = terms[0] + terms[1] + terms[2];
        totals[first / DOUBLE_LANES] = doubles_replace(
            doubles_replace(weights[0] + weights[1] + weights[2], outside, NAN), doubtful, 0);
    }
    /* In a loop of their own, many divisions overlap. */
    for (size_t first = 0; first < count; first += DOUBLE_LANES) {
        doubles total = totals[first / DOUBLE_LANES];
        doubles height = sums[first / DOUBLE_LANES] / total;
        doubles_store(heights + first, doubles_replace(SL_SETTLED(height), total == 0, INFINITY));
    }
}

#endif
