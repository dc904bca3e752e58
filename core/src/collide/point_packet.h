/* Finds each point's cell, and filters the cell's entries in 16 bits. Points go in packets. Each
 * pass is a short loop with no branch, so that the work for many points overlaps. */
#ifndef SL_COLLIDE_POINT_PACKET_H
#define SL_COLLIDE_POINT_PACKET_H

#include "collide/grid_cast.h"
#include "collide/wide_floors.h"
#include "math/wide_short.h"

enum {
    LOOK_AHEAD = 32, /* Points whose entries are on their way to the cache. */
    CACHE_LINE = 64,
    MORE_BLOCKS = 1 << SL_GRID_BLOCK, /* Beside a block's candidates. */
};

_Static_assert(PACKET_POINTS + LOOK_AHEAD <= PACKET_ROW, "a row has room to look ahead");

typedef struct point_packet {
    _Alignas(64) float across[PACKET_ROW], along[PACKET_ROW], level[PACKET_ROW];
    uint32_t valid[PACKET_ROW];            /* Every bit, or none. */
    uint32_t x[PACKET_ROW], y[PACKET_ROW]; /* In its cell, from the top bit. */
    /* Its cell. Once that is found, they become its first word and its count of entries. */
    uint32_t firsts[PACKET_ROW], sizes[PACKET_ROW];
    /* Each of these has 16 bits twice, which is quicker to give to every lane. */
    uint32_t subcells[PACKET_ROW];
    uint32_t highest[PACKET_ROW], lowest[PACKET_ROW]; /* Levels. */
    size_t count;
} point_packet;

WIDE_INLINE void prefetch_lines(const void *first, size_t count) {
    for (size_t i = 0; i < count; i++) {
        __builtin_prefetch((const char *)first + CACHE_LINE * i);
    }
}

WIDE_INLINE uint32_t twice(uint32_t value) {
    return value << 16 | (value & UINT16_MAX);
}

/* A point off the grid takes the nearest cell, where the exact test will refuse it. */
WIDE_INLINE void store_places(uint32_t *places, const sl_grid *grid, int axis,
                              const float *values) {
    doubles place = (doubles_load(values) - grid->origin[axis]) * grid->scale;
    half_wide_int whole =
        __builtin_convertvector(doubles_clamp(place, 0, (1 << SL_GRID_BITS) - 1), half_wide_int);
    whole <<= 32 - SL_GRID_BITS;
    memcpy(places, &whole, sizeof whole);
}

WIDE_INLINE void split_points(float *restrict x, float *restrict y, float *restrict z,
                              const float *restrict points, size_t count) {
    for (size_t i = 0; i < count; i++) {
        x[i] = points[3 * i];
        y[i] = points[3 * i + 1];
        z[i] = points[3 * i + 2];
    }
}

/* sl_grid_level, step for step, and then `twice`. */
WIDE_INLINE void store_levels(uint32_t *levels, const sl_grid *grid, wide heights) {
    wide level = (heights - grid->middle_height) * grid->levels_per_unit;
    level = wide_min(wide_max(level, wide_splat(INT16_MIN)), wide_splat(INT16_MAX));
    typedef uint32_t wide_words __attribute__((vector_size(sizeof(wide))));
    wide_words whole = (wide_words) __builtin_convertvector(level, wide_int);
    whole = whole << 16 | (whole & UINT16_MAX);
    memcpy(levels, &whole, sizeof whole);
}

WIDE_INLINE void take_points(point_packet *restrict packet, const sl_grid *given,
                             const sl_ground_rules *rules, const float *restrict points) {
    const sl_grid grid = *given;
    const size_t count = packet->count;
    bool y_up = grid.axes.up == 1;
    split_points(y_up ? packet->along : packet->across, y_up ? packet->level : packet->along,
                 y_up ? packet->across : packet->level, points, count);
    float below = (float)rules->below;
    float reach = (float)((rules->above + rules->tolerance) * (1 + 0x1p-22));
    memset(packet->across + count, 0, sizeof(wide));
    memset(packet->along + count, 0, sizeof(wide));
    memset(packet->level + count, 0, sizeof(wide));
    for (size_t first = 0; first < count; first += WIDE_LANES) {
        wide level = wide_load(packet->level + first);
        wide3 size = {wide_abs(wide_load(packet->across + first)),
                      wide_abs(wide_load(packet->along + first)), wide_abs(level)};
        wide_int valid = (size.x <= SL_MAX_COORDINATE) & (size.y <= SL_MAX_COORDINATE) &
                         (size.z <= SL_MAX_COORDINATE);
        memcpy(packet->valid + first, &valid, sizeof valid);
        /* Well over the rules' own slack, to cover the rounding of these sums too. */
        wide slack = 0x1p-20F * (size.x + size.y + size.z) + 0x1p-120F;
        store_levels(packet->highest + first, &grid, level + slack + reach);
        store_levels(packet->lowest + first, &grid, level - slack - below);
    }
    for (size_t first = 0; first < count; first += DOUBLE_LANES) {
        store_places(packet->x + first, &grid, 0, packet->across + first);
        store_places(packet->y + first, &grid, 1, packet->along + first);
    }
}

