/* One padded segment against a height field's squares and cells, in floats. These tests only
 * filter, and their padding covers their own rounding. Nothing is fused, so every path finds the
 * same candidates in the same order. */
#ifndef SL_COLLIDE_HEIGHT_TESTS_H
#define SL_COLLIDE_HEIGHT_TESTS_H

#include "collide/height_cast.h"
#include "collide/ray_tests.h"
#include "math/wide_lanes.h"

/* The share of the part that is in the field, for a share of the whole segment. */
WIDE_INLINE void cell_ray_limit(sl_cell_ray *ray, float fraction) {
    double past_first = limit_after(fraction) - ray->first;
    ray->limit = past_first < ray->share ? (float)(past_first / (ray->share + 0x1p-1000)) : 1;
}

/* The smallest square that holds the ray's padded ends. */
WIDE_INLINE sl_square square_around(const sl_height_tree *tree, float4 low, float4 high) {
    uint32_t firsts[2];
    uint32_t differing = 0;
    for (int i = 0; i < 2; i++) {
        uint32_t last = (i == 0 ? tree->columns : tree->rows) - 1;
        uint32_t ends[2] = {(uint32_t)sl_minf(sl_maxf(low[2 * i], 0), 0x1p30F),
                            (uint32_t)sl_minf(sl_maxf(high[2 * i], 0), 0x1p30F)};
        firsts[i] = ends[0] < last ? ends[0] : last;
        differing |= firsts[i] ^ (ends[1] < last ? ends[1] : last);
    }
    uint32_t level = (uint32_t)(31 - __builtin_clz(differing | 1)) / 2;
    return (sl_square){level, firsts[0] >> (2 * level + 2), firsts[1] >> (2 * level + 2)};
}

typedef double double4 __attribute__((vector_size(32)));
typedef int64_t double4_bits __attribute__((vector_size(32)));

WIDE_INLINE double4 double4_load(const double values[4]) {
    return (double4){values[0], values[1], values[2], values[3]};
}

WIDE_INLINE double4 double4_abs(double4 value) {
    return (double4)((double4_bits)value & INT64_MAX);
}

WIDE_INLINE double4 to_cell_space(const sl_tile *tile, sl_vec3 point) {
    return double4_load(tile->to_cells[0]) * point.x + double4_load(tile->to_cells[1]) * point.y +
           (double4_load(tile->to_cells[2]) * point.z + double4_load(tile->to_cells[3]));
}

/* The same for the half size of a box. */
WIDE_INLINE double4 size_in_cell_space(const sl_tile *tile, sl_vec3 size) {
    return double4_abs(double4_load(tile->to_cells[0])) * size.x +
           double4_abs(double4_load(tile->to_cells[1])) * size.y +
           double4_abs(double4_load(tile->to_cells[2])) * size.z;
}

/* Cuts the shape down to the tile's bounds, which keeps its numbers small enough for floats, and
 * puts its first square on the stack. Returns false if nothing is left. */
