/* Lines advance through the tree in a wave: all that are at a node take a step, then all that are
 * at a leaf, and then all choose their next box. No step branches on its result, so those of
 * different lines overlap in the processor. A line that ends gives its slot to the next. */
#ifndef SL_WAVE_H
#define SL_WAVE_H

#include "sight/filters.h"

#include <sightline/queries.h>

enum {
    /* In place of a slot's next box. The root is no one's child. */
    FINISHED = 0,
    RESTING = INT32_MAX,
};

typedef struct slot_list {
    uint32_t slots[SL_WAVE_LINES + WIDE_LANES];
    size_t count;
} slot_list;

typedef struct wave_state {
    uint32_t next[SL_WAVE_LINES];
    uint32_t depths[SL_WAVE_LINES]; /* Of each stack's top. At 0 is a fork with nothing to try. */
    slot_list at_nodes, at_leaves, idle;
    size_t slot_count;
    size_t started;
} wave_state;

WIDE_INLINE void wave_begin(wave_state *state, sl_wave *wave, size_t line_count) {
    state->slot_count = line_count < SL_WAVE_LINES ? line_count : SL_WAVE_LINES;
    state->started = 0;
    memset(state->next, FINISHED, sizeof state->next);
    for (size_t slot = 0; slot < state->slot_count; slot++) {
        state->depths[slot] = 0;
        wave->forks[0][slot] = (sl_fork){0, 0};
    }
}

WIDE_INLINE void list_slots(slot_list *list, size_t first, uint32_t chosen) {
    list->count +=
        wide_keep(list->slots + list->count, wide_lane_numbers() + (int32_t)first, chosen);
}

/* Sorts the slots by what they do next, and starts lines in the idle ones, at the root. With
 * `fractions`, each line ends there; without, only lines that are clear so far are started. Returns
 * false when all are done. */
WIDE_INLINE bool wave_advance(wave_state *state, sl_wave *wave, const sl_tree *tree,
                              const sl_lines *lines, uint8_t *statuses, const float *fractions) {
    state->at_nodes.count = state->at_leaves.count = state->idle.count = 0;
    for (size_t first = 0; first < state->slot_count; first += WIDE_LANES) {
        wide_int next = (wide_int)wide_load(state->next + first);
        uint32_t busy = wide_shares(&next, UINT32_MAX);
        uint32_t leaves = wide_shares(&next, SL_TREE_LEAF);
        next ^= RESTING;
        list_slots(&state->at_nodes, first, busy & ~leaves & wide_shares(&next, UINT32_MAX));
        list_slots(&state->at_leaves, first, leaves);
        list_slots(&state->idle, first, ~busy & wide_first_lanes(state->slot_count - first));
    }
    size_t idle = state->idle.count;
    size_t at_nodes = state->at_nodes.count;
    size_t line = state->started;
    for (; idle > 0 && line < lines->count; line++) {
        uint32_t slot = state->idle.slots[idle - 1];
        sl_ray *ray = &wave->rays[slot];
        if (!fractions && statuses[line] != SL_SIGHT_CLEAR) {
            continue;
        }
        if (!ray_prepare(ray, &lines->origins[lines->origin_step * line],
                         &lines->targets[3 * line])) {
            statuses[line] = SL_SIGHT_INVALID;
        } else if (tree->nodes) {
            ray->index = (uint32_t)line;
            ray->limit = fractions ? limit_after(fractions[line]) : 1;
            state->depths[slot] = 0;
            state->at_nodes.slots[at_nodes++] = slot;
            idle--;
        }
    }
    state->started = line;
    state->at_nodes.count = at_nodes;
    wave->steps += at_nodes + state->at_leaves.count;
    return idle < state->slot_count;
}

/* Notes the children that each line at a node touches. */
WIDE_INLINE void step_nodes(wave_state *restrict state, sl_wave *restrict wave,
                            const sl_tree_node *nodes, uint32_t layers, bool by_layer,
                            bool for_hits) {
    for (size_t i = 0, count = state->at_nodes.count; i < count; i++) {
        size_t slot = state->at_nodes.slots[i];
        const sl_tree_node *node = &nodes[state->next[slot]];
        const sl_ray *ray = &wave->rays[slot];
        uint32_t depth = state->depths[slot];
        uint32_t untried = 0;
        __builtin_prefetch(node->children);
        for (int lane = 0; lane < SL_TREE_WIDTH; lane += WIDE_LANES) {
            wide entry;
            uint32_t touched = boxes_touched(node, ray, for_hits ? ray->limit : 1, lane, &entry);
            touched &= by_layer ? wide_shares(node->layers + lane, layers) : ~0U;
            untried |= touched << lane;
            if (for_hits) {
                wide_store(wave->entries[depth + 1][slot] + lane, entry);
            }
        }
        wave->forks[depth + 1][slot] = (sl_fork){state->next[slot], untried};
        state->depths[slot] = depth + (untried != 0);
    }
}

WIDE_INLINE const sl_tree_leaf *leaf_of(const wave_state *state, const sl_tree *tree, size_t slot) {
    return &tree->leaves[state->next[slot] & ~SL_TREE_LEAF];
}

/* In a pass of its own, which keeps the leaves' test short enough for several to overlap. */
WIDE_INLINE void enter_leaves(const wave_state *state, const sl_wave *wave, const sl_tree *tree,
                              leaf_ray *restrict entered) {
    for (size_t i = 0; i < state->at_leaves.count; i++) {
        size_t slot = state->at_leaves.slots[i];
        entered[i] = leaf_ray_of(leaf_of(state, tree, slot), &wave->rays[slot]);
    }
}

#endif
