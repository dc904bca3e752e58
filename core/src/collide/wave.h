/* Lines advance through the tree in a wave: all that are at a node take a step, then all that are
 * at a leaf, and then all choose their next box. No step branches on its result, so those of
 * different lines overlap in the processor. A line that ends gives its slot to the next. */
#ifndef SL_COLLIDE_WAVE_H
#define SL_COLLIDE_WAVE_H

#include "collide/ray_tests.h"

#include <sightline/queries.h>

enum {
    /* In place of a slot's next box. The root is no one's child. */
    FINISHED = 0,
    WAITING = INT32_MAX,
    QUEUE_LINES = 512,
};

typedef struct slot_list {
    uint32_t slots[SL_WAVE_LINES + WIDE_LANES];
    size_t count;
} slot_list;

typedef struct wave_state {
    uint32_t next[SL_WAVE_LINES];
    uint32_t tops[SL_WAVE_LINES]; /* Of each slot's traversal stack. An idle slot's is empty. */
    slot_list at_nodes, at_leaves, idle;
    size_t slot_count;
    uint32_t queue[QUEUE_LINES]; /* Lines to start, from `started` to `queued`. */
    size_t started, queued;
    size_t considered; /* How many lines have been queued or passed over. */
} wave_state;

WIDE_INLINE void wave_begin(wave_state *state, size_t line_count) {
    state->slot_count = line_count < SL_WAVE_LINES ? line_count : SL_WAVE_LINES;
    state->started = state->queued = state->considered = 0;
    memset(state->next, FINISHED, sizeof state->next);
}

/* Queues lines whose status is at most the given one. Returns false when none is left. */
WIDE_INLINE bool fill_queue(wave_state *restrict state, const uint8_t *statuses, size_t line_count,
                            uint8_t last_status) {
    size_t line = state->considered;
    size_t queued = 0;
    while (queued == 0 && line < line_count) {
        size_t end = line_count - line < QUEUE_LINES ? line_count : line + QUEUE_LINES;
        for (; line < end; line++) {
            state->queue[queued] = (uint32_t)line;
            queued += statuses[line] <= last_status;
        }
    }
    state->started = 0;
    state->queued = queued;
    state->considered = line;
    return queued > 0;
}

WIDE_INLINE void list_slots(slot_list *list, size_t first, uint32_t chosen) {
    list->count +=
        wide_keep(list->slots + list->count, wide_lane_numbers() + (int32_t)first, chosen);
}

/* Sorts the slots by what they do next, and starts lines in the idle ones, at the root. With
 * `fractions`, each line ends there; without, only lines that are clear so far are started. Returns
 * false when all are done, or the work is stopped. */
WIDE_INLINE bool wave_advance(wave_state *state, sl_wave *wave, const sl_tree_cast *cast,
                              uint8_t *statuses, const float *fractions) {
    state->at_nodes.count = state->at_leaves.count = state->idle.count = 0;
    for (size_t first = 0; first < state->slot_count; first += WIDE_LANES) {
        wide_int next = (wide_int)wide_load(state->next + first);
        uint32_t busy = wide_shares(&next, UINT32_MAX);
        uint32_t leaves = wide_shares(&next, SL_BVH_LEAF);
        next ^= WAITING;
        list_slots(&state->at_nodes, first, busy & ~leaves & wide_shares(&next, UINT32_MAX));
        list_slots(&state->at_leaves, first, leaves);
        list_slots(&state->idle, first, ~busy & wide_first_lanes(state->slot_count - first));
    }
    size_t idle = state->idle.count;
    size_t at_nodes = state->at_nodes.count;
    while (idle > 0 && (state->started < state->queued ||
                        fill_queue(state, statuses, cast->segments.count,
                                   fractions ? SL_SIGHT_BLOCKED : SL_SIGHT_CLEAR))) {
        size_t line = state->queue[state->started++];
        uint32_t slot = state->idle.slots[idle - 1];
        sl_ray *ray = &wave->rays[slot];
        float4 from = load_point(&cast->segments.origins[cast->segments.origin_step * line]);
        float4 to = load_point(&cast->segments.targets[3 * line]);
        int4 valid = (abs4(from) <= SL_MAX_COORDINATE) & (abs4(to) <= SL_MAX_COORDINATE);
        if (!(valid[0] & valid[1] & valid[2])) {
            statuses[line] = SL_SIGHT_INVALID;
        } else if (cast->tree->nodes) {
            ray_prepare(ray, from, to);
            ray->index = (uint32_t)line;
            ray->limit = fractions ? limit_after(fractions[line]) : 1;
            state->at_nodes.slots[at_nodes++] = slot;
            idle--;
        }
    }
    state->at_nodes.count = at_nodes;
    return sl_work_add(cast->work, at_nodes + state->at_leaves.count) && idle < state->slot_count;
}

WIDE_INLINE const sl_triangle_leaf *leaf_of(const wave_state *state, const sl_triangle_tree *tree,
                                            size_t slot) {
    return &tree->leaves[state->next[slot] & ~SL_BVH_LEAF];
}

/* Gives verdicts in the order of `at_leaves`. Entering the leaves is a pass of its own, which keeps
 * their test short enough for several to overlap. */
WIDE_INLINE void test_leaves(const wave_state *state, const sl_wave *wave, const sl_tree_cast *cast,
                             bool by_layer, bool limited, verdicts *restrict found) {
    size_t count = state->at_leaves.count;
    leaf_ray entered[SL_WAVE_LINES];
    for (size_t i = 0; i < count; i++) {
        size_t slot = state->at_leaves.slots[i];
        entered[i] = leaf_ray_of(leaf_of(state, cast->tree, slot), &wave->rays[slot]);
    }
    for (size_t i = 0; i < count; i++) {
        found[i] =
            leaf_crossed(&entered[i], limited ? entered[i].limit : 1, cast->layers, by_layer);
    }
}

#endif
