/* What the public handles hold, and how every call that takes a scratch begins and ends. */
#ifndef SL_API_HANDLES_H
#define SL_API_HANDLES_H

#include "update/instance.h"

#include <stdatomic.h>

/* A world as loaded owns its data. An instance has a second handle to that data, with its state. */
struct sl_world {
    sl_world_data *data;
    const sl_state *state;
    atomic_size_t references;
};

struct sl_instance {
    sl_world *world; /* Retained. */
    sl_world changed;
    sl_instance_data data;
};

static inline sl_context sl_call_begin(const sl_world *world, sl_scratch *scratch) {
    sl_scratch_begin_call(scratch);
    return (sl_context){world->data, world->state, scratch};
}

/* A call that failed, or that a checkpoint stopped, has an empty result. That may be NULL. */
sl_status sl_call_end(const sl_scratch *scratch, sl_status status, void *result,
                      size_t result_bytes, sl_error *error);

#endif
