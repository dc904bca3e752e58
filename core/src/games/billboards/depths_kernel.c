/* Depths and view culling, a vector of billboards at a time. */
#include "games/billboards/kernel.h"
#include "games/billboards/sets.h"
#include "games/wide_frustum.h"

/* Shuffles that take one axis out of three vectors of triples, and one out of two of pairs. */
#define IN_FIRST_TWO(lane, axis) ((3 * (lane) + (axis)) % (2 * WIDE_LANES))
#define THEN_THIRD(lane, axis)                                                                     \
    (3 * (lane) + (axis) < 2 * WIDE_LANES ? (lane) : 3 * (lane) + (axis)-WIDE_LANES)
#define OF_TRIPLES(a, b, c, axis)                                                                  \
    __builtin_shufflevector(__builtin_shufflevector(a, b, EACH_LANE(IN_FIRST_TWO, axis)), c,       \
                            EACH_LANE(THEN_THIRD, axis))
#define OF_PAIR(lane, side) (2 * (lane) + (side))

WIDE_INLINE wide3 load_triples(const float *triples) {
    wide a = wide_load(triples);
    wide b = wide_load(triples + WIDE_LANES);
    wide c = wide_load(triples + 2 * WIDE_LANES);
    return (wide3){OF_TRIPLES(a, b, c, 0), OF_TRIPLES(a, b, c, 1), OF_TRIPLES(a, b, c, 2)};
}

WIDE_INLINE wide_int all_within(const float *column, size_t first, size_t width, float least) {
    wide_int within = ~(wide_int){0};
    for (size_t i = 0; column && i < width; i++) {
        wide values = wide_load(column + width * first + WIDE_LANES * i);
        within &= (values >= least) & (values <= SL_MAX_COORDINATE);
    }
    return within;
}

/* Invalid billboards are rare, so the whole vector is checked first. */
WIDE_INLINE uint32_t find_invalid(const sl_billboards *billboards, size_t first) {
    wide_int within = all_within(billboards->pivots, first, 3, -SL_MAX_COORDINATE) &
                      all_within(billboards->sizes, first, 2, 0) &
                      all_within(billboards->atlas_rectangles, first, 4, -SL_MAX_COORDINATE);
    uint32_t invalid = 0;
    for (size_t lane = 0; lanes_set(~within) != 0 && lane < WIDE_LANES; lane++) {
        invalid |= (uint32_t)(sl_billboard_fault(billboards, first + lane) != NULL) << lane;
    }
    return invalid;
}

WIDE_INLINE wide_int touches_view(const sl_billboard_rules *rules, wide_projected pivot,
                                  const float *sizes, size_t first) {
    wide width = wide_splat(1);
    wide height = width;
    if (sizes) {
        wide a = wide_load(sizes + 2 * first);
        wide b = wide_load(sizes + 2 * first + WIDE_LANES);
        width = __builtin_shufflevector(a, b, EACH_LANE(OF_PAIR, 0));
        height = __builtin_shufflevector(a, b, EACH_LANE(OF_PAIR, 1));
    }
    wide x = wide_abs(pivot.x) - width * rules->x_by_width;
    wide y = wide_abs(pivot.y) - (width * rules->y_by_width + height * rules->y_by_height);
    return (wide_max(x, y) <= pivot.depth) & (pivot.past_far <= 0);
}

/* Writes those of one vector that are drawn, and advances the columns past them. */
WIDE_INLINE void cull_vector(const sl_billboards *billboards, size_t first, uint32_t number,
                             const sl_billboard_rules *rules, sl_depth_columns *columns) {
    wide_projected pivot =
        wide_project(&rules->frustum, load_triples(billboards->pivots + 3 * first));
    wide_int drawn = (pivot.before_near < 0) & (pivot.depth > 0);
    if (rules->cull_by_view) {
        drawn &= touches_view(rules, pivot, billboards->sizes, first);
    }
    uint32_t chosen = lanes_set(drawn);
    if (columns->statuses) {
        uint32_t invalid = find_invalid(billboards, first);
        lanes_store_bytes(columns->statuses, ~drawn & SL_BILLBOARD_DROPPED);
        chosen &= ~invalid;
        for (; invalid != 0; invalid &= invalid - 1) {
            columns->statuses[__builtin_ctz(invalid)] = SL_BILLBOARD_INVALID;
        }
        columns->statuses += WIDE_LANES;
    }
    columns->depths += wide_keep(columns->depths, (wide_int)pivot.depth, chosen);
    columns->numbers += wide_keep(columns->numbers, lanes_numbered() + (int32_t)number, chosen);
}

/* Copies a column's last partial vector, padded with NaN, which is never drawn. */
static const float *padded(float *buffer, const float *column, size_t width, size_t first,
                           size_t count) {
    for (size_t i = 0; i < width * WIDE_LANES; i++) {
        buffer[i] = width * first + i < width * count ? column[width * first + i] : NAN;
    }
    return buffer;
}

size_t WIDE_NAME(sl_depths)(const sl_billboards *shared_billboards, uint32_t first_number,
                            const sl_billboard_rules *shared_rules, sl_depth_columns columns,
                            sl_work *work) {
    /* Copies cannot alias the columns, so they can stay in registers. */
    const sl_billboard_rules rules = *shared_rules;
    const sl_billboards all = *shared_billboards;
    const uint32_t *start = columns.depths;
    SL_FOR_COUNTED(vector, 0, all.count / WIDE_LANES, work) {
        size_t first = vector * WIDE_LANES;
        cull_vector(&all, first, first_number + (uint32_t)first, &rules, &columns);
    }
    size_t first = all.count - all.count % WIDE_LANES;
    if (first < all.count) {
        float buffers[3][4 * WIDE_LANES];
        const sl_billboards rest = {
            .pivots = padded(buffers[0], all.pivots, 3, first, all.count),
            .sizes = all.sizes ? padded(buffers[1], all.sizes, 2, first, all.count) : NULL,
            .atlas_rectangles = all.atlas_rectangles
                                    ? padded(buffers[2], all.atlas_rectangles, 4, first, all.count)
                                    : NULL,
        };
        cull_vector(&rest, 0, first_number + (uint32_t)first, &rules, &columns);
    }
    return (size_t)(columns.depths - start);
}
