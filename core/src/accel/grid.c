#include "accel/grid.h"

#include "array.h"
#include "base/sorted_ids.h"
#include "pages.h"

#include <sightline/scene.h>

#include <stdlib.h>

enum {
    /* Entries allowed for each triangle, and besides. Long thin triangles get coarser cells. */
    ENTRIES_PER_TRIANGLE = 3,
    SPARE_ENTRIES = 1 << 18,
    TRIANGLES_PER_CELL = 6,
    FINE_CELLS = 1 << 16,
    MAX_SPLIT_BITS = 11,
    OVERREAD = 2 * SL_GRID_BLOCK + 2,
};

_Static_assert(SL_MAX_TRIANGLES <= 1 << SL_GRID_TRIANGLE_BITS, "an entry must hold any triangle");

typedef struct grid_builder {
    sl_team *team;
    const sl_grid *grid;
    const sl_triangle *triangles;
    SL_ARRAY(sl_grid_cell) cells;
    int16_t *words; /* With room for the whole budget, which cells share out among their parts. */
    size_t entry_count;
    SL_ARRAY(uint64_t) order; /* Of the cell being filled: falling top, and triangle. */
} grid_builder;

/* A square of the integer plan. */
typedef struct plan_square {
    uint32_t x, y;
    int bits;
} plan_square;

/* A triangle in the integer plan, relative to a square, with its corners by rising y. */
typedef struct footprint {
    double x[3], y[3];
    double slopes[3]; /* Of the edges 0-1, 0-2 and 1-2, in x for each y. */
} footprint;

/* Covers the rounding of the conversion and of the spans, which is far less. */
static const double margin = 1.0 / 16;

static footprint footprint_of(const grid_builder *builder, uint32_t triangle, plan_square square) {
    const sl_grid *grid = builder->grid;
    const float(*vertices)[3] = builder->triangles[triangle].vertices;
    footprint shape;
    for (int i = 0; i < 3; i++) {
        double y = (vertices[i][grid->axes.along] - grid->origin[1]) * grid->scale - square.y;
        int place = i;
        for (; place > 0 && y < shape.y[place - 1]; place--) {
            shape.x[place] = shape.x[place - 1];
            shape.y[place] = shape.y[place - 1];
        }
        shape.x[place] =
            (vertices[i][grid->axes.across] - grid->origin[0]) * grid->scale - square.x;
        shape.y[place] = y;
    }
    for (int edge = 0; edge < 3; edge++) {
        double rise = shape.y[edge == 0 ? 1 : 2] - shape.y[edge / 2];
        shape.slopes[edge] = rise > 0 ? (shape.x[edge == 0 ? 1 : 2] - shape.x[edge / 2]) / rise : 0;
    }
    return shape;
}

typedef struct span {
    int first, last;
} span;

/* The strips, each `step` wide, that an interval touches. */
static inline span strips_between(double low, double high, double step, int count) {
    double first = sl_max(0, (low - margin) * (1 / step));
    double last = sl_min(count - 1, (high + margin) * (1 / step));
    return last < 0 || first >= count ? (span){0, -1} : (span){(int)first, (int)last};
}

static span rows_of(const footprint *shape, double step, int count) {
    return strips_between(shape->y[0], shape->y[2], step, count);
}

static inline span columns_in_row(const footprint *shape, int row, double step, int count) {
    double bottom = row * step - margin;
    double top = (row + 1) * step + margin;
    double low = INFINITY;
    double high = -INFINITY;
    for (int edge = 0; edge < 3; edge++) {
        int a = edge / 2;
        int b = edge == 0 ? 1 : 2;
        if (shape->y[a] > top || shape->y[b] < bottom) {
            continue;
        }
        double slope = shape->slopes[edge];
        double from = shape->x[a] + slope * sl_max(0, bottom - shape->y[a]);
        double to = shape->x[b] - slope * sl_max(0, shape->y[b] - top);
        low = sl_min(low, sl_min(from, to));
        high = sl_max(high, sl_max(from, to));
    }
    return strips_between(low, high, step, count);
}

