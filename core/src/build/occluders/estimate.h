#ifndef SL_BUILD_OCCLUDERS_ESTIMATE_H
#define SL_BUILD_OCCLUDERS_ESTIMATE_H

#include "base/work.h"
#include "world/world.h"

/* About the most memory that making the world's occluders holds at once. What is welded must have
 * been chosen. False when memory ran out. It is too low if the work was stopped. */
bool sl_estimate_occluders(const sl_world_data *world, sl_work *work, size_t *bytes);

#endif
