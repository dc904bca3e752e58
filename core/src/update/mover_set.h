/* Keeps an instance's movers findable by id, by place and by cluster. */
#ifndef SL_UPDATE_MOVER_SET_H
#define SL_UPDATE_MOVER_SET_H

#include "world/state.h"

/* These two take the system that the mover is put in, or SL_AUTOMATIC to leave it to its clusters.
 */

/* Replaces what is in the slot, which may be SL_NONE, with a posed mover. One that is not present
 * is forgotten. False, with nothing changed, when memory ran out. */
bool sl_state_put_mover(sl_state *state, int32_t slot, const sl_mover *mover, int32_t system);

/* For a mover that has been moved in its slot, from those bounds. Its flags and layers must be as
 * they were. False, with nothing changed, when memory ran out. */
bool sl_state_follow_mover(sl_state *state, int32_t slot, const sl_box *before, int32_t system);

size_t sl_state_mover_bytes(const sl_state *state);
void sl_state_free_movers(sl_state *state);

#endif
