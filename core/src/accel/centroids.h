/* Dividing things in space by their centres. */
#ifndef SL_ACCEL_CENTROIDS_H
#define SL_ACCEL_CENTROIDS_H

#include "base/work.h"
#include "math/box.h"

typedef struct sl_centroid {
    float center[3];
    uint32_t item;
} sl_centroid;

static inline sl_centroid sl_centroid_of(const sl_box *box, size_t item) {
    sl_centroid centroid = {.item = (uint32_t)item};
    sl_vec3_store(centroid.center, sl_box_center(box));
    return centroid;
}

/* Reorders two or more centroids into two runs that are not empty, and returns the first's length.
 * Each split halves an extent, so floats allow fewer than a thousand levels. */
size_t sl_centroids_split(sl_centroid *centroids, size_t count);

/* The same at a given length, which is more than 0 and less than the count. The work is counted,
 * and must not be stopped. */
void sl_centroids_split_at(sl_centroid *centroids, size_t count, size_t length, sl_work *work);

#endif
