/* The rules for steps and slopes, which walk and move share. */
#ifndef SL_QUERIES_CHARACTER_FOOTING_H
#define SL_QUERIES_CHARACTER_FOOTING_H

#include "collide/floor.h"

/* A face whose unit normal points up by less is a wall: the cosine of 80 degrees. */
#define SL_WALL_NORMAL_UP 0.17364817766

enum {
    /* A capsule slides off steeper ground, unless its query gives a limit. Ramps of 45 degrees are
     * common, and few are exact. */
    SL_STANDING_SLOPE_DEGREES = 50
};

typedef enum sl_footing {
    SL_FOOTING_WALKABLE,
    SL_FOOTING_FORBIDDEN, /* By its surface. */
    SL_FOOTING_STEEP,     /* Past the slope limit. */
    SL_FOOTING_WALL,      /* Steeper than 80 degrees. */
} sl_footing;

/* For ground with that normal, in plan, which need not be of unit length. */
static inline sl_footing sl_footing_on(const sl_ground_rules *rules, sl_vec3 normal,
                                       int32_t surface) {
    const sl_sparse_set *allowed = rules->surfaces;
    double length = sl_length(normal);
    if (normal.z <= SL_WALL_NORMAL_UP * length) {
        return SL_FOOTING_WALL;
    }
    if (allowed && (surface == SL_NONE || !sl_sparse_set_has(allowed, (uint32_t)surface))) {
        return SL_FOOTING_FORBIDDEN;
    }
    return normal.z < rules->min_up * length ? SL_FOOTING_STEEP : SL_FOOTING_WALKABLE;
}

/* Heights are compared with a step to within this. `slack` is the allowance for rounding there. */
static inline double sl_step_tolerance(const sl_description *world, double slack) {
    return sl_max(world->tolerance, 4 * slack);
}

#endif
