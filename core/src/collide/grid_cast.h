/* Points against the static mesh's grid. */
#ifndef SL_GRID_CAST_H
#define SL_GRID_CAST_H

#include "collide/floor.h"
#include "math/kernel.h"

/* Picks one floor for each point. */
typedef void sl_pick_kernel(const sl_context *context, const sl_ground_rules *rules,
                            const float *points, size_t count, const sl_floor_columns *found);

/* Appends all the floors at a valid point, in no order. False when memory ran out. */
typedef bool sl_list_kernel(const sl_context *context, const sl_ground_rules *rules,
                            const float point[3], sl_floors *floors);

SL_DECLARE_KERNEL(sl_pick_kernel, sl_grid_pick);
SL_DECLARE_KERNEL(sl_list_kernel, sl_grid_list);

#endif
