/* The plan-view index for ground: square grids, nested where triangles are dense. */
#ifndef SL_GRID_H
#define SL_GRID_H

#include "math/box.h"
#include "pool.h"

enum {
    SL_GRID_BITS = 30,     /* Plan coordinates become integers of this many bits. */
    SL_GRID_SPOT_BITS = 3, /* A cell has 8 by 8 spots. */
    SL_GRID_BLOCK = 16,    /* Entries are read this many at a time, so the last may be overread. */
    SL_GRID_MAX_ENTRIES = (1 << 27) - 1,
};

/* A cell's entries are stored as these rows, each as long as the cell's count. They are sorted by
 * falling top, then by triangle. */
enum {
    SL_ROW_TOP,
    SL_ROW_BOTTOM,
    SL_ROW_TRIANGLE,
    SL_ROW_SPOTS, /* Two rows: a bit for each spot that the triangle may touch. */
    SL_GRID_ROWS = SL_ROW_SPOTS + 2,
};

typedef union sl_grid_word {
    float height;
    uint32_t bits;
} sl_grid_word;

typedef struct sl_grid_cell {
    uint32_t first;          /* Entry; in a divided cell, the first of its cells. */
    uint32_t count : 27;     /* Of entries. */
    uint32_t split_bits : 5; /* If not 0, the cell is divided into 2^split_bits squared. */
} sl_grid_cell;

/* Which coordinates are the plan's two, right-handed with the third, which is up. */
typedef struct sl_plan_axes {
    int across, along, up;
} sl_plan_axes;

static inline sl_plan_axes sl_plan_axes_for(sl_axis up) {
    return up == SL_AXIS_Y ? (sl_plan_axes){2, 0, 1} : (sl_plan_axes){0, 1, 2};
}

typedef struct sl_grid {
    sl_plan_axes axes;
    double origin[2];
    double scale;
    const sl_grid_cell *cells; /* The first is the root. */
    const sl_grid_word *words;
} sl_grid;

/* The entries that may lie over or under one point. */
typedef struct sl_grid_site {
    const sl_grid_word *rows;
    uint32_t count;
    uint32_t spot; /* 0 to 63. */
} sl_grid_site;

/* A point outside the grid, or not finite, has no entries. */
static inline sl_grid_site sl_grid_locate(const sl_grid *grid, const float point[3]) {
    double across = (point[grid->axes.across] - grid->origin[0]) * grid->scale;
    double along = (point[grid->axes.along] - grid->origin[1]) * grid->scale;
    if (!(across >= 0 && along >= 0 && sl_max(across, along) < 1 << SL_GRID_BITS)) {
        return (sl_grid_site){grid->words, 0, 0};
    }
    /* Each level uses up the top bits. */
    uint32_t x = (uint32_t)across << (32 - SL_GRID_BITS);
    uint32_t y = (uint32_t)along << (32 - SL_GRID_BITS);
    sl_grid_cell cell = grid->cells[0];
    while (cell.split_bits != 0) {
        uint32_t bits = cell.split_bits;
        cell = grid->cells[cell.first + (y >> (32 - bits) << bits) + (x >> (32 - bits))];
        x <<= bits;
        y <<= bits;
    }
    uint32_t shift = 32 - SL_GRID_SPOT_BITS;
    return (sl_grid_site){&grid->words[(size_t)SL_GRID_ROWS * cell.first], cell.count,
                          y >> shift << SL_GRID_SPOT_BITS | x >> shift};
}

/* Indexes the chosen triangles, which must face up, and reorders that list. Returns false when
 * memory ran out. */
bool sl_grid_build(sl_grid *grid, sl_pool *pool, sl_axis up, const sl_triangle *triangles,
                   uint32_t *chosen, size_t count);

#endif
