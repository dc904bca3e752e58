/* Points against the world's own ground. */
#ifndef SL_COLLIDE_GRID_CAST_H
#define SL_COLLIDE_GRID_CAST_H

#include "collide/floor.h"

typedef SL_ARRAY(sl_floor) sl_floors;

typedef struct sl_ground_columns {
    uint8_t *statuses;
    float *heights;
    int32_t *triangles;
} sl_ground_columns;

/* Picks one floor for each point. */
typedef void sl_ground_kernel(const sl_world *world, const sl_ground_rules *rules,
                              const float *points, size_t count, const sl_ground_columns *columns);

/* Appends all the floors at a valid point, in no order. False when memory ran out. */
typedef bool sl_floors_kernel(const sl_world *world, const sl_ground_rules *rules,
                              const float point[3], sl_floors *floors);

sl_ground_kernel sl_ground_portable, sl_ground_avx2, sl_ground_avx512;
sl_floors_kernel sl_floors_portable, sl_floors_avx2, sl_floors_avx512;

#endif
