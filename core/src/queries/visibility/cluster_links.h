/* Which nodes of the portal graph each mover belongs to. Finding them costs many times what the
 * rest of a move does, so a move only marks its mover as stale, and the first query that needs the
 * links makes them.
 *
 * Queries may do that on several threads at once. Each finds a stale mover's nodes in its own
 * scratch, and holds the lock only to store them, so none waits for one that is paused. Only a
 * stale mover's links change, so a query that has seen that none is left reads without the lock. */
#ifndef SL_QUERIES_VISIBILITY_CLUSTER_LINKS_H
#define SL_QUERIES_VISIBILITY_CLUSTER_LINKS_H

#include "world/context.h"

#include <pthread.h>

/* Says that a mover belongs to a node. */
typedef struct sl_cluster_link {
    int32_t node;
    int32_t mover;          /* A slot. */
    int32_t previous, next; /* In the node's list. */
    int32_t next_of_mover;
} sl_cluster_link;

typedef struct sl_linked_mover {
    int32_t first_link;
    int32_t system;      /* While it is stale, this may be SL_AUTOMATIC. */
    int32_t stale_index; /* In the list of stale movers, or SL_NONE. */
} sl_linked_mover;

typedef struct sl_cluster_links {
    SL_SLOTS(sl_cluster_link) links;
    sl_hash_table first_by_node;
    SL_ARRAY(sl_linked_mover) movers; /* By slot. */
    SL_ARRAY(int32_t) stale;          /* Slots, in no order. */
    size_t turn;                      /* Gives different stale movers to different threads. */
    pthread_mutex_t lock;
} sl_cluster_links;

/* For a query, before it reads the state's links. False when memory ran out or the call was
 * stopped. The links made until then are kept. */
bool sl_link_movers(const sl_context *context);

/* Makes room for that many slots. False when memory ran out. */
bool sl_cluster_links_reserve(sl_state *state, size_t slot_count);

/* For an update that has changed the slot's mover. SL_AUTOMATIC leaves its system to its clusters.
 */
static inline void sl_cluster_links_mark_stale(sl_cluster_links *all, int32_t slot,
                                               int32_t system) {
    sl_linked_mover *mover = &all->movers.items[slot];
    mover->system = system;
    if (mover->stale_index == SL_NONE) {
        mover->stale_index = (int32_t)all->stale.count;
        all->stale.items[all->stale.count++] = slot;
    }
}

/* These two accept NULL. */
size_t sl_cluster_links_bytes(sl_cluster_links *all);
void sl_cluster_links_destroy(sl_cluster_links *all);

#endif
