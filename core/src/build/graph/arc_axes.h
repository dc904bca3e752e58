/* Choosing the axes along which a widened view is exact. */
#ifndef SL_BUILD_GRAPH_ARC_AXES_H
#define SL_BUILD_GRAPH_ARC_AXES_H

#include "world/graph.h"

/* Sets the graph's arc axes and main axes, from its portals. */
void sl_choose_arc_axes(sl_graph *graph, size_t portal_count);

#endif
