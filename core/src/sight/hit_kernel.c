/* The nearest hit: each line opens its nearest box next, and drops those behind its best hit. */
#include "sight/crossing.h"
#include "sight/wave.h"

/* An entry that is past any limit. */
static const float nowhere = 4;

typedef struct hit_columns {
    uint8_t *statuses;
    float *fractions;
    int32_t *triangles;
} hit_columns;

/* Leaves out the triangles that lie behind a sure hit, unless a sure hit may not count. */
WIDE_INLINE verdicts nearest_crossed(const leaf_ray *ray, const sl_lines *lines, bool by_layer) {
    verdicts all = {0, 0};
    wide lows[SL_TREE_WIDTH / WIDE_LANES];
    wide limits = wide_splat(INFINITY);
    uint32_t trusted = lines->counts ? 0 : ~0U;
    for (int lane = 0; lane < SL_TREE_WIDTH; lane += WIDE_LANES) {
        fraction_bounds bounds;
        verdicts some = triangles_crossed(ray, ray->limit, lane, &bounds);
        uint32_t wanted = by_layer ? wide_shares(ray->leaf->layers + lane, lines->layers) : ~0U;
        all.possible |= (some.possible & wanted) << lane;
        all.certain |= (some.certain & wanted) << lane;
        lows[lane / WIDE_LANES] = bounds.low;
        limits =
            wide_min(limits, wide_choose(some.certain & wanted & trusted, bounds.high, limits));
    }
    wide limit = wide_splat(wide_least(limits));
    uint32_t behind = 0;
    for (int lane = 0; lane < SL_TREE_WIDTH; lane += WIDE_LANES) {
        behind |= wide_at_most(limit, lows[lane / WIDE_LANES]) << lane;
    }
    return (verdicts){all.possible & ~behind, all.certain};
}

WIDE_INLINE void take_hit(const sl_tree *tree, const sl_lines *lines, sl_ray *ray, uint32_t index,
                          bool certain, const hit_columns *best) {
    size_t line = ray->index;
    if (!triangle_counts(lines, line, index)) {
        return;
    }
    const float *from = &lines->origins[lines->origin_step * line];
    const float *to = &lines->targets[3 * line];
    float fraction = certain ? sl_crossing_fraction(&tree->triangles[index], from, to)
                             : sl_crossing(&tree->triangles[index], from, to);
    if (fraction < best->fractions[line] ||
        (fraction == best->fractions[line] && (int32_t)index < best->triangles[line])) {
        best->statuses[line] = SL_SIGHT_BLOCKED;
        best->fractions[line] = fraction;
        best->triangles[line] = (int32_t)index;
        ray->limit = limit_after(fraction);
    }
}

WIDE_INLINE void step_leaves(const wave_state *state, sl_wave *wave, const sl_tree *tree,
                             const sl_lines *lines, const hit_columns *best, bool by_layer) {
    leaf_ray entered[SL_WAVE_LINES];
    enter_leaves(state, wave, tree, entered);
    verdicts found[SL_WAVE_LINES];
    for (size_t i = 0; i < state->at_leaves.count; i++) {
        size_t slot = state->at_leaves.slots[i];
        found[slot] = nearest_crossed(&entered[i], lines, by_layer);
    }
    slot_list untried = state->at_leaves;
    while (untried.count > 0) {
        size_t count = 0;
        for (size_t i = 0; i < untried.count; i++) {
            uint32_t slot = untried.slots[i];
            untried.slots[count] = slot;
            count += found[slot].possible != 0;
        }
        untried.count = count;
        for (size_t i = 0; i < count; i++) {
            size_t slot = untried.slots[i];
            int lane = __builtin_ctz(found[slot].possible);
            found[slot].possible &= found[slot].possible - 1;
            take_hit(tree, lines, &wave->rays[slot], leaf_of(state, tree, slot)->triangles[lane],
                     found[slot].certain >> lane & 1, best);
        }
    }
}

/* Floats that are not negative have the order of their bits. */
WIDE_INLINE uint32_t bits_of(float value) {
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

/* Takes the nearest child of the last fork. A line rests if it finds none within its limit. */
WIDE_INLINE void take_nearest_child(wave_state *restrict state, sl_wave *wave,
                                    const sl_tree_node *nodes, size_t slot) {
    uint32_t depth = state->depths[slot];
    sl_fork *fork = &wave->forks[depth][slot];
    wide limit = wide_splat(wave->rays[slot].limit);
    uint32_t untried = 0;
    /* Each entry carries its place in its last bits. */
    wide keys = wide_splat(nowhere);
    for (int lane = 0; lane < SL_TREE_WIDTH; lane += WIDE_LANES) {
        wide entries = wide_load(wave->entries[depth][slot] + lane);
        untried |= wide_at_most(entries, limit) << lane;
        wide placed = (wide)(((wide_int)entries & -SL_TREE_WIDTH) | (wide_lane_numbers() + lane));
        keys = wide_min(keys, wide_choose(fork->untried >> lane, placed, wide_splat(nowhere)));
    }
    uint32_t place = bits_of(wide_least(keys)) % SL_TREE_WIDTH;
    untried &= fork->untried;
    uint32_t taken = -(uint32_t)(untried != 0);
    uint32_t busy = -(uint32_t)(depth != 0);
    uint32_t more = -(uint32_t)(depth > 1);
    fork->untried = untried & ~(1U << place);
    state->next[slot] = (nodes[fork->node].children[place] & taken) | (RESTING & more & ~taken);
    state->depths[slot] = (depth - (fork->untried == 0)) & busy;
}

WIDE_INLINE void run_waves(const sl_tree *tree, const sl_lines *lines, sl_wave *wave,
                           const hit_columns *best, bool by_layer) {
    wave_state state;
    wave_begin(&state, wave, lines->count);
    while (wave_advance(&state, wave, tree, lines, best->statuses, best->fractions)) {
        step_nodes(&state, wave, tree->nodes, lines->layers, by_layer, true);
        step_leaves(&state, wave, tree, lines, best, by_layer);
        for (size_t slot = 0; slot < state.slot_count; slot++) {
            take_nearest_child(&state, wave, tree->nodes, slot);
        }
    }
}

void WIDE_NAME(sl_hit)(const sl_tree *tree, const sl_lines *lines, sl_wave *wave, uint8_t *statuses,
                       float *fractions, int32_t *triangles) {
    const hit_columns best = {statuses, fractions, triangles};
    if (tree->layers & ~lines->layers) {
        run_waves(tree, lines, wave, &best, true);
    } else {
        run_waves(tree, lines, wave, &best, false);
    }
}
