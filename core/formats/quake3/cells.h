#ifndef SL_Q3_CELLS_H
#define SL_Q3_CELLS_H

#include "map.h"

/* Adds the open leaves of the node tree as clusters, and a portal wherever two of them touch. */
void sl_q3_add_cells(sl_q3_map *map);

#endif
