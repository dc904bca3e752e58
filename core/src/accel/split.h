/* Dividing a run of boxes in two so that lines enter few boxes. */
#ifndef SL_ACCEL_SPLIT_H
#define SL_ACCEL_SPLIT_H

#include "accel/line_sample.h"

/* An item that a tree is being built over. */
typedef struct sl_fragment {
    float min[3];
    uint32_t item;
    float max[3];
    union {
        float area;      /* Of a triangle. */
        uint32_t layers; /* Of a dynamic tree's item. */
    };
} sl_fragment;

static inline sl_fragment sl_fragment_of(sl_box box, uint32_t item) {
    return (sl_fragment){
        {box.min[0], box.min[1], box.min[2]}, item, {box.max[0], box.max[1], box.max[2]}, {0}};
}

static inline sl_box sl_fragment_box(const sl_fragment *fragment) {
    const float *min = fragment->min;
    const float *max = fragment->max;
    return (sl_box){{min[0], min[1], min[2]}, {max[0], max[1], max[2]}};
}

typedef struct sl_run {
    sl_fragment *fragments;
    size_t count;
    sl_bounds bounds;
} sl_run;

sl_run sl_run_of(sl_fragment *fragments, size_t count);

typedef enum sl_split_manner {
    SL_SPLIT_THOROUGHLY,
    SL_SPLIT_QUICKLY,
    SL_SPLIT_EVENLY, /* By count, whatever the cost. */
} sl_split_manner;

/* Reorders the run into two that are not empty. The sample may have no lines. */
void sl_run_split(sl_run run, sl_split_manner manner, sl_line_sample sample, sl_run *low,
                  sl_run *high);

#endif
