/* Where lines of sight are likely to end. */
#ifndef SL_BUILD_OCCLUDERS_EYES_H
#define SL_BUILD_OCCLUDERS_EYES_H

#include "build/occluders/zones.h"
#include "world/world.h"

/* Spreads points evenly over the gentle ground, at about a person's height. There are none without
 * such ground. They live in the pool. Returns false when memory ran out. */
bool sl_spread_eyes(const sl_world_data *world, sl_pool *pool, sl_point_run *eyes);

#endif