WIDE_INLINE bool cell_ray_begin(sl_cell_ray *ray, const sl_placed_mesh *placed, sl_vec3 from,
                                sl_vec3 to, sl_vec3 half_size) {
    const sl_height_tree *tree = placed->mesh->heights;
    const sl_tile *tile = placed->mesh->tile;
    double4 start = to_cell_space(tile, from);
    double4 run = to_cell_space(tile, to) - start;
    /* The ends may be so far away that doubles round. */
    sl_vec3 blur = sl_add(half_size, sl_scale(sl_add(sl_abs(from), sl_abs(to)), 0x1p-45));
    double4 room = double4_load(tile->padding) + size_in_cell_space(tile, blur) * (1 + 0x1p-18);
    /* A run of zero becomes about 2^-895. */
    double4 inverse =
        1 / (double4)((double4_bits)run | ((double4_abs(run) < 0x1p-900) & 1LL << 59));
    double4 a = (double4_load(tile->min) - room - start) * inverse;
    double4 b = (double4_load(tile->max) + room - start) * inverse;
    double first = 0;
    double last = 1;
    for (int axis = 0; axis < 3; axis++) {
        first = sl_max(first, sl_min(a[axis], b[axis]));
        last = sl_min(last, sl_max(a[axis], b[axis]));
    }
    if (first > last) {
        return false;
    }
    float4 origin = __builtin_convertvector(start + first * run, float4);
    float4 direction = __builtin_convertvector((last - first) * run, float4);
    float4 padding = __builtin_convertvector(room, float4);
    /* A zero becomes a tiny number, which keeps infinities and NaN out of the tests. */
    const float4 tiny = {0x1p-40F, 0x1p-40F, 0x1p-40F, 0x1p-40F};
    int4 is_tiny = abs4(direction) < tiny;
    ray->placed = placed;
    ray->tree = tree;
    ray->origin = origin;
    ray->direction = direction;
    ray->padding = padding;
    ray->inverse = 1 / (float4)(((int4)direction & ~is_tiny) | ((int4)tiny & is_tiny));
    ray->first = first;
    ray->share = last - first;
    ray->limit = 1;
    ray->flip = (direction[SL_CELL_COLUMN] > 0 ? 12 : 0) | (direction[SL_CELL_ROW] > 0 ? 3 : 0);
    float4 middle = origin + direction / 2;
    float4 reach = abs4(direction) / 2 + padding;
    ray->stack[0] = sl_square_code(tree, square_around(tree, middle - reach, middle + reach));
    ray->depth = 1;
    return true;
}

/* Shares of the ray's length. */
typedef struct spans {
    wide entry, exit;
} spans;

/* Where the ray is over some of a square's 4 by 4 parts, each of which has that side in cells. */
WIDE_INLINE spans spans_over(const sl_cell_ray *ray, sl_square square, float side, wide_int parts) {
    const wide_int places[2] = {(int32_t)(4 * square.column) + (parts >> 2),
                                (int32_t)(4 * square.row) + (parts & 3)};
    float4 to_middle = side / 2 - ray->origin;
    /* A square can be far wider than a narrow field, and then rounds by more than the padding. */
    float4 half = (side * (0.5F + 0x1p-20F) + ray->padding) * abs4(ray->inverse);
    spans found = {wide_splat(0), wide_splat(ray->limit)};
    for (int i = 0; i < 2; i++) {
        wide middle = (wide_from_ints(places[i]) * side + to_middle[2 * i]) * ray->inverse[2 * i];
        found.entry = wide_max(found.entry, middle - half[2 * i]);
        found.exit = wide_min(found.exit, middle + half[2 * i]);
    }
    return found;
}

/* A bit for each span over which start + t * slope comes between the low and the high. */
WIDE_INLINE uint32_t comes_between(spans over, wide start, wide slope, wide low, wide high) {
    wide a = start + over.entry * slope;
    wide b = start + over.exit * slope;
    return wide_at_most(over.entry, over.exit) & wide_at_most(low, wide_max(a, b)) &
           wide_at_most(wide_min(a, b), high);
}

/* Pushes the children that the ray may touch, with the nearest on top. */
WIDE_INLINE void cell_ray_open(sl_cell_ray *ray, sl_square square, const sl_height_node *node) {
    const sl_height_tree *tree = ray->tree;
    float side = (float)(int32_t)sl_square_side(square.level - 1);
    int32_t first_child = (int32_t)sl_square_code(tree, sl_square_child(square, 0));
    uint32_t depth = ray->depth;
    for (int lane = 0; lane < SL_BVH_WIDTH; lane += WIDE_LANES) {
        wide_int children = (wide_lane_numbers() + lane) ^ ray->flip;
        uint32_t touched = comes_between(
            spans_over(ray, square, side, children), wide_splat(ray->origin[SL_CELL_HEIGHT]),
            wide_splat(ray->direction[SL_CELL_HEIGHT]),
            wide_load_flipped(node->low, lane, ray->flip) - ray->padding[SL_CELL_HEIGHT],
            wide_load_flipped(node->high, lane, ray->flip) + ray->padding[SL_CELL_HEIGHT]);
        depth += wide_keep(ray->stack + depth,
                           first_child + ((children & 3) << tree->column_bits) + (children >> 2),
                           touched);
    }
    ray->depth = depth;
}

