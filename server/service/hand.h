/* A hand: what one thread needs to answer operations. It keeps nothing between them. */
#ifndef SL_HAND_H
#define SL_HAND_H

#include "service/host.h"

typedef struct sl_hand {
    const sl_host *host;
    sl_scratch *scratch;
    sl_arena result_arena;
    sl_counters *counters;
} sl_hand;

/* Ends every allocation, and gives back the memory that an unusual request took. */
static inline void sl_arena_recycle(sl_arena *arena) {
    enum {
        KEPT_BYTES = 8 << 20
    };
    if (arena->used_bytes > KEPT_BYTES) {
        sl_arena_free(arena);
    } else {
        sl_arena_reset(arena);
    }
}

#endif
