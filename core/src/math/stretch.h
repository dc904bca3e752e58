/* How much a placement enlarges things that have a size but no shape. */
#ifndef SL_MATH_STRETCH_H
#define SL_MATH_STRETCH_H

#include "math/placement.h"

/* No length grows by more than this. It is exact unless the placement shears. */
static inline double sl_placement_stretch(const sl_placement *placement) {
    const double *rows = placement->rows;
    double largest = 0;
    for (int i = 0; i < 3; i++) {
        double sum = 0;
        for (int j = 0; j < 3; j++) {
            sum += fabs(rows[i] * rows[j] + rows[4 + i] * rows[4 + j] + rows[8 + i] * rows[8 + j]);
        }
        largest = sl_max(largest, sum);
    }
    return sqrt(largest);
}

#endif
