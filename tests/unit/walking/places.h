/* Property tests of places to stand, in a level that has Z up. */
#ifndef TEST_PLACES_H
#define TEST_PLACES_H

#include "level.h"

/* The level's walker must fit at the feet, and rest on the ground there. */
void check_place(level *map, const float feet[3]);

/* The level's walker, as the body of each query. */
sl_snap_query snap_for(const level *map);
sl_random_points_query random_points_for(const level *map);

#endif
