/* A screen is a leaf of the triangles that most often stand between two zones. It is tried before
 * the tree, and can only prove a line blocked, so a poor one costs time and changes no answer. */
#ifndef SL_SCREENS_H
#define SL_SCREENS_H

#include "sight/kernel.h"
#include "sight/zones.h"
#include "world/world.h"

enum {
    /* A screen pays for itself if it stops one line in this many. */
    SL_SCREEN_WORTHWHILE = 5,
};

typedef struct sl_screens {
    sl_zones zones;
    uint16_t between[SL_MAX_ZONES][SL_MAX_ZONES]; /* A leaf's index plus 1, or 0 for none. */
    const sl_tree_leaf *leaves;                   /* All have the same anchor and radius. */
    uint32_t layers;                              /* Of the whole tree. */
} sl_screens;

/* Gives screens to a world that has its tree, if any would pay. `layers` is as for the tree.
 * Returns false when memory ran out. */
bool sl_screens_build(sl_world *world, const uint32_t *layers);

/* Makes each status SL_SIGHT_BLOCKED that a screen proves so; all must start as SL_SIGHT_CLEAR.
 * Returns how many lines were tried. */
typedef size_t sl_screen_kernel(const sl_screens *screens, const sl_lines *lines,
                                uint8_t *statuses);

sl_screen_kernel sl_screen_portable, sl_screen_avx2, sl_screen_avx512;

#endif
