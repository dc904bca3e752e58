/* Lines of sight like those that a level will be asked about, to fit its tree to. */
#ifndef SL_BUILD_OCCLUDERS_LIKELY_LINES_H
#define SL_BUILD_OCCLUDERS_LIKELY_LINES_H

#include "build/occluders/zones.h"
#include "world/world.h"

/* Draws lines between the eyes, each as far as the tree leaves it clear. They live in the pool.
 * Returns false when memory ran out. */
bool sl_draw_likely_lines(const sl_world_data *world, const sl_triangle_tree *tree,
                          sl_point_run eyes, sl_pool *pool, sl_line_sample *sample);

#endif
