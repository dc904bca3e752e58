/* A proof cannot cross from one occluder mesh to another. That loses nothing for trees and rocks,
 * but it would let a viewer see through every joint of a wall that is built from pieces. So shared
 * meshes whose edges meet other objects' are welded into the static mesh's occluders. */
#ifndef SL_BUILD_OCCLUDERS_JOINS_H
#define SL_BUILD_OCCLUDERS_JOINS_H

#include "world/context.h"

/* False when memory ran out. The choice is incomplete if the work was stopped. */
bool sl_choose_welded(const sl_context *context, sl_welded *welded);

#endif
