/* Blocked or clear: a line ends at the first triangle that it is found to cross. */
#include "collide/wave.h"

static bool blocks_exactly(const sl_tree_cast *cast, const sl_triangle_leaf *leaf,
                           const sl_ray *ray, verdicts found) {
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

/* Notes the children that each line at a node touches. */
WIDE_INLINE void step_nodes(wave_state *restrict state, sl_wave *restrict wave,
                            const sl_bvh_node *nodes, uint32_t layers, bool by_layer) {
    for (size_t i = 0, count = state->at_nodes.count; i < count; i++) {
        size_t slot = state->at_nodes.slots[i];
        const sl_bvh_node *node = &nodes[state->next[slot]];
        uint32_t depth = state->tops[slot];
        uint32_t untried = 0;
        __builtin_prefetch(node->children);
        for (int lane = 0; lane < SL_BVH_WIDTH; lane += WIDE_LANES) {
            wide entry;
            uint32_t touched = boxes_touched(node, &wave->rays[slot], 1, lane, &entry);
            touched &= by_layer ? wide_shares(node->layers + lane, layers) : ~0U;
            untried |= touched << lane;
        }
        wave->frames[depth + 1][slot] = (sl_bvh_frame){state->next[slot], untried};
        state->tops[slot] = depth + (untried != 0);
    }
}

WIDE_INLINE void step_leaves(wave_state *restrict state, const sl_wave *wave,
                             const sl_tree_cast *cast, uint8_t *restrict statuses, bool by_layer) {
    size_t count = state->at_leaves.count;
    verdicts found[SL_WAVE_LINES];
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
        state->tops[slot] &= blocked - 1;
    }
}

WIDE_INLINE void take_first_children(wave_state *restrict state, sl_wave *wave,
                                     const sl_bvh_node *nodes) {
    for (size_t slot = 0; slot < state->slot_count; slot++) {
        uint32_t depth = state->tops[slot];
        sl_bvh_frame *frame = &wave->frames[depth][slot];
        uint32_t untried = frame->untried;
        uint32_t child =
            nodes[frame->node].children[__builtin_ctz(untried | 1U << (SL_BVH_WIDTH - 1))];
        uint32_t busy = -(uint32_t)(depth != 0);
        frame->untried = untried & (untried - 1);
        state->next[slot] = child & busy;
        state->tops[slot] = (depth - (frame->untried == 0)) & busy;
    }
}

WIDE_INLINE void run_waves(const sl_tree_cast *cast, sl_wave *wave, uint8_t *statuses,
                           bool by_layer) {
    wave_state state;
    wave_begin(&state, cast->segments.count);
    for (size_t slot = 0; slot < state.slot_count; slot++) {
        /* At the bottom of each stack is a frame with nothing to try. */
        state.tops[slot] = 0;
        wave->frames[0][slot] = (sl_bvh_frame){0, 0};
    }
    while (wave_advance(&state, wave, cast, statuses, NULL)) {
        step_nodes(&state, wave, cast->tree->nodes, cast->layers, by_layer);
        step_leaves(&state, wave, cast, statuses, by_layer);
        take_first_children(&state, wave, cast->tree->nodes);
    }
}

void WIDE_NAME(sl_any_hit)(const sl_tree_cast *cast, sl_wave *wave, uint8_t *statuses) {
    if (cast->tree->layers & ~cast->layers) {
        run_waves(cast, wave, statuses, true);
    } else {
        run_waves(cast, wave, statuses, false);
    }
}
