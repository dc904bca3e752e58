/* A screen is a leaf of the triangles that most often stand between two zones. It is tried before
 * the tree, and can only prove a line blocked, so a poor one costs time and changes no answer. */
#ifndef SL_WORLD_OCCLUDER_CACHE_H
#define SL_WORLD_OCCLUDER_CACHE_H

#include "collide/tree_cast.h"
#include "world/world.h"
#include "world/zones.h"

enum {
    /* A screen pays for itself if it stops one line in this many. */
    SL_SCREEN_WORTHWHILE = 5,
};

typedef struct sl_occluder_cache {
    sl_zones zones;
    uint16_t between[SL_MAX_ZONES][SL_MAX_ZONES]; /* A leaf's index plus 1, or 0 for none. */
    const sl_triangle_leaf *leaves;               /* All have the same anchor and radius. */
    uint32_t layers;                              /* Of the whole tree. */
} sl_occluder_cache;

/* Gives screens to a world that has its tree, if any would pay. `layers` is as for the tree.
 * Returns false when memory ran out. */
bool sl_occluder_cache_build(sl_world *world, const uint32_t *layers);

/* Makes each status SL_SIGHT_BLOCKED that a screen proves so; all must start as SL_SIGHT_CLEAR.
 * Returns how many lines were tried. */
typedef size_t sl_screen_kernel(const sl_occluder_cache *screens, const sl_lines *lines,
                                uint8_t *statuses);

sl_screen_kernel sl_screen_portable, sl_screen_avx2, sl_screen_avx512;

#endif
