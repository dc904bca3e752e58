#ifndef SL_BUILD_PLACED_BOUNDS_H
#define SL_BUILD_PLACED_BOUNDS_H

#include "build/build.h"

/* Narrows each fixed mesh's bounds from its placed box to its placed vertices. The shared meshes
 * must have their trees. False when memory ran out. */
bool sl_find_placed_bounds(sl_build *build);

#endif
