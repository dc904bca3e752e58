/* Finds each point's cell, and filters the cell's entries in 16 bits, which usually leaves one.
 * Points go in packets: each pass is a short loop with no branch, so that their cache misses
 * overlap. */
#ifndef SL_COLLIDE_POINT_PACKET_H
#define SL_COLLIDE_POINT_PACKET_H

#include "collide/grid_cast.h"
#include "math/wide_short.h"

enum {
    PACKET_POINTS = 256,
    LOOK_AHEAD = 12,
    MORE_BLOCKS = 1 << SL_GRID_BLOCK, /* Beside a block's candidates. */
};

typedef struct point_packet {
    size_t count;
    float across[PACKET_POINTS], along[PACKET_POINTS], level[PACKET_POINTS];
    uint32_t valid[PACKET_POINTS];               /* Every bit, or none. */
    uint32_t x[PACKET_POINTS], y[PACKET_POINTS]; /* In its cell, from the top bit. */
    sl_grid_cell cells[PACKET_POINTS];
    int16_t subcells[PACKET_POINTS];
    int16_t highest[PACKET_POINTS], ceiling[PACKET_POINTS], lowest[PACKET_POINTS]; /* Levels. */
} point_packet;

/* A point off the grid takes the nearest cell, where the exact test will refuse it. */
WIDE_INLINE uint32_t plan_coordinate(const sl_grid *grid, int axis, float value) {
    double place = (value - grid->origin[axis]) * grid->scale;
    return (uint32_t)(int32_t)sl_min(sl_max(place, 0), (1 << SL_GRID_BITS) - 1)
           << (32 - SL_GRID_BITS);
}

WIDE_INLINE void take_points(point_packet *restrict packet, const sl_grid *given,
                             const sl_ground_rules *rules, bool selective,
                             const float *restrict points) {
    const sl_grid grid = *given;
    bool y_up = grid.axes.up == 1;
    float above = (float)rules->above;
    float below = (float)rules->below;
    float reach = (float)((rules->above + rules->tolerance) * (1 + 0x1p-22));
    /* A ceiling at the bottom keeps any floor from hiding another. */
    bool only_highest = rules->pick == SL_PICK_HIGHEST && !selective;
    float to_ceiling = only_highest ? above : -INFINITY;
    for (size_t i = 0; i < packet->count; i++) {
        const float point[3] = {points[3 * i], points[3 * i + 1], points[3 * i + 2]};
        const float sizes[3] = {fabsf(point[0]), fabsf(point[1]), fabsf(point[2])};
        packet->valid[i] = -(uint32_t)sl_point_is_valid(point);
        packet->across[i] = y_up ? point[2] : point[0];
        packet->along[i] = y_up ? point[0] : point[1];
        packet->level[i] = y_up ? point[1] : point[2];
        packet->x[i] = plan_coordinate(&grid, 0, packet->across[i]);
        packet->y[i] = plan_coordinate(&grid, 1, packet->along[i]);
        /* Well over the rules' own slack, to cover the rounding of these sums too. */
        float slack = 0x1p-20F * (sizes[0] + sizes[1] + sizes[2]) + 0x1p-120F;
        packet->ceiling[i] = sl_grid_level(&grid, packet->level[i] + to_ceiling);
        packet->highest[i] = sl_grid_level(&grid, packet->level[i] + slack + reach);
        packet->lowest[i] = sl_grid_level(&grid, packet->level[i] - slack - below);
    }
}

/* Each level of the grid uses up the top bits of x and y. */
WIDE_INLINE uint32_t part_of(uint32_t bits, uint32_t x, uint32_t y) {
    return (y >> 1 >> (31 - bits) << bits) + (x >> 1 >> (31 - bits));
}

