#include "accel/grid_entries.h"

#include "base/sorted_ids.h"
#include "math/wide.h"

/* Up to a block of a cell's entries, as rows that the compiler can give to vectors. */
typedef struct entry_block {
    size_t count;
    float across[4][SL_GRID_BLOCK], along[4][SL_GRID_BLOCK]; /* The first corner comes again. */
} entry_block;

static inline size_t padded(size_t count) {
    return (count + WIDE_LANES - 1) / WIDE_LANES * WIDE_LANES;
}

/* Of a number whose size is under 2^16. */
static inline int32_t nearest_whole(double value) {
    return (int32_t)(value + 65536.5) - 65536;
}

static void put_edges(const sl_grid *grid, sl_grid_square square, const entry_block *block,
                      size_t edge, int16_t *restrict slopes, int16_t *restrict offsets) {
    /* An edge farther from the cell's centre than this misses the cell, and a sum fits 16 bits. */
    const double far = 16400;
    const double middle_subcell = ((1 << SL_GRID_SUBCELL_BITS) - 1) / 2.0;
    double half = 1U << (square.bits - 1);
    double to_subcells = 1.0 / (1U << (square.bits - SL_GRID_SUBCELL_BITS));
    int32_t words[2][SL_GRID_BLOCK] = {{0}};
    for (size_t i = 0; i < padded(block->count); i++) {
        double a = (double)block->along[edge][i] - block->along[edge + 1][i];
        double b = (double)block->across[edge + 1][i] - block->across[edge][i];
        double scale = INT8_MAX / sl_max(fabs(a), fabs(b));
        double x = square.x + half - (block->across[edge][i] - grid->origin[0]) * grid->scale;
        double y = square.y + half - (block->along[edge][i] - grid->origin[1]) * grid->scale;
        double center = (a * x + b * y) * scale * to_subcells;
        int32_t rounded[2] = {nearest_whole(a * scale), nearest_whole(b * scale)};
        words[0][i] = rounded[1] * 256 + (rounded[0] & 0xFF);
        words[1][i] = nearest_whole(sl_min(far, sl_max(-far, center)) -
                                    middle_subcell * (rounded[0] + rounded[1]));
    }
    for (size_t i = 0; i < block->count; i++) {
        slopes[i] = (int16_t)words[0][i];
        offsets[i] = (int16_t)words[1][i];
    }
}

/* For each of a block of numbers, how many of the others are less. */
static inline void count_less(const int32_t *others, size_t other_count,
                              const int32_t numbers[SL_GRID_BLOCK], int32_t counts[SL_GRID_BLOCK]) {
    for (size_t first = 0; first < SL_GRID_BLOCK; first += WIDE_LANES) {
        wide_int some, count = {0};
        memcpy(&some, numbers + first, sizeof some);
        for (size_t i = 0; i < other_count; i++) {
            count -= others[i] < some;
        }
        memcpy(counts + first, &count, sizeof count);
    }
}

/* From the high bits, an entry's word has 16 of falling top, 32 of triangle and 16 of bottom. */
static void make_words(const sl_grid_source *source, const uint32_t *members, size_t count,
                       uint64_t *words) {
    const sl_grid *grid = source->grid;
    float heights[2][SL_GRID_BLOCK] = {{0}};
    for (size_t i = 0; i < count; i++) {
        const float(*vertices)[3] = source->triangles[members[i]].vertices;
        int up = grid->axes.up;
        heights[0][i] = sl_maxf(vertices[0][up], sl_maxf(vertices[1][up], vertices[2][up]));
        heights[1][i] = sl_minf(vertices[0][up], sl_minf(vertices[1][up], vertices[2][up]));
    }
    int16_t tops[SL_GRID_BLOCK], bottoms[SL_GRID_BLOCK];
    for (size_t i = 0; i < SL_GRID_BLOCK; i++) {
        tops[i] = sl_grid_level(grid, heights[0][i]);
        bottoms[i] = sl_grid_level(grid, heights[1][i]);
    }
    for (size_t i = 0; i < count; i++) {
        words[i] = (uint64_t)(INT16_MAX - tops[i]) << 48 | (uint64_t)members[i] << 16 |
                   (uint16_t)bottoms[i];
    }
}

