/* An instance's moving objects, found by id, by place and by cluster. One filled with zeros is
 * empty. */
#ifndef SL_CROWD_H
#define SL_CROWD_H

#include "live/mover.h"
#include "live/moving_tree.h"
#include "live/table.h"

/* That a moving object belongs to a node of the portal graph. */
typedef struct sl_home {
    int32_t node;
    int32_t mover;
    int32_t previous, next; /* In the node's list. */
    int32_t sibling;        /* The mover's next. */
} sl_home;

typedef struct sl_crowd {
    SL_SLOTS(sl_mover) movers;
    sl_table by_id;
    sl_table by_object;
    sl_moving_tree solids; /* Those that block anything, or are ground. */
    SL_SLOTS(sl_home) homes;
    sl_table first_homes; /* By node. */
} sl_crowd;

/* The slot of a movable object, or with SL_MOVER of the id. SL_NONE if it has none. */
static inline int32_t sl_crowd_find(const sl_crowd *crowd, int32_t object, uint64_t id) {
    return object == SL_MOVER ? sl_table_get(&crowd->by_id, id)
                              : sl_table_get(&crowd->by_object, (uint32_t)object);
}

/* Replaces what is in the slot, which may be SL_NONE, with a posed object and the nodes that it
 * belongs to. A mover that is not present is forgotten. False, with nothing changed, when memory
 * ran out. */
bool sl_crowd_put(sl_crowd *crowd, int32_t slot, const sl_mover *mover, const int32_t *nodes,
                  size_t node_count);

size_t sl_crowd_bytes(const sl_crowd *crowd);

void sl_crowd_free(sl_crowd *crowd);

#endif