/* Lists the points whose word has a bit of the mask. The list needs room for a vector more. */
WIDE_INLINE size_t list_points(uint32_t *list, const uint32_t *words, uint32_t mask, size_t count) {
    size_t listed = 0;
    for (size_t first = 0; first < count; first += WIDE_LANES) {
        listed += wide_keep(list + listed, wide_lane_numbers() + (int32_t)first,
                            wide_shares(words + first, mask) & wide_first_lanes(count - first));
    }
    return listed;
}

/* Each level of the grid uses up the top bits of x and y. */
WIDE_INLINE uint32_t part_of(uint32_t bits, uint32_t x, uint32_t y) {
    return (y >> 1 >> (31 - bits) << bits) + (x >> 1 >> (31 - bits));
}

WIDE_INLINE void find_cells(point_packet *restrict packet, const sl_grid_cell *cells) {
    const size_t count = packet->count;
    const uint32_t root_bits = cells[0].size & SL_GRID_SPLIT_MASK;
    uint32_t parts[PACKET_POINTS];
    for (size_t i = 0; i < count; i++) {
        parts[i] = part_of(root_bits, packet->x[i], packet->y[i]) + (root_bits != 0);
    }
    sl_grid_cell found[PACKET_POINTS];
#pragma GCC unroll 4
    for (size_t i = 0; i < count; i++) {
        found[i] = cells[parts[i]];
    }
    for (size_t i = 0; i < count; i++) {
        packet->x[i] <<= root_bits;
        packet->y[i] <<= root_bits;
        packet->firsts[i] = found[i].first;
        packet->sizes[i] = found[i].size;
    }
    uint32_t descending[PACKET_ROW];
    for (size_t left = list_points(descending, packet->sizes, SL_GRID_SPLIT_MASK, count);
         left > 0;) {
        size_t deeper = 0;
        for (size_t j = 0; j < left; j++) {
            uint32_t i = descending[j];
            uint32_t bits = packet->sizes[i];
            sl_grid_cell cell =
                cells[packet->firsts[i] + part_of(bits, packet->x[i], packet->y[i])];
            packet->firsts[i] = cell.first;
            packet->sizes[i] = cell.size;
            packet->x[i] <<= bits;
            packet->y[i] <<= bits;
            descending[deeper] = i;
            deeper += (cell.size & SL_GRID_SPLIT_MASK) != 0;
        }
        left = deeper;
    }
    const int shift = 32 - SL_GRID_SUBCELL_BITS;
    for (size_t i = 0; i < count; i++) {
        packet->subcells[i] = twice(packet->y[i] >> shift << 8 | packet->x[i] >> shift);
        packet->sizes[i] = packet->sizes[i] >> SL_GRID_COUNT_SHIFT & packet->valid[i];
        packet->firsts[i] *= SL_GRID_ROWS;
    }
}

/* A bit for each entry of a block of the point's cell that may be a floor there. The bits past the
 * cell's end are set by chance. The lowest level need not be tested if there is none. */
WIDE_INLINE uint32_t filter_block(const point_packet *packet, size_t i, const int16_t *block,
                                  bool has_lowest) {
    size_t length = packet->sizes[i];
    const int16_t *slopes = block + SL_ROW_SLOPES * length;
    const int16_t *offsets = block + SL_ROW_OFFSETS * length;
    shorts subcell = shorts_splat_pair(packet->subcells[i]);
    shorts edges[3];
#pragma GCC unroll 3
    for (size_t j = 0; j < 3; j++) {
        edges[j] = shorts_line(shorts_load(slopes + j * length), subcell,
                               shorts_load(offsets + j * length));
    }
    shorts inside = shorts_min(edges[0], shorts_min(edges[1], edges[2]));
    short_flags possible = shorts_below(shorts_splat(-SL_GRID_EDGE_ERROR - 1), inside) &
                           shorts_at_most(shorts_load(block + SL_ROW_BOTTOM * length),
                                          shorts_splat_pair(packet->highest[i]));
    if (has_lowest) {
        possible &= shorts_at_most(shorts_splat_pair(packet->lowest[i]),
                                   shorts_load(block + SL_ROW_TOP * length));
    }
    return short_bits(possible);
}

/* Drops the chance bits, where that many entries are left, and adds MORE_BLOCKS if there are. */
WIDE_INLINE uint32_t candidates_of(uint32_t filtered, uint32_t left) {
    return (filtered | MORE_BLOCKS) &
           ((1U << (left <= SL_GRID_BLOCK ? left : SL_GRID_BLOCK + 1)) - 1);
}

/* As __builtin_ctz, for bits below 2^24, in a form that compilers turn into vectors. */
WIDE_INLINE uint32_t lowest_bit(uint32_t bits) {
    float power = (float)(int32_t)(bits & -bits);
    memcpy(&bits, &power, sizeof bits);
    return (bits >> 23) - 127;
}

/* An entry's triangle and reach. */
WIDE_INLINE uint32_t entry_word(const point_packet *packet, const int16_t *words, size_t i,
                                uint32_t entry) {
    uint32_t word;
    memcpy(&word, words + packet->firsts[i] + SL_ROW_TRIANGLES * packet->sizes[i] + 2 * entry,
           sizeof word);
    return word;
}

WIDE_INLINE int32_t triangle_of(uint32_t word) {
    return (int32_t)(word & ((1U << SL_GRID_TRIANGLE_BITS) - 1));
}

/* The candidates that are not wholly below the entry. */
WIDE_INLINE uint32_t within_reach(uint32_t word) {
    return (1U << (word >> SL_GRID_TRIANGLE_BITS & 31)) - 1;
}

#endif
