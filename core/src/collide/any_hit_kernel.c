/* Blocked or clear: a line ends at the first triangle that it is found to cross. */
#include "collide/wave.h"

static bool blocks_exactly(const sl_tree_cast *cast, const sl_triangle_leaf *leaf,
                           const sl_ray *ray, sl_verdicts found) {
    for (uint32_t possible = found.possible; possible != 0; possible &= possible - 1) {
        uint32_t triangle = leaf->triangles[__builtin_ctz(possible)];
        if (cast_accepts(cast, ray->index, triangle) &&
            ((found.certain & possible & -possible) ||
             !isnan(cross_exactly(cast, ray, triangle).fraction))) {
            return true;
        }
    }
    return false;
}

/* Each slot's stack takes every SL_WAVE_LINES-th frame, and each frame has a child left to try. */
typedef struct stacks {
    sl_wave_frame *tops[SL_WAVE_LINES];
} stacks;

/* The first child of the bottom frame ends the line. Its second keeps it on the stack. */
WIDE_INLINE void empty_stack(stacks *all, sl_wave *wave, size_t slot) {
    all->tops[slot] = &wave->frames[slot];
    wave->frames[slot].untried = 3;
}

/* Notes the children that each line at a node touches. */
WIDE_INLINE void step_nodes(const wave_state *restrict state, stacks *restrict all,
                            const sl_wave *wave, const sl_bvh_node *nodes, uint32_t layers,
                            bool by_layer) {
    for (size_t i = 0, count = state->at_nodes.count; i < count; i++) {
        size_t slot = state->at_nodes.slots[i];
        const sl_bvh_node *node = &nodes[state->next[slot]];
        uint32_t untried = 0;
        __builtin_prefetch(node->children);
        for (int lane = 0; lane < SL_BVH_WIDTH; lane += WIDE_LANES) {
            wide entry;
            uint32_t touched = boxes_touched(node, &wave->rays[slot], 1, lane, &entry);
            touched &= by_layer ? wide_shares(node->layers + lane, layers) : ~0U;
            untried |= touched << lane;
        }
        sl_wave_frame *top = all->tops[slot];
        top[SL_WAVE_LINES].children = node->children;
        top[SL_WAVE_LINES].untried = untried;
        all->tops[slot] = top + (size_t)(untried != 0) * SL_WAVE_LINES;
    }
}

WIDE_INLINE uint32_t take_child(sl_wave_frame **top) {
    sl_wave_frame *frame = *top;
    uint32_t untried = frame->untried;
    uint32_t rest = frame->untried = untried & (untried - 1);
    uint64_t is_spent = ((uint64_t)rest - 1) >> 32; /* A comparison would become a branch. */
    *top = frame - (is_spent & SL_WAVE_LINES);
    return frame->children[__builtin_ctz(untried)];
}

WIDE_INLINE void step_leaves(wave_state *restrict state, stacks *restrict all, const sl_wave *wave,
                             const sl_tree_cast *cast, uint8_t *restrict statuses, bool by_layer) {
    size_t count = state->at_leaves.count;
    sl_verdicts found[SL_WAVE_LINES];
    test_leaves(state, wave, cast, by_layer, false, found);
    uint32_t trusted = cast->accepts ? 0 : ~0U;
    for (size_t i = 0; i < count; i++) {
        size_t slot = state->at_leaves.slots[i];
        uint32_t index = wave->rays[slot].index;
        uint32_t blocked = (found[i].certain & trusted) != 0;
        if (__builtin_expect((found[i].possible & (blocked - 1)) != 0, 0)) {
            blocked =
                blocks_exactly(cast, leaf_of(state, cast->tree, slot), &wave->rays[slot], found[i]);
        }
        statuses[index] = (uint8_t)blocked;
        state->next[slot] = take_child(&all->tops[slot]) & (blocked - 1);
    }
}

WIDE_INLINE void run_waves(const sl_tree_cast *cast, sl_wave *wave, uint8_t *statuses,
                           bool by_layer) {
    static const uint32_t end_of_line = FINISHED;
    wave_state state;
    stacks all;
    wave_begin(&state, cast->segments.count);
    for (size_t slot = 0; slot < state.slot_count; slot++) {
        wave->frames[slot].children = &end_of_line;
    }
    while (wave_advance(&state, wave, cast, statuses, SL_SIGHT_CLEAR)) {
        for (size_t i = state.first_new; i < state.at_nodes.count; i++) {
            empty_stack(&all, wave, state.at_nodes.slots[i]);
        }
        prefetch_leaves(&state, cast->tree);
        step_nodes(&state, &all, wave, cast->tree->nodes, cast->layers, by_layer);
        step_leaves(&state, &all, wave, cast, statuses, by_layer);
        for (size_t i = 0, count = state.at_nodes.count; i < count; i++) {
            size_t slot = state.at_nodes.slots[i];
            state.next[slot] = take_child(&all.tops[slot]);
        }
    }
}

void WIDE_NAME(sl_any_hit)(const sl_tree_cast *cast, sl_wave *wave, uint8_t *statuses) {
    if (!wave_can_begin(cast, statuses)) {
        return;
    }
    if (cast->tree->layers & ~cast->layers) {
        run_waves(cast, wave, statuses, true);
    } else {
        run_waves(cast, wave, statuses, false);
    }
}
