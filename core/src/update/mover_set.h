/* Keeps an instance's movers findable by id, by place and by cluster. */
#ifndef SL_UPDATE_MOVER_SET_H
#define SL_UPDATE_MOVER_SET_H

#include "world/state.h"

/* Replaces what is in the slot, which may be SL_NONE, with a posed mover and the nodes of the
 * portal graph that it belongs to. A mover that is not present is forgotten. False, with nothing
 * changed, when memory ran out. */
bool sl_state_put_mover(sl_state *state, int32_t slot, const sl_mover *mover, const int32_t *nodes,
                        size_t node_count);

size_t sl_state_mover_bytes(const sl_state *state);
void sl_state_free_movers(sl_state *state);

#endif