static size_t block_count(const sl_grid_part *part, size_t first) {
    return part->count - first < SL_GRID_BLOCK ? part->count - first : SL_GRID_BLOCK;
}

/* By falling top, and then by rising number, which the members already have. */
static void sort_entries(const sl_grid_source *source, const sl_grid_part *part, uint64_t *order) {
    if (part->count > SL_GRID_BLOCK) {
        for (size_t first = 0; first < part->count; first += SL_GRID_BLOCK) {
            make_words(source, part->members + first, block_count(part, first), order + first);
        }
        sl_sort_ids(order, part->count);
        return;
    }
    uint64_t words[SL_GRID_BLOCK] = {0};
    make_words(source, part->members, part->count, words);
    int32_t keys[SL_GRID_BLOCK], places[SL_GRID_BLOCK];
    for (int32_t i = 0; i < SL_GRID_BLOCK; i++) {
        keys[i] = (int32_t)(words[i] >> 48) * SL_GRID_BLOCK + i;
    }
    count_less(keys, part->count, keys, places);
    for (size_t i = 0; i < part->count; i++) {
        order[places[i]] = words[i];
    }
}

static void fill_block(const sl_grid_source *source, const sl_grid_part *part,
                       const uint64_t *order, size_t first, int16_t *rows) {
    const sl_grid *grid = source->grid;
    size_t count = part->count;
    entry_block block;
    block.count = block_count(part, first);
    /* Unused lanes hold a triangle too, so that no edge has a length of 0. */
    for (size_t corner = 0; corner < 4; corner++) {
        for (size_t i = 0; i < SL_GRID_BLOCK; i++) {
            block.across[corner][i] = corner == 1 ? 1.0F : 0.0F;
            block.along[corner][i] = corner == 2 ? 1.0F : 0.0F;
        }
    }
    for (size_t i = 0; i < block.count; i++) {
        const sl_triangle *triangle = &source->triangles[(uint32_t)(order[first + i] >> 16)];
        for (size_t corner = 0; corner < 4; corner++) {
            block.across[corner][i] = triangle->vertices[corner % 3][grid->axes.across];
            block.along[corner][i] = triangle->vertices[corner % 3][grid->axes.along];
        }
    }
    for (size_t edge = 0; edge < 3; edge++) {
        put_edges(grid, part->square, &block, edge, &rows[(SL_ROW_SLOPES + edge) * count + first],
                  &rows[(SL_ROW_OFFSETS + edge) * count + first]);
    }
    /* A reach also counts the first entry of the next block. */
    size_t top_count = block.count + (first + block.count < count);
    int32_t tops[SL_GRID_BLOCK + 1], bottoms[SL_GRID_BLOCK] = {0}, below[SL_GRID_BLOCK];
    for (size_t i = 0; i < top_count; i++) {
        tops[i] = INT16_MAX - (int32_t)(order[first + i] >> 48);
    }
    for (size_t i = 0; i < block.count; i++) {
        bottoms[i] = (int16_t)(uint16_t)order[first + i];
    }
    count_less(tops, top_count, bottoms, below);
    for (size_t i = 0; i < block.count; i++) {
        uint32_t reach = (uint32_t)top_count - (uint32_t)below[i];
        uint32_t word = reach << SL_GRID_TRIANGLE_BITS | (uint32_t)(order[first + i] >> 16);
        rows[SL_ROW_TOP * count + first + i] = (int16_t)tops[i];
        rows[SL_ROW_BOTTOM * count + first + i] = (int16_t)bottoms[i];
        memcpy(&rows[SL_ROW_TRIANGLES * count + 2 * (first + i)], &word, sizeof word);
    }
}

void WIDE_NAME(sl_fill_grid_cell)(const sl_grid_source *source, const sl_grid_part *part,
                                  uint64_t *order, int16_t *rows) {
    sort_entries(source, part, order);
    for (size_t first = 0; first < part->count; first += SL_GRID_BLOCK) {
        fill_block(source, part, order, first, rows);
    }
}
