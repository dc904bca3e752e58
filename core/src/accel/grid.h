/* The plan-view index for ground: square grids, nested where triangles are dense. */
#ifndef SL_ACCEL_GRID_H
#define SL_ACCEL_GRID_H

#include "base/parallel.h"
#include "math/plan.h"
#include "pool.h"

enum {
    SL_GRID_BITS = 30,        /* Plan coordinates become integers of this many bits. */
    SL_GRID_SUBCELL_BITS = 7, /* A cell has 128 by 128 subcells. */
    SL_GRID_BLOCK = 16, /* Entries are read this many at a time, so the last may be overread. */
    SL_GRID_COUNT_SHIFT = 5,
    SL_GRID_SPLIT_MASK = (1 << SL_GRID_COUNT_SHIFT) - 1,
    /* An edge's value at a subcell is a * x + b * y + c, modulo 2^16, and rises inward. It is
     * within this of the true value anywhere in the subcell: 127 for the subcell's size, and 33 for
     * rounding. */
    SL_GRID_EDGE_ERROR = 160,
    /* An entry's 32-bit word is a triangle's index, under its reach: how many entries, from the
     * start of its block, are not wholly below it. One more than a block stands for any more. */
    SL_GRID_TRIANGLE_BITS = 26,
};

/* A cell's entries are stored as these rows of 16-bit words, each as long as the cell's count. They
 * are sorted by falling top. */
enum {
    SL_ROW_TOP, /* As levels. */
    SL_ROW_BOTTOM,
    SL_ROW_SLOPES,                      /* For each edge: a in the low byte, and b in the high. */
    SL_ROW_OFFSETS = SL_ROW_SLOPES + 3, /* For each edge: c. */
    SL_ROW_TRIANGLES = SL_ROW_OFFSETS + 3, /* One row, of 32-bit words. */
    SL_GRID_ROWS = SL_ROW_TRIANGLES + 2,
};

typedef struct sl_grid_cell {
    uint32_t first; /* Entry; in a divided cell, the first of its cells. */
    /* Under SL_GRID_SPLIT_MASK, n if the cell is divided into 2^n by 2^n. Over it, the count of an
     * undivided cell's entries. */
    uint32_t size;
} sl_grid_cell;

typedef struct sl_grid {
    sl_plan_axes axes;
    double origin[2];
    double scale;
    float middle_height;
    float levels_per_unit;
    const sl_grid_cell *cells; /* The first is the root. */
    const int16_t *words;
} sl_grid;

static inline bool sl_grid_is_empty(const sl_grid *grid) {
    return grid->cells->size == 0;
}

/* A height in 16 bits. A greater height never has a lower level. */
static inline int16_t sl_grid_level(const sl_grid *grid, float height) {
    float level = (height - grid->middle_height) * grid->levels_per_unit;
    return (int16_t)sl_minf(sl_maxf(level, INT16_MIN), INT16_MAX);
}

/* Indexes the chosen triangles, which must face up. Returns false when memory ran out. */
bool sl_grid_build(sl_grid *grid, sl_pool *pool, sl_team *team, sl_axis up,
                   const sl_triangle *triangles, const uint32_t *chosen, size_t count);

#endif
