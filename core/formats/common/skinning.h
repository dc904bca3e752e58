/* Linear blend skinning: a vertex stands at the weighted mean of where its joints put it. */
#ifndef SL_SKINNING_H
#define SL_SKINNING_H

#include "math/placement.h"

/* Starts as zeros. */
typedef struct sl_skinned_vertex {
    sl_vec3 sum;
    double weight;
    double handedness; /* Negative if its joints mostly mirror it. */
} sl_skinned_vertex;

static inline void sl_skin_add_joint(sl_skinned_vertex *vertex, sl_vec3 position,
                                     const sl_placement *joint, double weight) {
    vertex->sum = sl_add(vertex->sum, sl_scale(sl_placement_point(joint, position), weight));
    vertex->weight += weight;
    vertex->handedness += copysign(weight, sl_placement_determinant(joint));
}

/* Weights are rounded, so they are divided by their sum. A vertex with none follows `fallback`. */
static inline sl_vec3 sl_skin_position(sl_skinned_vertex *vertex, sl_vec3 position,
                                       const sl_placement *fallback) {
    if (vertex->weight == 0) {
        sl_skin_add_joint(vertex, position, fallback, 1);
    }
    return sl_scale(vertex->sum, 1 / vertex->weight);
}

#endif
