/* The faces in a box, or near a segment. The filter's bodies are those of its first item. Each
 * function returns false if a visit did, or if the work was stopped. */
#ifndef SL_COLLIDE_OVERLAP_H
#define SL_COLLIDE_OVERLAP_H

#include "collide/filter.h"

/* Visits every face that touches the box, and none whose own box does not. The box must be finite
 * along some axis. */
bool sl_overlap_box(const sl_context *context, const sl_filter *filter, sl_box box,
                    sl_visitor *visit, void *data);

/* The same for the objects that are where they were loaded: no doors, and nothing that has moved.
 */
bool sl_overlap_static(const sl_context *context, const sl_filter *filter, sl_box box,
                       sl_visitor *visit, void *data);

/* The same for one placed mesh. Unless that is flattened, the filter is not consulted. */
bool sl_overlap_mesh(const sl_context *context, const sl_filter *filter,
                     const sl_placed_mesh *placed, sl_box box, sl_visitor *visit, void *data);

/* Visits at least the faces that come within the radius of the segment, along each axis. */
bool sl_overlap_segment(const sl_context *context, const sl_filter *filter, const float from[3],
                        const float to[3], double radius, sl_visitor *visit, void *data);

/* Returns false to end the search. */
typedef bool sl_mesh_visitor(void *data, const sl_placed_mesh *placed);

/* Visits the movers and moved objects whose bounds touch the box. */
bool sl_overlap_movers(const sl_context *context, const sl_filter *filter, sl_box box,
                       sl_mesh_visitor *visit, void *data);

#endif
