/* A stable sort of numbers by the bits of positive floats. */
#ifndef SL_GAMES_BILLBOARDS_SORT_H
#define SL_GAMES_BILLBOARDS_SORT_H

#include "base/columns.h"

#include <stdint.h>

/* Reorders both columns, with working memory from `spare`. False when that ran out. */
bool sl_sort_by_depth(uint32_t *depths, uint32_t *numbers, size_t count, bool falling,
                      sl_columns *spare);

#endif
