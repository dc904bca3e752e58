/* A mesh whose role is a liquid or a trigger is an object that blocks nothing, and also a volume.
 */
#ifndef SL_VOLUME_MESHES_H
#define SL_VOLUME_MESHES_H

#include "draft.h"

/* Adds the volumes of the objects from `first` up to `end`, once nothing can change their roles. */
void sl_settle_volumes(sl_draft *draft, size_t first, size_t end);

#endif
