/* Trace: the views that a visibility walk brings to each cluster, for a tool to draw. */
#ifndef SIGHTLINE_TRACE_H
#define SIGHTLINE_TRACE_H

#include <sightline/visibility.h>

/* Each view is a convex pyramid from the eye. View i has the edges from first_edges[i] up to
 * first_edges[i + 1]. An all-round camera's view may come in pieces, one for each face of a cube.
 */
typedef struct sl_trace_result {
    size_t count;
    const int32_t *clusters; /* Or SL_OUTDOORS. */
    /* What it came through: SL_NONE at the start, and between a parent and its child. Views that
     * were merged name one of their portals, and may be wider than it. */
    const int32_t *portals;
    const uint32_t *first_edges;
    const float *edges; /* Unit triples, in order around the view. */
    bool widened;
} sl_trace_result;

#endif
