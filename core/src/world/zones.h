/* A coarse division of the places where people stand. */
#ifndef SL_WORLD_ZONES_H
#define SL_WORLD_ZONES_H

#include "math/box.h"

enum {
    SL_ZONE_SIDE = 32, /* Cells along each axis. */
    SL_MAX_ZONES = 40,
};

typedef struct sl_zones {
    float corner[3];
    float cells_per_unit[3];
    size_t count;
    uint8_t of_cells[SL_ZONE_SIDE * SL_ZONE_SIDE * SL_ZONE_SIDE];
} sl_zones;

/* Any number has a cell, NaN too. */
static inline int32_t sl_zones_column(const sl_zones *zones, int axis, float value) {
    float place = (value - zones->corner[axis]) * zones->cells_per_unit[axis];
    return (int32_t)sl_minf(sl_maxf(place, 0), SL_ZONE_SIDE - 1);
}

static inline int32_t sl_zones_cell(int32_t x, int32_t y, int32_t z) {
    return (z * SL_ZONE_SIDE + y) * SL_ZONE_SIDE + x;
}

static inline int32_t sl_zones_cell_at(const sl_zones *zones, const float point[3]) {
    return sl_zones_cell(sl_zones_column(zones, 0, point[0]), sl_zones_column(zones, 1, point[1]),
                         sl_zones_column(zones, 2, point[2]));
}

#endif