/* Writes the edge's slope at the word, and its offset three rows on. */
static void put_edge(const sl_grid *grid, plan_square square, const float *from, const float *to,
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

static bool fill_cell(grid_builder *builder, size_t cell, plan_square square,
                      const uint32_t *members, size_t count) {
    if (!SL_RESERVE(builder->order, count + 1)) {
        return false;
    }
    const sl_grid *grid = builder->grid;
    uint64_t *order = builder->order.items;
    for (size_t i = 0; i < count; i++) {
        float top = sl_triangle_box(&builder->triangles[members[i]]).max[grid->axes.up];
        order[i] = (uint64_t)(INT16_MAX - sl_grid_level(grid, top)) << 32 | members[i];
    }
    sl_sort_ids(order, count);
    int16_t *rows = builder->words + SL_GRID_ROWS * builder->entry_count;
    builder->cells.items[cell] =
        (sl_grid_cell){(uint32_t)builder->entry_count, (uint32_t)count << SL_GRID_COUNT_SHIFT};
    builder->entry_count += count;
    for (size_t i = 0; i < count; i++) {
        const sl_triangle *triangle = &builder->triangles[(uint32_t)order[i]];
        sl_box box = sl_triangle_box(triangle);
        rows[SL_ROW_TOP * count + i] = sl_grid_level(grid, box.max[grid->axes.up]);
        rows[SL_ROW_BOTTOM * count + i] = sl_grid_level(grid, box.min[grid->axes.up]);
        for (size_t edge = 0; edge < 3; edge++) {
            put_edge(grid, square, triangle->vertices[edge], triangle->vertices[(edge + 1) % 3],
                     &rows[(SL_ROW_SLOPES + edge) * count + i], count);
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
    return true;
}

/* Advances the place of each part that a member touches, storing the member there if there are
 * lists. Returns the number of entries, but stops once that passes the budget. */
static size_t distribute(const grid_builder *builder, plan_square square, int split_bits,
                         const uint32_t *members, size_t count, size_t budget, uint32_t *places,
                         uint32_t *lists) {
    int side = 1 << split_bits;
    double step = (double)(1U << (square.bits - split_bits));
    size_t total = 0;
    for (size_t i = 0; i < count && total <= budget; i++) {
        footprint shape = footprint_of(builder, members[i], square);
        span rows = rows_of(&shape, step, side);
        for (int row = rows.first; row <= rows.last; row++) {
            span columns = columns_in_row(&shape, row, step, side);
            for (int column = columns.first; column <= columns.last; column++, total++) {
                uint32_t place = places[row * side + column]++;
                if (lists) {
                    lists[place] = members[i];
                }
            }
        }
    }
    return total;
}

static bool add_cell(grid_builder *builder, size_t cell, plan_square square,
                     const uint32_t *members, size_t count, size_t budget);

/* `places` holds each part's count. */
static bool divide(grid_builder *builder, size_t cell, plan_square square, int split_bits,
                   const uint32_t *members, size_t count, size_t budget, uint32_t *places) {
    size_t parts = (size_t)1 << 2 * split_bits;
    size_t first = builder->cells.count;
    uint32_t total = 0;
    for (size_t i = 0; i < parts; i++) {
        total += places[i];
        places[i] = total - places[i];
    }
    uint32_t *lists = calloc(total + 1, sizeof *lists);
    bool built = lists && SL_RESERVE(builder->cells, first + parts);
    if (built) {
        builder->cells.count += parts;
        builder->cells.items[cell] = (sl_grid_cell){(uint32_t)first, (uint32_t)split_bits};
        distribute(builder, square, split_bits, members, count, budget, places, lists);
    }
    int bits = square.bits - split_bits;
    for (uint32_t i = 0, start = 0; built && i < parts; start = places[i++]) {
        plan_square part = {square.x + ((i & ((1U << split_bits) - 1)) << bits),
                            square.y + (i >> split_bits << bits), bits};
        size_t share = places[i] - start;
        built = add_cell(builder, first + i, part, lists + start, share,
                         share > 0 ? budget * share / total : 0);
    }
    free(lists);
    return built;
}

/* A small level can afford a fine root, which spares most points a nested grid. */
static size_t parts_wanted(plan_square square, size_t count) {
    size_t usual = (count + TRIANGLES_PER_CELL - 1) / TRIANGLES_PER_CELL;
    size_t fine = square.bits < SL_GRID_BITS ? 0
                  : 10 * usual < FINE_CELLS  ? 10 * usual
                                             : FINE_CELLS;
    return fine > usual ? fine : usual;
}

static bool add_cell(grid_builder *builder, size_t cell, plan_square square,
                     const uint32_t *members, size_t count, size_t budget) {
    int split_bits = 0;
    while (count > SL_GRID_BLOCK && split_bits < MAX_SPLIT_BITS &&
           split_bits < square.bits - SL_GRID_SUBCELL_BITS &&
           (size_t)1 << 2 * split_bits < parts_wanted(square, count)) {
        split_bits++;
    }
    for (; split_bits > 0; split_bits--) {
        uint32_t *places = calloc((size_t)1 << 2 * split_bits, sizeof *places);
        if (!places) {
            return false;
        }
        size_t total =
            distribute(builder, square, split_bits, members, count, budget, places, NULL);
        /* Stacked floors land in every part, and dividing them gains nothing. */
        bool pays = total <= budget && 4 * total <= 3 * count << 2 * split_bits;
        bool built =
            pays && divide(builder, cell, square, split_bits, members, count, budget, places);
        free(places);
        if (pays) {
            return built;
        }
    }
    return fill_cell(builder, cell, square, members, count);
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
    grid_builder builder = {.team = team, .grid = grid, .triangles = triangles};
    fit_grid(grid, triangles, chosen, count);
    size_t budget = ENTRIES_PER_TRIANGLE * count + SPARE_ENTRIES;
    /* What is left over is never touched, and so costs nothing. */
    builder.words = malloc((SL_GRID_ROWS * budget + OVERREAD) * sizeof *builder.words);
    sl_prefer_huge_pages(builder.words,
                         SL_GRID_ROWS * count * sizeof *builder.words * ENTRIES_PER_TRIANGLE);
    if (builder.words && SL_PUSH(builder.cells, (sl_grid_cell){0}) &&
        add_cell(&builder, 0, (plan_square){0, 0, SL_GRID_BITS}, chosen, count, budget)) {
        size_t used = SL_GRID_ROWS * builder.entry_count;
        memset(builder.words + used, 0, OVERREAD * sizeof *builder.words);
        grid->words = sl_pool_adopt(pool, builder.words, (used + OVERREAD) * sizeof *builder.words);
        grid->cells =
            sl_pool_copy(pool, builder.cells.items, builder.cells.count, sizeof *grid->cells);
    } else {
        free(builder.words);
    }
    free(builder.cells.items);
    free(builder.order.items);
    return grid->cells && grid->words;
}
