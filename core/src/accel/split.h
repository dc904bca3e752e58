/* Dividing a run of triangles in two by the surface-area heuristic. */
#ifndef SL_ACCEL_SPLIT_H
#define SL_ACCEL_SPLIT_H

#include "math/box.h"

/* x, y, z and a spare lane. */
typedef float sl_point4 __attribute__((vector_size(16)));

typedef struct sl_bounds {
    sl_point4 min, max;
} sl_bounds;

typedef struct sl_fragment {
    float min[3];
    uint32_t triangle;
    float max[3];
    float area;
} sl_fragment;

typedef struct sl_run {
    sl_fragment *fragments;
    size_t count;
    sl_bounds bounds;
} sl_run;

sl_run sl_run_of(sl_fragment *fragments, size_t count);

/* Half of the surface area. */
static inline double sl_bounds_area(const sl_bounds *bounds) {
    sl_point4 size = bounds->max - bounds->min;
    return (double)size[0] * size[1] + (double)size[2] * (size[0] + size[1]);
}

typedef enum sl_split_manner {
    SL_SPLIT_THOROUGHLY,
    SL_SPLIT_QUICKLY,
    SL_SPLIT_EVENLY, /* By count, whatever the cost. */
} sl_split_manner;

/* Reorders the run into two that are not empty. */
void sl_run_split(sl_run run, sl_split_manner manner, sl_run *low, sl_run *high);

#endif
