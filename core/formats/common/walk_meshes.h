/* A file's walk meshes take the place of its other ground. */
#ifndef SL_WALK_MESHES_H
#define SL_WALK_MESHES_H

#include "draft.h"

/* Decides which of one file's objects are ground, once nothing else will edit them. It refuses walk
 * meshes so small that their names may be accidents, unless their role was stated too. The objects
 * run from `first` up to `end`, and their names begin with the prefix. */
void sl_settle_ground(sl_draft *draft, size_t first, size_t end, const char *prefix);

#endif
