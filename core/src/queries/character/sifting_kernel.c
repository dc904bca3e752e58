#include "math/wide_double.h"
#include "queries/character/sifting.h"

WIDE_INLINE uint64_t first_bits(size_t count) {
    return count < 64 ? (1ULL << count) - 1 : UINT64_MAX;
}

/* The gap between three values and a range. It is over 0 only if they lie apart. */
WIDE_INLINE doubles gap_to(const doubles values[3], double low, double high) {
    return doubles_max(doubles_least(values) - high, low - doubles_greatest(values));
}

/* A bit for each triangle that faces up, and is not much thinner than sl_find_span allows. */
WIDE_INLINE uint32_t faces_up(const doubles x[3], const doubles y[3], double skin) {
    doubles u[2] = {x[1] - x[0], y[1] - y[0]};
    doubles v[2] = {x[2] - x[0], y[2] - y[0]};
    doubles size = doubles_abs(u[0]) + doubles_abs(u[1]) + doubles_abs(v[0]) + doubles_abs(v[1]);
    return doubles_below(skin / 512 * size, u[0] * v[1] - u[1] * v[0]);
}

/* Rows, as in sl_triangle. */
WIDE_INLINE void transpose(float rows[9][SL_BLOCK_FACES], const sl_face_block *faces) {
    for (size_t first = 0; first < faces->count; first += WIDE_LANES) {
        const float *records[WIDE_LANES];
        for (size_t lane = 0; lane < WIDE_LANES; lane++) {
            records[lane] = (const float *)&faces->triangles[first + lane];
        }
        wide gathered[9];
        wide_gather_nine(gathered, records);
#pragma GCC unroll 9
        for (size_t i = 0; i < 9; i++) {
            memcpy(&rows[i][first], &gathered[i], sizeof *gathered);
        }
    }
}

WIDE_INLINE uint64_t with_flag(const sl_face_block *faces, uint32_t flag) {
    uint64_t bits = 0;
    for (size_t first = 0; first < SL_BLOCK_FACES; first += WIDE_LANES) {
        bits |= (uint64_t)wide_shares(faces->flags + first, flag) << first;
    }
    return bits;
}

sl_sifted_faces WIDE_NAME(sl_sift_faces)(sl_corner_block *restrict placed,
                                         const sl_face_block *faces, const sl_piece_bounds *bounds,
                                         const sl_walker *walker, const sl_strip *strip) {
    const sl_line *line = &strip->line;
    const sl_vec3 low = sl_to_plan(walker->axes, bounds->box.min);
    const sl_vec3 high = sl_to_plan(walker->axes, bounds->box.max);
    float rows[9][SL_BLOCK_FACES];
    transpose(rows, faces);
    uint64_t far = ~first_bits(faces->count);
    uint64_t underfoot = 0;
    for (size_t first = 0; first < faces->count; first += DOUBLE_LANES) {
        doubles across[3], along[3], x[3], y[3], z[3];
#pragma GCC unroll 3
        for (int i = 0; i < 3; i++) {
            across[i] = doubles_load(&rows[3 * i + walker->axes.across][first]);
            along[i] = doubles_load(&rows[3 * i + walker->axes.along][first]);
            z[i] = doubles_load(&rows[3 * i + walker->axes.up][first]);
            doubles offset[2] = {across[i] - line->origin.x, along[i] - line->origin.y};
            x[i] = offset[0] * line->direction.x + offset[1] * line->direction.y;
            y[i] = offset[1] * line->direction.x - offset[0] * line->direction.y;
            memcpy(&placed->x[i][first], &x[i], sizeof *x);
            memcpy(&placed->y[i][first], &y[i], sizeof *y);
            memcpy(&placed->z[i][first], &z[i], sizeof *z);
        }
        doubles aside = gap_to(y, 0, 0);
        doubles gap = doubles_max(aside, gap_to(x, strip->first, strip->last)) - bounds->margin;
        gap = doubles_max(gap, gap_to(z, bounds->lowest, bounds->highest));
        gap = doubles_max(gap, gap_to(across, low.x, high.x));
        gap = doubles_max(gap, gap_to(along, low.y, high.y));
        far |= (uint64_t)doubles_below(doubles_splat(0), gap) << first;
        uint32_t is_aside = doubles_below(doubles_splat(walker->edge_margin), aside);
        underfoot |= (uint64_t)(faces_up(x, y, walker->skin) & ~is_aside) << first;
    }
    return (sl_sifted_faces){~far & with_flag(faces, SL_OBJECT_BLOCKS_MOVEMENT),
                             ~far & underfoot & with_flag(faces, SL_OBJECT_GROUND)};
}

/* Most triangles that are near the line are large, and still far from this piece of it: on the far
 * side of one of their own edges, as seen from above. */
WIDE_INLINE uint32_t is_out_of_reach(const doubles x[3], const doubles y[3], const sl_sweep *sweep,
                                     double radius) {
    const doubles zero = doubles_splat(0);
    uint32_t out = 0;
#pragma GCC unroll 3
    for (int i = 0; i < 3; i++) {
        doubles dx = x[(i + 1) % 3] - x[i];
        doubles dy = y[(i + 1) % 3] - y[i];
        doubles third = dx * (y[(i + 2) % 3] - y[i]) - dy * (x[(i + 2) % 3] - x[i]);
        doubles origin = dy * x[i] - dx * y[i];
        doubles from = origin - dy * sweep->from;
        doubles to = origin - dy * sweep->to;
        doubles gap = doubles_max(doubles_min(from, to) - doubles_max(third, zero),
                                  doubles_min(third, zero) - doubles_max(from, to));
        gap = doubles_max(gap, zero);
        out |= doubles_below(radius * radius * (dx * dx + dy * dy), gap * gap);
    }
    return out;
}

uint64_t WIDE_NAME(sl_sift_obstacles)(const sl_corner_block *block, size_t count,
                                      const sl_sweep *sweep, double radius) {
    uint64_t touched = 0;
    for (size_t first = 0; first < count; first += DOUBLE_LANES) {
        doubles x[3], y[3], z[3];
#pragma GCC unroll 3
        for (int i = 0; i < 3; i++) {
            x[i] = doubles_read(&block->x[i][first]);
            y[i] = doubles_read(&block->y[i][first]);
            z[i] = doubles_read(&block->z[i][first]) - (sweep->height + sweep->rise * x[i]);
        }
        doubles gap = doubles_max(gap_to(x, sweep->from - radius, sweep->to + radius),
                                  gap_to(y, -radius, radius));
        uint32_t lanes = doubles_below(doubles_splat(sweep->bottom), doubles_greatest(z)) &
                         doubles_below(doubles_least(z), doubles_splat(sweep->top)) &
                         ~doubles_below(doubles_splat(0), gap) &
                         ~is_out_of_reach(x, y, sweep, radius);
        touched |= (uint64_t)lanes << first;
    }
    return touched & first_bits(count);
}
