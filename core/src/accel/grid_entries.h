/* Writing the entries of one of the grid's cells. */
#ifndef SL_ACCEL_GRID_ENTRIES_H
#define SL_ACCEL_GRID_ENTRIES_H

#include "accel/grid_cells.h"
#include "math/kernel.h"

/* Fills the rows of a part that is not divided. `order` is room for a word for each member. */
typedef void sl_grid_cell_kernel(const sl_grid_source *source, const sl_grid_part *part,
                                 uint64_t *order, int16_t *rows);

SL_DECLARE_KERNEL(sl_grid_cell_kernel, sl_fill_grid_cell);

#endif
