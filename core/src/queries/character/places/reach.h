/* The ground that a walker can reach from a point without leaving a circle around it. */
#ifndef SL_QUERIES_CHARACTER_PLACES_REACH_H
#define SL_QUERIES_CHARACTER_PLACES_REACH_H

#include "queries/character/places/patches.h"

enum {
    SL_MAX_REACH_CORNERS = 1 << 22 /* Of all the polygons in one circle. */
};

/* Memory that is kept between calls. Filled with zeros, it is empty. */
typedef struct sl_reach_memory {
    sl_patch_memory patches;
    sl_polygon_indices reached; /* The result, in no fixed order. They may cross the circle. */
    sl_polygon_indices nearby;
} sl_reach_memory;

void sl_reach_memory_free(sl_reach_memory *memory);

/* The start must be valid. Returns false if there is more ground than the limit allows. Nothing is
 * reached if the walker has no ground at the start, and only a part if it must stop. */
bool sl_find_reach(sl_walker *walker, sl_reach_memory *memory, const float start[3],
                   double distance);

#endif