WIDE_INLINE wide load_heights(const sl_height_tree *tree, size_t index) {
    return tree->samples
               ? wide_load_short_columns(tree->samples + index, SL_BAND_ROWS) * (float)tree->scale
               : wide_load_columns(tree->float_samples + index, SL_BAND_ROWS);
}

/* A bit for each of a block's triangles that the ray may touch. Some may be holes. */
WIDE_INLINE uint32_t cell_ray_test_block(const sl_cell_ray *ray, sl_square block) {
    const sl_height_tree *tree = ray->tree;
    size_t first = sl_cell_index(tree, SL_BLOCK_SIDE * block.column, SL_BLOCK_SIDE * block.row);
    /* Around the time at which it meets a cell's diagonal, the ray is over half 0 between these.
     * It is over half 1 between their opposites. */
    float blur = ray->padding[SL_CELL_DIAGONAL] * fabsf(ray->inverse[SL_CELL_DIAGONAL]);
    float endless = copysignf(INFINITY, ray->inverse[SL_CELL_DIAGONAL]);
    float earliest = sl_minf(-blur, endless);
    float latest = sl_maxf(blur, endless);
    uint32_t touched = 0;
    for (int lane = 0; lane < SL_BVH_WIDTH; lane += WIDE_LANES) {
        wide_int cells = wide_lane_numbers() + lane;
        spans over = spans_over(ray, block, 1, cells);
        wide u = ray->origin[SL_CELL_COLUMN] -
                 wide_from_ints((int32_t)(4 * block.column) + (cells >> 2));
        wide v = ray->origin[SL_CELL_ROW] - wide_from_ints((int32_t)(4 * block.row) + (cells & 3));
        wide diagonal = (u - v) * ray->inverse[SL_CELL_DIAGONAL];
        size_t index = first + (size_t)lane / 4 * SL_BAND_ROWS;
        wide near = load_heights(tree, index);
        wide far = load_heights(tree, index + SL_BAND_ROWS + 1);
        for (int half = 0; half < 2; half++) {
            /* The triangle's height is near + a * u + b * v. */
            wide corner = load_heights(tree, index + (half == 0 ? 1 : SL_BAND_ROWS));
            wide a = half == 0 ? far - corner : corner - near;
            wide b = half == 0 ? corner - near : far - corner;
            spans within = {wide_max(over.entry, diagonal + (half == 0 ? earliest : -latest)),
                            wide_min(over.exit, diagonal + (half == 0 ? latest : -earliest))};
            wide margin = ray->padding[SL_CELL_HEIGHT] +
                          wide_abs(a) * ray->padding[SL_CELL_COLUMN] +
                          wide_abs(b) * ray->padding[SL_CELL_ROW];
            touched |=
                comes_between(within, ray->origin[SL_CELL_HEIGHT] - (near + a * u + b * v),
                              ray->direction[SL_CELL_HEIGHT] - (a * ray->direction[SL_CELL_COLUMN] +
                                                                b * ray->direction[SL_CELL_ROW]),
                              -margin, margin)
                << (SL_BVH_WIDTH * half + lane);
        }
    }
    return touched;
}

/* Visits those of a block's triangles that are no holes. Returns false if a visit did. */
WIDE_INLINE bool visit_block(const sl_placed_mesh *placed, sl_square block, uint32_t triangles,
                             sl_work *work, sl_visitor *visit, void *data) {
    /* They count as a flattened mesh's do, so that a walk gets as far. */
    bool going = sl_work_add(work, 1 + (uint64_t)__builtin_popcount(triangles));
    for (; going && triangles != 0; triangles &= triangles - 1) {
        sl_half_cell cell = sl_block_half_cell(block, (uint32_t)__builtin_ctz(triangles));
        sl_face face = {placed, sl_half_cell_number(placed->mesh->heights, cell)};
        if (face.triangle != SL_NONE) {
            sl_triangle triangle = sl_place_half_cell(placed, cell);
            going = visit(data, &(sl_candidate){face, &triangle, placed->flags, false});
        }
    }
    return going;
}

#endif
