/* Finding the doors that a query names. */
#ifndef SL_QUERIES_DOORS_H
#define SL_QUERIES_DOORS_H

#include "base/sparse_set.h"
#include "world/world.h"

/* Makes `portals` the set of those doors. */
sl_status sl_doors_find(const sl_world *world, const sl_doors *doors, sl_sparse_set *portals,
                        sl_error *error);

/* The same, with those that the instance has shut. */
sl_status sl_doors_find_shut(const sl_world *world, const sl_doors *doors, sl_sparse_set *portals,
                             sl_error *error);

#endif
