/* Makes occluder meshes when they are first needed, so that a world which is never asked for
 * interest pays nothing for them. */
#ifndef SL_BUILD_OCCLUDERS_POLYGONS_H
#define SL_BUILD_OCCLUDERS_POLYGONS_H

#include "world/context.h"

/* Gives one to the static mesh, to each shared mesh, and to the mesh of each opaque mover. Threads
 * may call it at once. False when memory ran out, or the work was stopped. */
bool sl_prepare_occluders(const sl_context *context);

/* Frees the mesh's, if it has one. */
void sl_free_occluders(const sl_collision_mesh *mesh);

#endif
