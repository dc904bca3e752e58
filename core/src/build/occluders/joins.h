/* A proof cannot cross from one occluder mesh to another. That loses nothing for trees and rocks,
 * but it would let a viewer see through every joint of a wall that is built from pieces. So shared
 * meshes whose edges meet other objects' are welded into the static mesh's occluders. */
#ifndef SL_BUILD_OCCLUDERS_JOINS_H
#define SL_BUILD_OCCLUDERS_JOINS_H

#include "world/context.h"

/* For each fixed mesh, SL_NONE or where its triangles begin when they are put after the first
 * `*count`, which grows by them. NULL when memory ran out. */
const int32_t *sl_choose_welded(const sl_context *context, sl_pool *pool, size_t *count);

#endif
