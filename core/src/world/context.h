/* What every query runs on. */
#ifndef SL_WORLD_CONTEXT_H
#define SL_WORLD_CONTEXT_H

#include "base/scratch.h"
#include "world/state.h"
#include "world/world.h"

typedef struct sl_context {
    const sl_world_data *world;
    const sl_state *state; /* Never NULL. Without an instance, it has no changes. */
    sl_scratch *scratch;
} sl_context;

#endif
