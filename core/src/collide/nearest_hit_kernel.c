/* The nearest hit: each line opens its nearest box next, and drops those behind its best hit. */
#include "collide/wave.h"
#include "collide/wide_hits.h"
#include "math/wide_short.h"

/* Under each slot's stack lies a window of ranks that are past any limit, so that reading a whole
 * window is always safe. */
WIDE_INLINE uint32_t bottom_of(size_t slot) {
    return (uint32_t)slot * SL_STACK_SIZE + SL_STACK_WINDOW;
}

/* Keeps the order of fractions up to 1, in 5 bits of exponent and 11 of mantissa. */
WIDE_INLINE wide_int ranks_of(wide fractions) {
    return (wide_int)wide_max(fractions, wide_splat(0x1p-31F)) >> 12 & UINT16_MAX;
}

WIDE_INLINE void set_limit(sl_wave *wave, sl_ray *ray, float fraction) {
    wave->limits[ray - wave->rays] = ray->limit = limit_after(fraction);
}

/* Pushes the children that each of those lines at a node touches. */
WIDE_INLINE void step_nodes(wave_state *restrict state, sl_wave *restrict wave,
                            const sl_tree_cast *cast, bool by_layer, size_t first, size_t end) {
    const sl_bvh_node *nodes = cast->tree->nodes;
    uint32_t layers = cast->layers;
    for (size_t i = first; i < end; i++) {
        size_t slot = state->at_nodes.slots[i];
        const sl_bvh_node *node = &nodes[state->next[slot]];
        const sl_ray *ray = &wave->rays[slot];
        size_t top = state->tops[slot];
        for (int lane = 0; lane < SL_BVH_WIDTH; lane += WIDE_LANES) {
            wide entry;
            uint32_t touched = boxes_touched(node, ray, ray->limit, lane, &entry);
            touched &= by_layer ? wide_shares(node->layers + lane, layers) : ~0U;
            wide_keep_shorts(&wave->ranks[top], ranks_of(entry), touched);
            top +=
                wide_keep(&wave->boxes[top], (wide_int)wide_load(node->children + lane), touched);
        }
        state->tops[slot] = (uint32_t)top;
    }
}

typedef struct crossing {
    sl_ray *ray;
    uint32_t triangle;
    bool certain;
} crossing;

typedef struct crossing_list {
    crossing items[SL_WAVE_LINES * SL_BVH_WIDTH + WIDE_LANES];
    size_t count;
} crossing_list;

/* One from each leaf in turn, since most have one or none. */
WIDE_INLINE void list_crossings(crossing_list *restrict list, const wave_state *state,
                                sl_wave *wave, const sl_tree_cast *cast,
                                sl_verdicts *restrict found) {
    uint32_t untried[SL_WAVE_LINES];
    size_t count = 0;
    for (uint32_t i = 0; i < state->at_leaves.count; i++) {
        untried[count] = i;
        count += found[i].possible != 0;
    }
    size_t listed = 0;
    while (count > 0) {
        size_t left = 0;
        for (size_t j = 0; j < count; j++) {
            uint32_t i = untried[j];
            size_t slot = state->at_leaves.slots[i];
            int lane = __builtin_ctz(found[i].possible);
            uint32_t triangle = leaf_of(state, cast->tree, slot)->triangles[lane];
            __builtin_prefetch(cast->placed->mesh->triangles[triangle].vertices[0]);
            __builtin_prefetch(&cast->placed->mesh->triangles[triangle].vertices[2][2]);
            list->items[listed++] =
                (crossing){&wave->rays[slot], triangle, found[i].certain >> lane & 1};
            found[i].possible &= found[i].possible - 1;
            untried[left] = i;
            left += found[i].possible != 0;
        }
        count = left;
    }
    list->count = listed;
}

static void measure_exactly(wide_hits *hits, size_t lane, const sl_tree_cast *cast, crossing met) {
    const sl_triangle *triangle = &cast->placed->mesh->triangles[met.triangle];
    sl_crossing exact = cross_exactly(cast, met.ray, met.triangle);
    hits->fractions[lane] = exact.fraction;
    if (!isnan(hits->fractions[lane])) {
        sl_vec3 normal = sl_crossing_normal(exact, triangle, met.ray->origin, met.ray->target);
        hits->normals[0][lane] = (float)normal.x;
        hits->normals[1][lane] = (float)normal.y;
        hits->normals[2][lane] = (float)normal.z;
    }
}

WIDE_INLINE void take_hit(sl_wave *wave, const wide_hits *hits, size_t lane, crossing met,
                          const sl_tree_cast *cast, const sl_hit_columns *best) {
    size_t line = met.ray->index;
    float fraction = hits->fractions[lane];
    sl_face face = {cast->placed, (int32_t)met.triangle};
    bool nearer = fraction < best->fractions[line] ||
                  (fraction == best->fractions[line] &&
                   sl_face_precedes(face, sl_face_column_get(best->faces, line)));
    if (nearer && cast_accepts(cast, line, met.triangle)) {
        best->statuses[line] = SL_SIGHT_BLOCKED;
        best->fractions[line] = fraction;
        for (size_t axis = 0; axis < 3; axis++) {
            best->normals[3 * line + axis] = hits->normals[axis][lane] + 0.0F;
        }
        sl_face_column_set(best->faces, line, face);
        set_limit(wave, met.ray, fraction);
    }
}

