/* The parts of the build's step for tfrags. */
#ifndef SL_BUILD_TFRAGS_TFRAGS_H
#define SL_BUILD_TFRAGS_TFRAGS_H

#include "build/build.h"
#include "games/tfrags/tfrags.h"
#include "world/context.h"

/* Cuts the world's tfrags if it has none yet. Threads may call it at once. */
sl_status sl_prepare_tfrags(const sl_context *context, sl_error *error);

/* Accepts NULL. */
void sl_tfrags_destroy(sl_tfrags *tfrags);

/* Those of these that return a bool return false when memory ran out. */

/* Makes the columns that have an entry for each tfrag, but not the triangles'. */
bool sl_tfrags_allocate(sl_tfrags *tfrags, size_t count, size_t mini_count);

void sl_sphere_rows_set(sl_sphere_rows *rows, size_t index, const float center[3], float radius);

void sl_tfrags_set_corner(sl_tfrags *tfrags, size_t tfrag, int corner, const float point[3]);

/* How many triangles belong in tfrags that are cut. */
size_t sl_tfrags_count_triangles(const sl_description *world);

/* If `evenly`, all the tfrags but the last are full, so that their count is known beforehand. */
bool sl_tfrags_cut(sl_tfrags *tfrags, const sl_world_data *world, bool evenly, sl_work *work,
                   size_t *count);

sl_status sl_tfrags_take_blocks(sl_build *build);

/* `blocks` are the scene's, if it has any. */
sl_status sl_tfrags_link_clusters(sl_tfrags *tfrags, const sl_world_data *world,
                                  const sl_tfrag_block *blocks, sl_work *work, sl_error *error);

#endif
