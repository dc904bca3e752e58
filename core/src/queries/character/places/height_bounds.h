/* For each cell of a coarse grid, the heights between which all reachable ground lies. They come
 * from steps and drops alone, as if nothing were in the way. That is far cheaper than the flood,
 * and rules out treetops and roofs, which the flood could rule out only by running to its end. */
#ifndef SL_QUERIES_CHARACTER_PLACES_HEIGHT_BOUNDS_H
#define SL_QUERIES_CHARACTER_PLACES_HEIGHT_BOUNDS_H

#include "queries/character/places/reach.h"

enum {
    SL_MAX_HEIGHT_CELLS = 32 /* Along a side. */
};

typedef struct sl_height_range {
    double low, high; /* Empty if low is more. */
} sl_height_range;

typedef struct sl_height_cell {
    sl_height_range wanted; /* Where a walker may get to from the ground in and around the cell. */
    sl_height_range searched;
    sl_height_range found; /* Of the walkable ground that touches what was searched. */
    bool has_cliff;        /* Among what was searched. */
} sl_height_cell;

typedef struct sl_height_bounds {
    sl_vec3 corner; /* The least, in plan. */
    double cell_size;
    int side;
    sl_height_cell cells[SL_MAX_HEIGHT_CELLS * SL_MAX_HEIGHT_CELLS];
} sl_height_bounds;

/* The walker must start on walkable ground. */
void sl_height_bounds_find(sl_height_bounds *bounds, const sl_reach *reach);

/* For a point of the circle, in plan. */
bool sl_height_bounds_hold(const sl_height_bounds *bounds, sl_vec3 point);

#endif