static void try_crossings(sl_wave *wave, const crossing *crossings, size_t count,
                          const sl_tree_cast *cast, const sl_hit_columns *best) {
    const float *triangles[WIDE_LANES];
    const float *ends[WIDE_LANES];
#pragma GCC unroll 16
    for (size_t lane = 0; lane < WIDE_LANES; lane++) {
        const crossing *met = &crossings[lane < count ? lane : 0];
        triangles[lane] = (const float *)&cast->placed->mesh->triangles[met->triangle];
        ends[lane] = (const float *)met->ray;
    }
    wide_hits hits;
    measure_hits(&hits, triangles, ends);
    for (size_t lane = 0; lane < count; lane++) {
        if (!crossings[lane].certain || isnan(hits.fractions[lane])) {
            measure_exactly(&hits, lane, cast, crossings[lane]);
        }
        take_hit(wave, &hits, lane, crossings[lane], cast, best);
    }
}

/* Half of the nodes are tested while the leaves come to the cache, and the rest while the
 * triangles do. */
WIDE_INLINE void step_lines(wave_state *state, sl_wave *wave, const sl_tree_cast *cast,
                            const sl_hit_columns *best, bool by_layer) {
    size_t half = state->at_nodes.count / 2;
    prefetch_leaves(state, cast->tree);
    step_nodes(state, wave, cast, by_layer, 0, half);
    sl_verdicts found[SL_WAVE_LINES];
    test_leaves(state, wave, cast, by_layer, true, found);
    crossing_list list;
    list_crossings(&list, state, wave, cast, found);
    step_nodes(state, wave, cast, by_layer, half, state->at_nodes.count);
    for (size_t first = 0; first < list.count; first += WIDE_LANES) {
        size_t left = list.count - first;
        try_crossings(wave, list.items + first, left < WIDE_LANES ? left : WIDE_LANES, cast, best);
    }
}

/* A window with nothing within the limit is dropped, and the line waits a turn if more lies under
 * it. The loops are apart so that the compiler can give vectors to those that only compute. */
WIDE_INLINE void take_nearest_boxes(wave_state *restrict state, sl_wave *restrict wave) {
    size_t count = state->slot_count;
    uint32_t limits[SL_WAVE_LINES];
    uint32_t nearest[SL_WAVE_LINES];
    uint32_t places[SL_WAVE_LINES];
    uint32_t boxes[SL_WAVE_LINES];
    for (size_t first = 0; first < count; first += WIDE_LANES) {
        wide_int some = ranks_of(wide_load(wave->limits + first));
        memcpy(limits + first, &some, sizeof some);
    }
    for (size_t slot = 0; slot < count; slot++) {
        nearest[slot] = shorts_least(&wave->ranks[state->tops[slot] - SL_STACK_WINDOW]);
    }
    for (size_t slot = 0; slot < count; slot++) {
        uint32_t top = state->tops[slot];
        bool crowded = top - bottom_of(slot) > SL_STACK_CROWDED;
        places[slot] = top - (crowded ? 1 : SL_STACK_WINDOW - (nearest[slot] >> 16));
    }
    for (size_t slot = 0; slot < count; slot++) {
        uint32_t last = state->tops[slot] - 1;
        boxes[slot] = wave->boxes[places[slot]];
        wave->boxes[places[slot]] = wave->boxes[last];
        wave->ranks[places[slot]] = wave->ranks[last];
    }
    for (size_t slot = 0; slot < count; slot++) {
        uint32_t top = state->tops[slot];
        uint32_t box = boxes[slot];
        bool taken = (nearest[slot] & UINT16_MAX) <= limits[slot];
        bool more = top - SL_STACK_WINDOW > bottom_of(slot);
        uint32_t instead = more ? WAITING : FINISHED;
        uint32_t under = more ? top - SL_STACK_WINDOW : bottom_of(slot);
        state->next[slot] = taken ? box : instead;
        state->tops[slot] = taken ? top - 1 : under;
    }
}

WIDE_INLINE void run_waves(const sl_tree_cast *cast, sl_wave *wave, const sl_hit_columns *best,
                           bool by_layer) {
    wave_state state;
    wave_begin(&state, cast->segments.count);
    for (size_t slot = 0; slot < state.slot_count; slot++) {
        state.tops[slot] = bottom_of(slot);
        memset(&wave->ranks[bottom_of(slot) - SL_STACK_WINDOW], 0xFF,
               SL_STACK_WINDOW * sizeof *wave->ranks);
    }
    while (wave_advance(&state, wave, cast, best->statuses, SL_SIGHT_BLOCKED)) {
        for (size_t i = state.first_new; i < state.at_nodes.count; i++) {
            sl_ray *ray = &wave->rays[state.at_nodes.slots[i]];
            set_limit(wave, ray, best->fractions[ray->index]);
        }
        step_lines(&state, wave, cast, best, by_layer);
        take_nearest_boxes(&state, wave);
    }
}

void WIDE_NAME(sl_nearest_hit)(const sl_tree_cast *cast, sl_wave *wave,
                               const sl_hit_columns *best) {
    if (!wave_can_begin(cast, best->statuses)) {
        return;
    }
    if (cast->tree->layers & ~cast->layers) {
        run_waves(cast, wave, best, true);
    } else {
        run_waves(cast, wave, best, false);
    }
}
