#include "accel/grid.h"

#include "accel/grid_cells.h"
#include "array.h"
#include "base/sorted_ids.h"

#include <sightline/scene.h>

#include <stdlib.h>

enum {
    /* Entries allowed for each triangle, and besides. Long thin triangles get coarser cells. */
    ENTRIES_PER_TRIANGLE = 3,
    SPARE_ENTRIES = 1 << 18,
    OVERREAD = 2 * SL_GRID_BLOCK + 2,
};

_Static_assert(SL_MAX_TRIANGLES <= 1 << SL_GRID_TRIANGLE_BITS, "an entry must hold any triangle");

typedef struct grid_builder {
    sl_grid_source source;
    SL_ARRAY(sl_grid_cell) cells;
    size_t entry_count;
    int16_t *words;
} grid_builder;

/* Of the cell being filled: from the high bits, 16 of falling top, 32 of triangle and 16 of bottom.
 */
typedef SL_ARRAY(uint64_t) entry_order;

/* Up to a block of a cell's entries, as rows that the compiler can give to vectors. */
typedef struct entry_block {
    size_t count;
    float across[4][SL_GRID_BLOCK], along[4][SL_GRID_BLOCK]; /* The first corner comes again. */
} entry_block;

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
    for (size_t i = 0; i < (block->count + 3) / 4 * 4; i++) {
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

static void heights_of(const sl_grid *grid, const sl_triangle *triangle, int16_t *top,
                       int16_t *bottom) {
    const float heights[3] = {triangle->vertices[0][grid->axes.up],
                              triangle->vertices[1][grid->axes.up],
                              triangle->vertices[2][grid->axes.up]};
    *top = sl_grid_level(grid, sl_maxf(heights[0], sl_maxf(heights[1], heights[2])));
    *bottom = sl_grid_level(grid, sl_minf(heights[0], sl_minf(heights[1], heights[2])));
}

/* By falling top, and then by rising number, which the members already have. */
static void sort_entries(const grid_builder *builder, const sl_grid_part *part, uint64_t *order) {
    uint64_t few[SL_GRID_BLOCK];
    int32_t keys[SL_GRID_BLOCK];
    bool is_few = part->count <= SL_GRID_BLOCK;
    for (size_t i = 0; i < SL_GRID_BLOCK; i++) {
        keys[i] = INT32_MAX;
    }
    for (size_t i = 0; i < part->count; i++) {
        int16_t top, bottom;
        heights_of(builder->source.grid, &builder->source.triangles[part->members[i]], &top,
                   &bottom);
        (is_few ? few : order)[i] =
            (uint64_t)(INT16_MAX - top) << 48 | (uint64_t)part->members[i] << 16 | (uint16_t)bottom;
        keys[i % SL_GRID_BLOCK] = (INT16_MAX - top) * SL_GRID_BLOCK + (int32_t)(i % SL_GRID_BLOCK);
    }
    if (!is_few) {
        sl_sort_ids(order, part->count);
        return;
    }
    for (size_t i = 0; i < part->count; i++) {
        int32_t place = 0;
#pragma GCC unroll 1
        for (size_t j = 0; j < SL_GRID_BLOCK; j++) {
            place += keys[j] < keys[i];
        }
        order[place] = few[i];
    }
}

static void fill_block(const grid_builder *builder, const sl_grid_part *part, const uint64_t *order,
                       size_t first, int16_t *rows) {
    const sl_grid *grid = builder->source.grid;
    size_t count = part->count;
    entry_block block;
    block.count = count - first < SL_GRID_BLOCK ? count - first : SL_GRID_BLOCK;
    for (size_t i = 0; i < (block.count + 3) / 4 * 4; i++) {
        const sl_triangle *triangle =
            &builder->source.triangles[(uint32_t)(order[first + (i < block.count ? i : 0)] >> 16)];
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
    int32_t tops[SL_GRID_BLOCK + 4];
    for (size_t i = 0; i < SL_GRID_BLOCK + 4; i++) {
        tops[i] = INT32_MIN;
    }
    for (size_t i = 0; i <= SL_GRID_BLOCK && first + i < count; i++) {
        tops[i] = INT16_MAX - (int32_t)(order[first + i] >> 48);
    }
    for (size_t i = first; i < first + block.count; i++) {
        int16_t bottom = (int16_t)(uint16_t)order[i];
        uint32_t reach = 0;
#pragma GCC unroll 1
        for (size_t j = 0; j < SL_GRID_BLOCK + 4; j++) {
            reach += tops[j] >= bottom;
        }
        uint32_t word = reach << SL_GRID_TRIANGLE_BITS | (uint32_t)(order[i] >> 16);
        rows[SL_ROW_TOP * count + i] = (int16_t)tops[i - first];
        rows[SL_ROW_BOTTOM * count + i] = bottom;
        memcpy(&rows[SL_ROW_TRIANGLES * count + 2 * i], &word, sizeof word);
    }
}

static void fill_cell(const grid_builder *builder, sl_grid_cell cell, const sl_grid_part *part,
                      uint64_t *order) {
    sort_entries(builder, part, order);
    for (size_t first = 0; first < part->count; first += SL_GRID_BLOCK) {
        fill_block(builder, part, order, first, builder->words + (size_t)SL_GRID_ROWS * cell.first);
    }
}

static bool fill_part(const grid_builder *builder, sl_grid_cell cell, const sl_grid_part *part,
                      entry_order *order);

typedef struct parts_to_fill {
    const grid_builder *builder;
    const sl_grid_division *whole;
    const sl_grid_cell *cells;
} parts_to_fill;

static bool fill_parts(void *context, size_t first, size_t end) {
    const parts_to_fill *job = context;
    entry_order order = {0};
    bool filled = true;
    size_t entries = 0;
    for (size_t i = first; filled && i < end; i++) {
        sl_grid_part part = sl_grid_part_of(job->whole, i);
        filled = fill_part(job->builder, job->cells[i], &part, &order);
        entries += job->cells[i].size >> SL_GRID_COUNT_SHIFT;
    }
    free(order.items);
    sl_team_advance(job->builder->source.team, entries / ENTRIES_PER_TRIANGLE);
    return filled;
}

static bool fill_part(const grid_builder *builder, sl_grid_cell cell, const sl_grid_part *part,
                      entry_order *order) {
    const sl_grid_division *division = part->division;
    if (division) {
        return sl_parallel_for(
            builder->source.team, division->part_count, sl_grid_division_grain(division),
            fill_parts, &(parts_to_fill){builder, division, &builder->cells.items[cell.first]});
    }
    if (!SL_RESERVE(*order, part->count + 1)) {
        return false;
    }
    fill_cell(builder, cell, part, order->items);
    return true;
}

/* Gives each cell its place, and a place for its entries. */
static bool lay_out(grid_builder *builder, size_t cell, sl_grid_part part) {
    const sl_grid_division *division = part.division;
    if (!division) {
        builder->cells.items[cell] = (sl_grid_cell){(uint32_t)builder->entry_count,
                                                    (uint32_t)part.count << SL_GRID_COUNT_SHIFT};
        builder->entry_count += part.count;
        return true;
    }
    size_t first = builder->cells.count;
    builder->cells.items[cell] = (sl_grid_cell){(uint32_t)first, (uint32_t)division->split_bits};
    bool placed = SL_RESERVE(builder->cells, first + division->part_count);
    builder->cells.count += division->part_count;
    for (size_t i = 0; placed && i < division->part_count; i++) {
        placed = lay_out(builder, first + i, sl_grid_part_of(division, i));
    }
    return placed;
}

static void fit_grid(sl_grid *grid, const sl_triangle *triangles, const uint32_t *chosen,
                     size_t count) {
    sl_box bounds = count > 0 ? sl_box_empty() : (sl_box){{0, 0, 0}, {1, 1, 1}};
    for (size_t i = 0; i < count; i++) {
        sl_box box = sl_triangle_box(&triangles[chosen[i]]);
        sl_box_add_box(&bounds, &box);
    }
    float bottom = bounds.min[grid->axes.up];
    float top = bounds.max[grid->axes.up];
    grid->middle_height = (bottom + top) / 2;
    grid->levels_per_unit = 65000 / sl_maxf(top - bottom, 0x1p-60F);
    grid->origin[0] = bounds.min[grid->axes.across];
    grid->origin[1] = bounds.min[grid->axes.along];
    grid->scale =
        ((1 << SL_GRID_BITS) - 1) / sl_max(bounds.max[grid->axes.across] - grid->origin[0],
                                           bounds.max[grid->axes.along] - grid->origin[1]);
}

bool sl_grid_build(sl_grid *grid, sl_pool *pool, sl_team *team, sl_axis up,
                   const sl_triangle *triangles, const uint32_t *chosen, size_t count) {
    *grid = (sl_grid){.axes = sl_plan_axes_for(up)};
    fit_grid(grid, triangles, chosen, count);
    grid_builder builder = {.source = {team, grid, triangles}};
    sl_grid_part root = {{0, 0, SL_GRID_BITS}, chosen, count, NULL};
    if (sl_grid_divide(&builder.source, &root, ENTRIES_PER_TRIANGLE * count + SPARE_ENTRIES) &&
        SL_PUSH(builder.cells, (sl_grid_cell){0}) && lay_out(&builder, 0, root)) {
        grid->words = builder.words = sl_pool_allocate(
            pool, SL_GRID_ROWS * builder.entry_count + OVERREAD, sizeof *builder.words);
    }
    entry_order order = {0};
    if (builder.words && fill_part(&builder, builder.cells.items[0], &root, &order)) {
        grid->cells =
            sl_pool_copy(pool, builder.cells.items, builder.cells.count, sizeof *grid->cells);
    }
    sl_grid_division_free(root.division);
    free(builder.cells.items);
    free(order.items);
    return grid->cells;
}
