/* Which system and clusters a moving object is put in. */
#ifndef SL_QUERIES_VISIBILITY_LOCATE_H
#define SL_QUERIES_VISIBILITY_LOCATE_H

#include "base/scratch.h"

/* Makes scratch->clusters the nodes that the box belongs to, and turns SL_AUTOMATIC into a system.
 * False when memory ran out. */
bool sl_place_box(const sl_world *world, sl_scratch *scratch, const sl_box *box, int32_t *system);

#endif
