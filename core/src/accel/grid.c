#include "accel/grid.h"

#include "accel/grid_entries.h"
#include "accel/triangle_bounds.h"
#include "array.h"
#include "math/vector_path.h"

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
    sl_vector_path path;
    SL_ARRAY(sl_grid_cell) cells;
    size_t entry_count;
    int16_t *words;
} grid_builder;

/* Room to sort a cell's entries in. */
typedef SL_ARRAY(uint64_t) entry_order;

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
    SL_KERNEL(builder->path, sl_fill_grid_cell)
    (&builder->source, part, order->items, builder->words + (size_t)SL_GRID_ROWS * cell.first);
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

static void fit_grid(sl_grid *grid, sl_box bounds) {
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
    fit_grid(grid, count > 0 ? sl_bounds_of_triangles(team, triangles, chosen, count)
                             : (sl_box){{0, 0, 0}, {1, 1, 1}});
    grid_builder builder = {.source = {team, grid, triangles}, .path = SL_VECTOR_PORTABLE};
    /* A bad SIGHTLINE_VECTOR is reported when a scratch is made. */
    sl_choose_vector_path(SL_VECTOR_AUTO, &builder.path, NULL);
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
