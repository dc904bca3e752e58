/* Makes occluder meshes when they are first needed, so that a world which is never asked for
 * interest pays nothing for them. */
#ifndef SL_BUILD_OCCLUDERS_PREPARE_H
#define SL_BUILD_OCCLUDERS_PREPARE_H

#include "world/context.h"

/* Gives one to the static mesh, to each shared mesh, and to the mesh of each opaque mover. Threads
 * may call it at once. */
sl_status sl_prepare_occluders(const sl_context *context, sl_error *error);

#endif
