/* Portal visibility for one camera at a time: where its traversal starts, and what its views show.
 * The steps are begin, set_camera and traverse. Those that return a bool give false when memory ran
 * out or the call was stopped. */
#ifndef SL_QUERIES_VISIBILITY_VISIBILITY_H
#define SL_QUERIES_VISIBILITY_VISIBILITY_H

#include "queries/visibility/traversal.h"
#include "world/context.h"

typedef struct sl_visibility {
    sl_context context;
    sl_traversal traversal;
    sl_sparse_set eye_clusters;  /* Those that contain the eye. */
    sl_sparse_set outer_systems; /* The ancestors of their systems. */
    sl_sparse_set start_nodes;   /* Sorted. */
} sl_visibility;

/* Accepts SL_OUTDOORS and SL_AUTOMATIC in the list, and NULL for it. */
sl_status sl_check_systems(const sl_context *context, const int32_t *systems, size_t count,
                           sl_error *error);

/* Gives the scratch's workspace, with those doors and the instance's shut. */
sl_status sl_visibility_begin(const sl_context *context, const sl_doors *shut,
                              sl_visibility **visibility, sl_error *error);

/* Finds the start nodes. */
bool sl_visibility_set_camera(sl_visibility *visibility, const sl_projection *projection,
                              int32_t system);

/* Checks a query for one camera, and takes both steps above. */
sl_status sl_visibility_prepare(const sl_context *context, const sl_visible_query *query,
                                sl_visibility **visibility, sl_error *error);

bool sl_visibility_traverse(sl_visibility *visibility);

/* The first view of the last traversal that shows the box in that node, or NULL. */
static inline const sl_view *sl_visibility_view_of(const sl_visibility *visibility, uint32_t node,
                                                   const sl_box *box) {
    return SL_KERNEL(visibility->context.scratch->path,
                     sl_find_view_showing)(&visibility->traversal, node, box);
}

#endif
