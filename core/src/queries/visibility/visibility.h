/* One camera's look at the world: where its walk starts, and what its views show. These work on
 * scratch->lens and scratch->shut, and return false when memory ran out. */
#ifndef SL_QUERIES_VISIBILITY_VISIBILITY_H
#define SL_QUERIES_VISIBILITY_VISIBILITY_H

#include "base/scratch.h"

/* Accepts SL_OUTDOORS and SL_AUTOMATIC. */
sl_status sl_visibility_check_system(const sl_world *world, int32_t system, sl_error *error);

/* Checks the query, and sets the lens, the shut doors and scratch->starts. */
sl_status sl_visibility_prepare(const sl_world *world, sl_scratch *scratch,
                                const sl_visible_query *query, sl_error *error);

/* Sets scratch->starts. */
bool sl_visibility_start(const sl_world *world, sl_scratch *scratch, int32_t system);

static inline int sl_visibility_face_count(const sl_scratch *scratch) {
    return scratch->lens.all_round ? SL_ALL_ROUND_FACES : 1;
}

/* Runs scratch->walk from the starts. */
bool sl_visibility_walk(const sl_world *world, sl_scratch *scratch, int face);

/* The nodes that the last walk reached. */
static inline const sl_sparse_set *sl_visibility_reached(const sl_scratch *scratch) {
    return &scratch->walk.reached;
}

/* The view after `last`, or with NULL the first, of those that reached the node in the last walk.
 * NULL when there are no more. The node after outdoors, for what is unclustered, has the whole. */
static inline const sl_view *sl_visibility_next_view(const sl_scratch *scratch, uint32_t node,
                                                     const sl_view *last) {
    const sl_traversal *walk = &scratch->walk;
    if (node > walk->world->graph.outdoors) {
        return last ? NULL : &walk->views.items[0];
    }
    int32_t next = last                                      ? last->next
                   : sl_sparse_set_has(&walk->reached, node) ? walk->visits.items[node].passed
                                                             : SL_NONE;
    return next == SL_NONE ? NULL : &walk->views.items[next];
}

/* Whether a view of the last walk shows the box. */
bool sl_visibility_shows(sl_scratch *scratch, const sl_view *view, const sl_box *box);

/* Walks every face. It sets scratch->clusters, and appends the visible objects and movers to
 * scratch->lists, ascending. */
bool sl_visibility_around(const sl_world *world, sl_scratch *scratch, uint32_t layers,
                          bool *widened);

#endif