WIDE_INLINE void find_cells(point_packet *restrict packet, const sl_grid_cell *cells) {
    const sl_grid_cell root = cells[0];
    uint32_t parts[PACKET_POINTS];
    for (size_t i = 0; i < packet->count; i++) {
        parts[i] = part_of(root.split_bits, packet->x[i], packet->y[i]) + (root.split_bits != 0);
        packet->x[i] <<= root.split_bits;
        packet->y[i] <<= root.split_bits;
    }
    uint8_t descending[PACKET_POINTS];
    size_t count = 0;
    for (size_t i = 0; i < packet->count; i++) {
        packet->cells[i] = cells[parts[i]];
        descending[count] = (uint8_t)i;
        count += cells[parts[i]].split_bits != 0;
    }
    while (count > 0) {
        for (size_t j = 0; j < count; j++) {
            size_t i = descending[j];
            uint32_t bits = packet->cells[i].split_bits;
            packet->cells[i] =
                cells[packet->cells[i].first + part_of(bits, packet->x[i], packet->y[i])];
            packet->x[i] <<= bits;
            packet->y[i] <<= bits;
        }
        size_t deeper = 0;
        for (size_t j = 0; j < count; j++) {
            uint8_t i = descending[j];
            descending[deeper] = i;
            deeper += packet->cells[i].split_bits != 0;
        }
        count = deeper;
    }
    const int shift = 32 - SL_GRID_SUBCELL_BITS;
    for (size_t i = 0; i < packet->count; i++) {
        packet->subcells[i] = (int16_t)(packet->y[i] >> shift << 8 | packet->x[i] >> shift);
    }
}

/* Up to SL_GRID_BLOCK entries of a cell. */
typedef struct block {
    const int16_t *rows;
    const int16_t *triangles;
    size_t row_length;
    size_t left; /* From its first to the end of the cell. */
} block;

WIDE_INLINE block block_of(const point_packet *packet, const int16_t *words, size_t i,
                           size_t first) {
    size_t length = packet->cells[i].count;
    const int16_t *rows = words + (size_t)SL_GRID_ROWS * packet->cells[i].first + first;
    return (block){rows, rows + SL_ROW_TRIANGLES * length + first, length, length - first};
}

/* Four cache lines cover a cell of the usual size. */
WIDE_INLINE void fetch_block(block entries) {
    __builtin_prefetch(entries.rows);
    __builtin_prefetch(entries.rows + 32);
    __builtin_prefetch(entries.rows + SL_ROW_OFFSETS * entries.row_length);
    __builtin_prefetch(entries.triangles + 8);
}

WIDE_INLINE shorts block_row(block entries, size_t row) {
    return shorts_load(entries.rows + row * entries.row_length);
}

WIDE_INLINE uint32_t block_word(block entries, uint32_t entry) {
    uint32_t word;
    memcpy(&word, entries.triangles + 2 * (size_t)entry, sizeof word);
    return word;
}

WIDE_INLINE int32_t block_triangle(block entries, uint32_t entry) {
    return (int32_t)(block_word(entries, entry) & ((1U << SL_GRID_TRIANGLE_BITS) - 1));
}

/* A bit for each entry, and chance bits past the cell's end. */
typedef struct entry_bits {
    uint16_t possible;
    uint16_t sure; /* Surely holds the point, and is under its ceiling. */
} entry_bits;

WIDE_INLINE entry_bits filter_entries(const point_packet *packet, size_t i, block entries) {
    shorts subcell = shorts_splat(packet->subcells[i]);
    shorts edges[3];
    for (size_t j = 0; j < 3; j++) {
        edges[j] = shorts_line(block_row(entries, SL_ROW_SLOPES + j), subcell,
                               block_row(entries, SL_ROW_OFFSETS + j));
    }
    shorts inside = shorts_min(edges[0], shorts_min(edges[1], edges[2]));
    shorts tops = block_row(entries, SL_ROW_TOP);
    short_flags possible =
        shorts_at_most(shorts_splat(-SL_GRID_EDGE_ERROR), inside) &
        shorts_at_most(shorts_splat(packet->lowest[i]), tops) &
        shorts_at_most(block_row(entries, SL_ROW_BOTTOM), shorts_splat(packet->highest[i]));
    short_flags sure = shorts_below(shorts_splat(SL_GRID_EDGE_ERROR), inside) &
                       shorts_below(tops, shorts_splat(packet->ceiling[i]));
    return (entry_bits){short_bits(possible), short_bits(sure)};
}

/* The first sure floor hides whatever lies wholly below it. Returns a bit for each entry that is
 * left, and perhaps MORE_BLOCKS. */
WIDE_INLINE uint32_t candidates_of(block entries, entry_bits found) {
    uint32_t hider = (uint32_t)__builtin_ctz(found.sure | MORE_BLOCKS);
    uint32_t real = (uint32_t)(entries.left <= SL_GRID_BLOCK ? entries.left : SL_GRID_BLOCK + 1);
    uint32_t reach = block_word(entries, hider) >> SL_GRID_TRIANGLE_BITS;
    uint32_t hides = -(uint32_t)((hider < real) & (hider < SL_GRID_BLOCK));
    return (found.possible | MORE_BLOCKS) & ((1U << (real ^ ((real ^ reach) & hides))) - 1);
}

#endif
