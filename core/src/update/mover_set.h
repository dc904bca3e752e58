/* An instance's moving objects, found by id, by place and by cluster. One filled with zeros is
 * empty. */
#ifndef SL_UPDATE_MOVER_SET_H
#define SL_UPDATE_MOVER_SET_H

#include "accel/dynamic_tree.h"
#include "base/hash_table.h"
#include "world/mover.h"

/* That a moving object belongs to a node of the portal graph. */
typedef struct sl_cluster_link {
    int32_t node;
    int32_t mover;
    int32_t previous, next; /* In the node's list. */
    int32_t sibling;        /* The mover's next. */
} sl_cluster_link;

typedef struct sl_mover_set {
    SL_SLOTS(sl_mover) movers;
    sl_hash_table by_id;
    sl_hash_table by_object;
    sl_dynamic_tree solids; /* Those that block anything, or are ground. */
    SL_SLOTS(sl_cluster_link) homes;
    sl_hash_table first_homes; /* By node. */
} sl_mover_set;

/* The slot of a movable object, or with SL_MOVER of the id. SL_NONE if it has none. */
static inline int32_t sl_mover_set_find(const sl_mover_set *crowd, int32_t object, uint64_t id) {
    return object == SL_MOVER ? sl_hash_table_get(&crowd->by_id, id)
                              : sl_hash_table_get(&crowd->by_object, (uint32_t)object);
}

/* Replaces what is in the slot, which may be SL_NONE, with a posed object and the nodes that it
 * belongs to. A mover that is not present is forgotten. False, with nothing changed, when memory
 * ran out. */
bool sl_mover_set_put(sl_mover_set *crowd, int32_t slot, const sl_mover *mover,
                      const int32_t *nodes, size_t node_count);

size_t sl_mover_set_bytes(const sl_mover_set *crowd);

void sl_mover_set_free(sl_mover_set *crowd);

#endif
