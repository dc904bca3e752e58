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
    uint32_t tops[SL_WAVE_LINES]; /* Of each slot's stack of boxes, for the nearest hit. */
    slot_list at_nodes, at_leaves, idle;
    size_t first_new; /* In `at_nodes`, of the lines that have just started. */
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
        for (; line + WIDE_LANES <= end; line += WIDE_LANES) {
            uint32_t chosen = wide_at_most(wide_load_signed_bytes((const int8_t *)statuses + line),
                                           wide_splat(last_status));
            queued += wide_keep(state->queue + queued, wide_lane_numbers() + (int32_t)line, chosen);
        }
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

/* Starts a line in each slot, at the root. An invalid line is moved to where there is nothing. */
WIDE_INLINE void start_lines(sl_wave *wave, const sl_segments *segments, const uint32_t *lines,
                             const uint32_t *slots, size_t count, uint8_t *statuses) {
    const sl_segments given = *segments;
    for (size_t first = 0; first < count; first += WIDE_GROUPS) {
        sl_ray *rays[WIDE_GROUPS];
        uint32_t taken[WIDE_GROUPS];
        float4 ends[2][WIDE_GROUPS];
#pragma GCC unroll 4
        for (size_t i = 0; i < WIDE_GROUPS; i++) {
            size_t place = first + i < count ? first + i : first;
            size_t line = taken[i] = lines[place];
            rays[i] = &wave->rays[slots[place]];
            size_t later = line + SL_WAVE_LINES < given.count ? line + SL_WAVE_LINES : line;
            __builtin_prefetch(&given.origins[given.origin_step * later]);
            __builtin_prefetch(&given.targets[3 * later]);
            ends[0][i] = load_point(&given.origins[given.origin_step * line]);
            ends[1][i] = load_point(&given.targets[3 * line]);
        }
        wide origin = wide_join(ends[0]);
        wide target = wide_join(ends[1]);
        wide most = wide_splat(SL_MAX_COORDINATE);
        uint32_t valid =
            wide_at_most(wide_abs(origin), most) & wide_at_most(wide_abs(target), most);
        if (__builtin_expect(valid != WIDE_ALL, 0)) {
#pragma GCC unroll 4
            for (int i = 0; i < WIDE_GROUPS; i++) {
                if ((valid >> 4 * i & 15) != 15) {
                    statuses[taken[i]] = SL_SIGHT_INVALID;
                    ends[0][i] = ends[1][i] = (float4){0x1p32F, 0x1p32F, 0x1p32F};
                }
            }
            origin = wide_join(ends[0]);
            target = wide_join(ends[1]);
        }
        rays_prepare(rays, WIDE_GROUPS, origin, target);
#pragma GCC unroll 4
        for (size_t i = 0; i < WIDE_GROUPS; i++) {
            rays[i]->index = taken[i];
        }
    }
}

/* Sorts the slots by what they do next, and starts lines in the idle ones. Only lines whose status
 * is at most the given one are started. Returns false when all are done, or the work is stopped. */
WIDE_INLINE bool wave_advance(wave_state *state, sl_wave *wave, const sl_tree_cast *cast,
                              uint8_t *statuses, uint8_t last_status) {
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
    state->first_new = state->at_nodes.count;
    while (idle > 0 && (state->started < state->queued ||
                        fill_queue(state, statuses, cast->segments.count, last_status))) {
        size_t left = state->queued - state->started;
        size_t count = idle < left ? idle : left;
        idle -= count;
        start_lines(wave, &cast->segments, state->queue + state->started, state->idle.slots + idle,
                    count, statuses);
        for (size_t i = 0; i < count; i += WIDE_LANES) {
            memcpy(state->at_nodes.slots + state->at_nodes.count + i, state->idle.slots + idle + i,
                   sizeof(wide));
        }
        state->at_nodes.count += count;
        state->started += count;
    }
    return sl_work_add(cast->work, state->at_nodes.count + state->at_leaves.count) &&
           idle < state->slot_count;
}

/* An empty tree has no root, but its lines must still be checked. */
WIDE_INLINE bool wave_can_begin(const sl_tree_cast *cast, uint8_t *statuses) {
    const sl_segments *segments = &cast->segments;
    for (size_t i = 0; !cast->tree->nodes && i < segments->count; i++) {
        if (!sl_point_is_valid(&segments->origins[segments->origin_step * i]) ||
            !sl_point_is_valid(&segments->targets[3 * i])) {
            statuses[i] = SL_SIGHT_INVALID;
        }
    }
    return cast->tree->nodes;
}

WIDE_INLINE const sl_triangle_leaf *leaf_of(const wave_state *state, const sl_triangle_tree *tree,
                                            size_t slot) {
    return &tree->leaves[state->next[slot] & ~SL_BVH_LEAF];
}

/* A large tree's leaves are seldom in the cache. Call this before a step of nodes, which hides the
 * wait. */
WIDE_INLINE void prefetch_leaves(const wave_state *state, const sl_triangle_tree *tree) {
    for (size_t i = 0; !tree->planes && i < state->at_leaves.count; i++) {
        const char *leaf = (const char *)leaf_of(state, tree, state->at_leaves.slots[i]);
        for (size_t at = 0; at < sizeof(sl_triangle_leaf); at += ROW_BYTES) {
            __builtin_prefetch(leaf + at);
        }
    }
}

/* Gives verdicts in the order of `at_leaves`. */
WIDE_INLINE void test_leaves(const wave_state *state, const sl_wave *wave, const sl_tree_cast *cast,
                             bool by_layer, bool for_hits, sl_verdicts *restrict found) {
    size_t count = state->at_leaves.count;
    const sl_triangle_tree *tree = cast->tree;
    if (!tree->planes) {
        sl_leaf_visit visits[SL_WAVE_LINES];
        for (size_t i = 0; i < count; i++) {
            size_t slot = state->at_leaves.slots[i];
            visits[i] = (sl_leaf_visit){&wave->rays[slot], leaf_of(state, tree, slot)};
        }
        WIDE_NAME(sl_cross_corners)(tree->triangles, visits, count, cast->layers, found);
        return;
    }

    for (size_t i = 0; i < count; i++) {
        size_t slot = state->at_leaves.slots[i];
        size_t leaf = state->next[slot] & ~SL_BVH_LEAF;
        leaf_ray entered = leaf_ray_of(&tree->planes[leaf], &wave->rays[slot]);
        if (for_hits) {
            __builtin_prefetch(tree->leaves[leaf].triangles);
        }
        found[i] = planes_crossed(&entered, for_hits ? entered.limit : 1);
        if (by_layer) {
            found[i] =
                on_layers(found[i], leaf_of(state, tree, state->at_leaves.slots[i]), cast->layers);
        }
    }
}

#endif
