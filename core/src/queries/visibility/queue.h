/* The nodes that have views to pass on, front to back. For the walk's kernel. */
#ifndef SL_QUERIES_VISIBILITY_QUEUE_H
#define SL_QUERIES_VISIBILITY_QUEUE_H

#include "queries/visibility/traversal.h"

/* Of the two sides of a division, exactly one lies behind the other. */
static inline uint32_t clusters_before(const sl_traversal *walk, uint32_t step_index) {
    const sl_order_step *step = &walk->world->graph.order_steps[step_index];
    double distance = sl_plane_distance(step->plane, walk->lens->eye);
    return step->others & -(uint32_t)((distance > 0) | ((distance == 0) & (step_index & 1)));
}

/* How many clusters come before this one; no two have the same. Outdoors goes last. Each side on
 * the way up remembers its own, so that neighbours have little way to go. */
static inline uint32_t rank_of(sl_traversal *walk, uint32_t node) {
    const sl_graph *graph = &walk->world->graph;
    if (node == graph->outdoors) {
        return node;
    }
    sl_known_rank *known = walk->known_ranks.items;
    uint32_t rank = 0;
    uint32_t index = graph->order_leaves[node];
    uint32_t below[SL_REMEMBERED_SIDES];
    uint32_t sides[SL_REMEMBERED_SIDES];
    size_t count = 0;
    for (; known[index].walk != walk->number; index = graph->order_steps[index].above) {
        sides[count % SL_REMEMBERED_SIDES] = index;
        below[count++ % SL_REMEMBERED_SIDES] = rank;
        rank += clusters_before(walk, index);
    }
    rank += known[index].rank;
    for (size_t i = 0; i < count && i < SL_REMEMBERED_SIDES; i++) {
        known[sides[i]] = (sl_known_rank){walk->number, rank - below[i]};
    }
    return rank;
}

/* The queue has a bit for each rank, and above those a bit for each word that is not 0. */
static inline void enqueue(sl_traversal *walk, uint32_t node) {
    uint32_t rank = rank_of(walk, node);
    walk->nodes_by_rank.items[rank] = node;
    walk->queued.items[rank / 64] |= (uint64_t)1 << rank % 64;
    walk->queued_words[rank / 4096] |= (uint64_t)1 << rank / 64 % 64;
    walk->queued_count++;
}

static inline uint32_t dequeue(sl_traversal *walk) {
    size_t top = 0;
    while (walk->queued_words[top] == 0) {
        top++;
    }
    size_t word = 64 * top + (size_t)__builtin_ctzll(walk->queued_words[top]);
    uint64_t bits = walk->queued.items[word];
    walk->queued.items[word] = bits & (bits - 1);
    walk->queued_words[top] ^= (uint64_t)((bits & (bits - 1)) == 0) << word % 64;
    walk->queued_count--;
    return walk->nodes_by_rank.items[64 * word + (size_t)__builtin_ctzll(bits)];
}

#endif
