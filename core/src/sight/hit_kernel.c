/* The nearest hit: boxes are opened nearest first, and skipped once a hit lies before them. */
#include "sight/crossing.h"
#include "sight/filters.h"

#include <sightline/queries.h>

typedef struct waiting_box {
    float entry;
    uint32_t target;
} waiting_box;

typedef struct hit_search {
    const sl_tree *tree;
    const sl_lines *lines;
    size_t line;
    const float *from;
    const float *to;
    sl_ray ray;
    float fraction;
    int32_t triangle;
} hit_search;

/* A little past the best hit, so that triangles which tie with it are still found. */
WIDE_INLINE float limit_of(const hit_search *search) {
    return sl_minf(1, search->fraction * (1 + 0x1p-20F) + 0x1p-100F);
}

WIDE_INLINE size_t open_node(const hit_search *search, const sl_tree_node *node, waiting_box *stack,
                             size_t waiting) {
    float entries[SL_TREE_WIDTH];
    uint32_t touched = 0;
    for (int lane = 0; lane < SL_TREE_WIDTH; lane += WIDE_LANES) {
        wide entry;
        touched |= (boxes_touched(node, &search->ray, limit_of(search), lane, &entry) &
                    wide_shares(node->layers + lane, search->lines->layers))
                   << lane;
        wide_store(entries + lane, entry);
    }
    for (size_t first = waiting; touched != 0; touched &= touched - 1) {
        int lane = __builtin_ctz(touched);
        size_t place = waiting++;
        for (; place > first && stack[place - 1].entry < entries[lane]; place--) {
            stack[place] = stack[place - 1];
        }
        stack[place] = (waiting_box){entries[lane], node->children[lane]};
    }
    return waiting;
}

WIDE_INLINE void open_leaf(hit_search *search, const sl_tree_leaf *leaf) {
    verdicts found = leaf_crossed(leaf, &search->ray, limit_of(search), search->lines->layers);
    for (uint32_t rest = found.possible; rest != 0; rest &= rest - 1) {
        int lane = __builtin_ctz(rest);
        uint32_t index = leaf->triangles[lane];
        if (!triangle_counts(search->lines, search->line, index)) {
            continue;
        }
        const sl_triangle *triangle = &search->tree->triangles[index];
        float fraction = found.certain >> lane & 1
                             ? sl_crossing_fraction(triangle, search->from, search->to)
                             : sl_crossing(triangle, search->from, search->to);
        if (fraction < search->fraction ||
            (fraction == search->fraction && (int32_t)index < search->triangle)) {
            search->fraction = fraction;
            search->triangle = (int32_t)index;
        }
    }
}

void WIDE_NAME(sl_hit)(const sl_tree *tree, const sl_lines *lines, sl_wave *wave, uint8_t *statuses,
                       float *fractions, int32_t *triangles) {
    hit_search search = {.tree = tree, .lines = lines};
    waiting_box stack[SL_TREE_STACK];
    for (size_t i = 0; i < lines->count; i++) {
        search.line = i;
        search.from = &lines->origins[lines->origin_step * i];
        search.to = &lines->targets[3 * i];
        search.fraction = fractions[i];
        search.triangle = SL_NONE;
        if (!ray_prepare(&search.ray, search.from, search.to)) {
            statuses[i] = SL_SIGHT_INVALID;
            continue;
        }
        stack[0] = (waiting_box){0, 0};
        for (size_t waiting = tree->nodes != NULL; waiting > 0;) {
            waiting_box box = stack[--waiting];
            if (box.entry > limit_of(&search)) {
                continue;
            }
            wave->steps++;
            if (box.target & SL_TREE_LEAF) {
                open_leaf(&search, &tree->leaves[box.target & ~SL_TREE_LEAF]);
            } else {
                waiting = open_node(&search, &tree->nodes[box.target], stack, waiting);
            }
        }
        statuses[i] |= search.triangle != SL_NONE;
        fractions[i] = search.fraction;
        triangles[i] = search.triangle;
    }
}
