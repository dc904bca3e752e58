/* Dividing the grid's plan into cells, and finding the triangles that touch each. */
#ifndef SL_ACCEL_GRID_CELLS_H
#define SL_ACCEL_GRID_CELLS_H

#include "accel/grid.h"

/* A square of the integer plan. */
typedef struct sl_grid_square {
    uint32_t x, y;
    int bits;
} sl_grid_square;

typedef struct sl_grid_source {
    sl_team *team;
    const sl_grid *grid; /* Only its axes and scales are read. */
    const sl_triangle *triangles;
} sl_grid_source;

/* A cell and the triangles that touch it. */
typedef struct sl_grid_part {
    sl_grid_square square;
    const uint32_t *members;
    size_t count;
    struct sl_grid_division *division; /* NULL if it is left whole. */
} sl_grid_part;

typedef struct sl_grid_division {
    sl_grid_square square;
    int split_bits;
    size_t part_count;
    size_t budget;    /* Of entries, which the parts share out. */
    uint32_t *starts; /* Of each part's members, and the end of the last's. */
    uint32_t *members;
    struct sl_grid_division *divisions[]; /* For each part. */
} sl_grid_division;

static inline sl_grid_part sl_grid_part_of(const sl_grid_division *whole, size_t index) {
    int bits = whole->square.bits - whole->split_bits;
    uint32_t column = (uint32_t)index & ((1U << whole->split_bits) - 1);
    uint32_t row = (uint32_t)index >> whole->split_bits;
    return (sl_grid_part){
        {whole->square.x + (column << bits), whole->square.y + (row << bits), bits},
        whole->members + whole->starts[index],
        whole->starts[index + 1] - whole->starts[index],
        whole->divisions[index]};
}

/* How many of its parts are worth a thread. */
size_t sl_grid_division_grain(const sl_grid_division *whole);

/* Divides the part as far as that pays, into cells with at most `budget` entries in all. Returns
 * false when memory ran out. Free its division either way. */
bool sl_grid_divide(const sl_grid_source *source, sl_grid_part *part, size_t budget);

/* Accepts NULL. */
void sl_grid_division_free(sl_grid_division *division);

#endif
