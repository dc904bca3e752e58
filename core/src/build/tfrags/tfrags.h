/* The parts of the build's step for tfrags. */
#ifndef SL_BUILD_TFRAGS_TFRAGS_H
#define SL_BUILD_TFRAGS_TFRAGS_H

#include "build/build.h"
#include "games/tfrags/tfrags.h"

/* Makes the columns that have an entry for each tfrag, but not the triangles'. */
sl_status sl_tfrags_allocate(sl_build *build, size_t count, size_t mini_count);

void sl_sphere_rows_set(sl_sphere_rows *rows, size_t index, const float center[3], float radius);

void sl_tfrags_set_corner(sl_tfrags *tfrags, size_t tfrag, int corner, const float point[3]);

sl_status sl_tfrags_cut(sl_build *build);

sl_status sl_tfrags_take_blocks(sl_build *build);

sl_status sl_tfrags_link_clusters(sl_build *build);

#endif
