/* Dividing things in space by their centres. */
#ifndef SL_SPOTS_H
#define SL_SPOTS_H

#include "math/box.h"

typedef struct sl_spot {
    float center[3];
    uint32_t item;
} sl_spot;

static inline sl_spot sl_spot_of(const sl_box *box, size_t item) {
    sl_spot spot = {.item = (uint32_t)item};
    sl_vec3_store(spot.center, sl_box_center(box));
    return spot;
}

/* Reorders two or more spots into two runs that are not empty, and returns the first's length.
 * Each split halves an extent, so floats allow fewer than a thousand levels. */
size_t sl_spots_split(sl_spot *spots, size_t count);

#endif
