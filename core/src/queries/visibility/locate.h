/* Which system and clusters a moving object is put in. */
#ifndef SL_QUERIES_VISIBILITY_LOCATE_H
#define SL_QUERIES_VISIBILITY_LOCATE_H

#include "base/sparse_set.h"
#include "queries/visibility/cluster_overlap.h"
#include "world/context.h"

enum {
    /* Anything in more clusters is treated as unclustered, which can only show it more. */
    SL_MAX_CLUSTER_LINKS = 256
};

/* SL_AUTOMATIC unless the highest ground at or under the box's centre is tied to a system. */
int32_t sl_system_by_ground(const sl_context *context, const sl_box *box);

/* The nodes that the box belongs to, valid until the next call. It turns SL_AUTOMATIC into a
 * system, by the clusters alone. NULL when memory ran out or the call was stopped. */
sl_sparse_set *sl_locate_box(const sl_context *context, const sl_box *box, int32_t *system);

/* The working memory of that, for the build, which has no scratch. It starts filled with zeros. */
typedef struct sl_locator {
    sl_sparse_set nodes; /* The result. */
    sl_sparse_set outer_systems;
    sl_polygon_stack pending;
    size_t overlapped_count;
    int32_t overlapped[SL_MAX_CLUSTER_LINKS + 1]; /* Clusters of any system, ascending. */
} sl_locator;

/* As sl_locate_box. False in place of NULL. */
bool sl_locator_run(sl_locator *locator, const sl_world_data *world, const sl_box *box,
                    int32_t *system, sl_work *work);

void sl_locator_free(void *locator);

#endif
