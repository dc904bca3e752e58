/* For each pair of zones, a leaf of the triangles that most often stand between them. It is tried
 * before the tree and can only prove a line blocked, so a poor one changes no answer. */
#ifndef SL_WORLD_OCCLUDER_CACHE_H
#define SL_WORLD_OCCLUDER_CACHE_H

#include "accel/triangle_tree.h"
#include "world/zones.h"

enum {
    /* A leaf pays for itself if it stops one line in this many. */
    SL_OCCLUDERS_WORTHWHILE = 5,
};

typedef struct sl_occluder_cache {
    sl_zones zones;
    uint16_t between[SL_MAX_ZONES][SL_MAX_ZONES]; /* A leaf's index plus 1, or 0 for none. */
    const sl_triangle_leaf *leaves;               /* All have the same anchor and radius. */
    const sl_leaf_planes *planes;
} sl_occluder_cache;

#endif
