/* Choosing the occluders to cache. */
#ifndef SL_BUILD_OCCLUDERS_CACHE_H
#define SL_BUILD_OCCLUDERS_CACHE_H

#include "build/occluders/zones.h"
#include "world/world.h"

/* Gives an occluder cache to a world that has its sight tree, if one would pay. `layers` is as for
 * that tree. It reorders the eyes, of which there must be one. Returns false when memory ran out.
 */
bool sl_occluder_cache_build(sl_world_data *world, sl_team *team, const uint32_t *layers,
                             sl_point_run eyes, sl_pool *temporary);

#endif
