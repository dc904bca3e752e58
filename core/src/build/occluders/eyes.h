/* Where lines of sight are likely to end. */
#ifndef SL_BUILD_OCCLUDERS_EYES_H
#define SL_BUILD_OCCLUDERS_EYES_H

#include "world/world.h"

/* Spreads points evenly over the gentle ground, at about a person's height. Returns how many it
 * placed, which is 0 without such ground. */
size_t sl_spread_eyes(const sl_world_data *world, float (*eyes)[3], size_t count);

#endif
