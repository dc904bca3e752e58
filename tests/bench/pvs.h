/* The peer of a match's tick: a Quake 3 map's own table of which clusters may see which, its
 * potentially visible set. As a Quake server does, it links each body to the clusters that its box
 * touches, and looks those up in the row of each viewer's cluster. */
#ifndef BENCH_PVS_H
#define BENCH_PVS_H

#include "bench/runners.h"

typedef struct pvs pvs;

/* NULL unless the level is a Quake 3 map that has a table. The bodies must outlive it. */
pvs *pvs_load(const level *map, const runners *bodies);
void pvs_free(pvs *table);

/* The first bodies are the viewers. Returns the number of movers sent to them all. */
size_t pvs_tick(pvs *table, size_t tick, size_t viewer_count);

#endif
