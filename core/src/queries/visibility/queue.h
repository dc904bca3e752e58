/* The queue of nodes that have views to pass on, front to back, for the traversal's kernel. */
#ifndef SL_QUERIES_VISIBILITY_QUEUE_H
#define SL_QUERIES_VISIBILITY_QUEUE_H

#include "queries/visibility/traversal.h"

enum {
    MAX_CACHED_PER_CALL = 32
};

/* The number of clusters in the BSP node's sibling if that is nearer the eye, or else 0. With the
 * eye on the plane, the parity of the index breaks the tie. */
static inline uint32_t clusters_before(const sl_traversal *traversal, uint32_t index) {
    const sl_bsp_node *node = &traversal->world->graph.bsp_nodes[index];
    double distance = sl_plane_distance(node->plane, traversal->projection.eye);
    return node->sibling_clusters & -(uint32_t)((distance > 0) | ((distance == 0) & (index & 1)));
}

/* The node's place in front-to-back order, where the outdoors is last. The ranks of its ancestors
 * in the BSP tree are cached, so that a nearby cluster climbs only a few levels. */
static inline uint32_t rank_of(sl_traversal *traversal, uint32_t node) {
    const sl_graph *graph = &traversal->world->graph;
    if (node == graph->outdoors) {
        return node;
    }
    sl_cached_rank *cache = traversal->cached_ranks.items;
    uint32_t rank = 0;
    uint32_t index = graph->bsp_leaves[node];
    uint32_t below[MAX_CACHED_PER_CALL];
    uint32_t path[MAX_CACHED_PER_CALL];
    size_t count = 0;
    for (; cache[index].generation != traversal->generation;
         index = graph->bsp_nodes[index].parent) {
        path[count % MAX_CACHED_PER_CALL] = index;
        below[count++ % MAX_CACHED_PER_CALL] = rank;
        rank += clusters_before(traversal, index);
    }
    rank += cache[index].rank;
    for (size_t i = 0; i < count && i < MAX_CACHED_PER_CALL; i++) {
        cache[path[i]] = (sl_cached_rank){traversal->generation, rank - below[i]};
    }
    assert(rank < graph->outdoors);
    return rank;
}

/* The queue has a bit for each rank, and above those a bit for each word that is not 0. */
static inline void enqueue(sl_traversal *traversal, uint32_t node) {
    uint32_t rank = rank_of(traversal, node);
    traversal->nodes_by_rank.items[rank] = node;
    traversal->queued.items[rank / 64] |= (uint64_t)1 << rank % 64;
    traversal->queued_words[rank / 4096] |= (uint64_t)1 << rank / 64 % 64;
    traversal->queued_count++;
}

static inline uint32_t dequeue(sl_traversal *traversal) {
    size_t top = 0;
    while (traversal->queued_words[top] == 0) {
        top++;
    }
    size_t word = 64 * top + (size_t)__builtin_ctzll(traversal->queued_words[top]);
    uint64_t bits = traversal->queued.items[word];
    traversal->queued.items[word] = bits & (bits - 1);
    traversal->queued_words[top] ^= (uint64_t)((bits & (bits - 1)) == 0) << word % 64;
    traversal->queued_count--;
    return traversal->nodes_by_rank.items[64 * word + (size_t)__builtin_ctzll(bits)];
}

#endif
