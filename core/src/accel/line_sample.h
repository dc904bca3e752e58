/* Lines like those that a tree will be asked about. They tell how often a box will be entered
 * better than its area does, since real lines keep to open space. */
#ifndef SL_ACCEL_LINE_SAMPLE_H
#define SL_ACCEL_LINE_SAMPLE_H

#include "math/box.h"

typedef struct sl_bounds {
    float4 min, max;
} sl_bounds;

/* Half of the surface area. */
static inline double sl_bounds_area(const sl_bounds *bounds) {
    float4 size = bounds->max - bounds->min;
    return (double)size[0] * size[1] + (double)size[2] * (size[0] + size[1]);
}

typedef struct sl_sample_line {
    float4 origin;
    float4 inverse; /* Of the direction. */
} sl_sample_line;

/* The lines that enter some box, in no order. */
typedef struct sl_line_sample {
    sl_sample_line *lines;
    size_t count;
} sl_line_sample;

sl_sample_line sl_sample_line_of(float4 from, float4 to);

/* The chance that a line through the sample's box, `whole`, enters each of the boxes inside it. */
void sl_line_sample_chances(sl_line_sample sample, const sl_bounds *whole, const sl_bounds *boxes,
                            size_t count, double *chances);

/* Copies the lines that enter `part` to `kept`, which must have room for all, and returns the
 * chance of that. */
double sl_line_sample_narrow(sl_line_sample sample, const sl_bounds *whole, const sl_bounds *part,
                             sl_line_sample *kept);

#endif
