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

/* Of the cell being filled: falling top, and triangle. */
typedef SL_ARRAY(uint64_t) entry_order;

/* Writes the edge's slope at the word, and its offset three rows on. */
static void put_edge(const sl_grid *grid, sl_grid_square square, const float *from, const float *to,
                     int16_t *word, size_t row_length) {
    /* An edge farther from the cell's centre than this misses the cell, and a sum fits 16 bits. */
    const double far = 16400;
    const double middle_subcell = ((1 << SL_GRID_SUBCELL_BITS) - 1) / 2.0;
    double a = (double)from[grid->axes.along] - to[grid->axes.along];
    double b = (double)to[grid->axes.across] - from[grid->axes.across];
    double scale = INT8_MAX / sl_max(fabs(a), fabs(b));
    double half = 1U << (square.bits - 1);
    double x = square.x + half - (from[grid->axes.across] - grid->origin[0]) * grid->scale;
    double y = square.y + half - (from[grid->axes.along] - grid->origin[1]) * grid->scale;
    double center = (a * x + b * y) * scale / (1U << (square.bits - SL_GRID_SUBCELL_BITS));
    long slopes[2] = {lrint(a * scale), lrint(b * scale)};
    word[0] = (int16_t)(slopes[1] * 256 + (slopes[0] & 0xFF));
    word[(SL_ROW_OFFSETS - SL_ROW_SLOPES) * row_length] = (int16_t)lrint(
        sl_min(far, sl_max(-far, center)) - middle_subcell * (double)(slopes[0] + slopes[1]));
}

static void fill_cell(const grid_builder *builder, sl_grid_cell cell, const sl_grid_part *part,
                      uint64_t *order) {
    const sl_grid *grid = builder->source.grid;
    const sl_triangle *triangles = builder->source.triangles;
    size_t count = part->count;
    for (size_t i = 0; i < count; i++) {
        float top = sl_triangle_box(&triangles[part->members[i]]).max[grid->axes.up];
        order[i] = (uint64_t)(INT16_MAX - sl_grid_level(grid, top)) << 32 | part->members[i];
    }
    sl_sort_ids(order, count);
    int16_t *rows = builder->words + (size_t)SL_GRID_ROWS * cell.first;
    for (size_t i = 0; i < count; i++) {
        const sl_triangle *triangle = &triangles[(uint32_t)order[i]];
        sl_box box = sl_triangle_box(triangle);
        rows[SL_ROW_TOP * count + i] = sl_grid_level(grid, box.max[grid->axes.up]);
        rows[SL_ROW_BOTTOM * count + i] = sl_grid_level(grid, box.min[grid->axes.up]);
        for (size_t edge = 0; edge < 3; edge++) {
            put_edge(grid, part->square, triangle->vertices[edge],
                     triangle->vertices[(edge + 1) % 3], &rows[(SL_ROW_SLOPES + edge) * count + i],
                     count);
        }
    }
    for (size_t i = 0; i < count; i++) {
        size_t first = i / SL_GRID_BLOCK * SL_GRID_BLOCK;
        uint32_t reach = 0;
        for (size_t j = first; j < count && j <= first + SL_GRID_BLOCK; j++) {
            reach += rows[SL_ROW_TOP * count + j] >= rows[SL_ROW_BOTTOM * count + i];
        }
        uint32_t word = reach << SL_GRID_TRIANGLE_BITS | (uint32_t)order[i];
        memcpy(&rows[SL_ROW_TRIANGLES * count + 2 * i], &word, sizeof word);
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
