/* Judging whether a level was read with the right up axis and winding. */
#ifndef SL_ORIENTATION_H
#define SL_ORIENTATION_H

#include "common/draft.h"

/* Warns if either looks wrong, with the flag or the world file's key that fixes it. A level with
 * no ground at all is for the core to explain. The draft must be finished. */
void sl_judge_orientation(sl_draft *draft, bool is_world_file);

#endif
