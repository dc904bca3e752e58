/* A run of lines against all that can block them: the world, moving objects and shut doors. */
#ifndef SL_COLLIDE_SEGMENT_H
#define SL_COLLIDE_SEGMENT_H

#include "base/scratch.h"

/* Columns of what to ignore at one end of each line. Either may be NULL. */
typedef struct sl_end_owners {
    const int32_t *objects;
    const uint64_t *movers;
} sl_end_owners;

/* The shut doors are in scratch->shut, and the objects that all lines ignore in scratch->objects.
 */
typedef struct sl_sighting {
    const sl_world *world;
    sl_scratch *scratch;
    sl_lines lines;
    const uint64_t *ignored_movers; /* Sorted. */
    size_t ignored_mover_count;
    sl_end_owners at_origins; /* One entry, when the lines share an origin. */
    sl_end_owners at_targets;
} sl_sighting;

void sl_find_blocked(const sl_sighting *run, uint8_t *statuses);

/* `best->triangles` gets what sl_scratch_triangle takes, and `doors` a triangle of the doors' tree,
 * which then is the nearer. Both are SL_NONE where nothing was hit. False when memory ran out. */
bool sl_find_hits(const sl_sighting *run, const sl_hit_columns *best, int32_t *doors);

#endif
