#include "queries/visibility/cluster_links.h"

#include "queries/visibility/locate.h"

#include <stdlib.h>

enum {
    STEPS_TO_LINK = 8 /* Besides finding the clusters. */
};

/* A mover's links are in the reverse of the order in which they were given. */
static bool links_match(const sl_cluster_link *links, int32_t link, const int32_t *nodes,
                        size_t count) {
    for (; count > 0 && link != SL_NONE && links[link].node == nodes[count - 1]; count--) {
        link = links[link].next_of_mover;
    }
    return count == 0 && link == SL_NONE;
}

/* False, with nothing changed, when memory ran out. */
static bool relink(sl_cluster_links *all, int32_t slot, const int32_t *nodes, size_t count) {
    int32_t *first = &all->movers.items[slot].first_link;
    if (links_match(all->links.all.items, *first, nodes, count)) {
        return true;
    }
    if (!SL_SLOTS_RESERVE(all->links, count) ||
        !sl_hash_table_reserve(&all->first_by_node, count)) {
        return false;
    }
    sl_cluster_link *links = all->links.all.items;
    for (; *first != SL_NONE; *first = links[*first].next_of_mover) {
        sl_cluster_link link = links[*first];
        if (link.next != SL_NONE) {
            links[link.next].previous = link.previous;
        }
        if (link.previous != SL_NONE) {
            links[link.previous].next = link.next;
        } else {
            sl_hash_table_set(&all->first_by_node, (uint32_t)link.node, link.next);
        }
        SL_SLOTS_GIVE_BACK(all->links, *first);
    }
    for (size_t i = 0; i < count; i++) {
        int32_t index = SL_SLOTS_TAKE(all->links);
        int32_t next = sl_hash_table_get(&all->first_by_node, (uint32_t)nodes[i]);
        links[index] = (sl_cluster_link){nodes[i], slot, SL_NONE, next, *first};
        if (next != SL_NONE) {
            links[next].previous = index;
        }
        sl_hash_table_set(&all->first_by_node, (uint32_t)nodes[i], index);
        *first = index;
    }
    return true;
}

/* One mover on its way to being linked. */
typedef struct link_job {
    int32_t slot;
    int32_t system;
    const int32_t *nodes;
    size_t node_count;
    int32_t unclustered; /* Where `nodes` points for a mover that is in no cluster. */
} link_job;

/* False if no mover is stale. The mover stays so, since this thread may never finish the job. */
static bool take_job(sl_cluster_links *all, link_job *job) {
    pthread_mutex_lock(&all->lock);
    bool any = all->stale.count > 0;
    if (any) {
        all->turn = all->turn > 0 && all->turn <= all->stale.count ? all->turn : all->stale.count;
        int32_t slot = all->stale.items[--all->turn];
        *job = (link_job){slot, .system = all->movers.items[slot].system};
    }
    pthread_mutex_unlock(&all->lock);
    return any;
}

static bool find_nodes(const sl_context *context, link_job *job) {
    const sl_mover *mover = sl_state_mover(context->state, job->slot);
    if (!mover->present) {
        return true;
    }
    const sl_sparse_set *nodes = sl_locate_box(context, &mover->placed.bounds, &job->system);
    if (!nodes) {
        return false;
    }
    if (!(mover->placed.flags & (SL_OBJECT_HIDDEN | SL_OBJECT_UNCLUSTERED))) {
        job->nodes = nodes->members.items;
        job->node_count = nodes->members.count;
    } else if (!(mover->placed.flags & SL_OBJECT_HIDDEN)) {
        job->unclustered = (int32_t)sl_unclustered_node(&context->world->graph);
        job->nodes = &job->unclustered;
        job->node_count = 1;
    }
    return true;
}

/* Stores the result, unless another thread has. False when memory ran out. */
static bool finish_job(sl_cluster_links *all, const link_job *job) {
    pthread_mutex_lock(&all->lock);
    sl_linked_mover *mover = &all->movers.items[job->slot];
    bool stale = mover->stale_index != SL_NONE;
    bool linked = !stale || relink(all, job->slot, job->nodes, job->node_count);
    if (stale && linked) {
        int32_t last = all->stale.items[--all->stale.count];
        all->stale.items[mover->stale_index] = last;
        all->movers.items[last].stale_index = mover->stale_index;
        mover->stale_index = SL_NONE;
        mover->system = job->system;
    }
    pthread_mutex_unlock(&all->lock);
    return linked;
}

bool sl_link_movers(const sl_context *context) {
    sl_cluster_links *all = context->state->cluster_links;
    for (link_job job; all && take_job(all, &job);) {
        if (!sl_work_add(&context->scratch->work, STEPS_TO_LINK) || !find_nodes(context, &job) ||
            !finish_job(all, &job)) {
            return false;
        }
    }
    return true;
}

bool sl_cluster_links_reserve(sl_state *state, size_t slot_count) {
    if (!state->cluster_links) {
        state->cluster_links = calloc(1, sizeof *state->cluster_links);
        if (!state->cluster_links) {
            return false;
        }
        pthread_mutex_init(&state->cluster_links->lock, NULL);
    }
    sl_cluster_links *all = state->cluster_links;
    if (!SL_RESERVE(all->movers, slot_count) || !SL_RESERVE(all->stale, slot_count)) {
        return false;
    }
    while (all->movers.count < slot_count) {
        all->movers.items[all->movers.count++] = (sl_linked_mover){SL_NONE, SL_OUTDOORS, SL_NONE};
    }
    return true;
}

size_t sl_cluster_links_bytes(sl_cluster_links *all) {
    if (!all) {
        return 0;
    }
    pthread_mutex_lock(&all->lock);
    size_t bytes = sizeof *all + SL_SLOTS_BYTES(all->links) +
                   sl_hash_table_bytes(&all->first_by_node) + SL_ARRAY_BYTES(all->movers) +
                   SL_ARRAY_BYTES(all->stale);
    pthread_mutex_unlock(&all->lock);
    return bytes;
}

void sl_cluster_links_destroy(sl_cluster_links *all) {
    if (all) {
        SL_SLOTS_FREE(all->links);
        free(all->first_by_node.entries);
        free(all->movers.items);
        free(all->stale.items);
        pthread_mutex_destroy(&all->lock);
        free(all);
    }
}
