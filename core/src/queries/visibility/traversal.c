/* Setting up and freeing a traversal. */
#include "queries/visibility/traversal.h"

#include <stdlib.h>

/* A camera with a screen takes over the last two axes, for the edges of that screen. */
static void set_arc_axes(sl_traversal *traversal) {
    const sl_projection *projection = &traversal->projection;
    traversal->arc_axes = traversal->world->graph.arc_axes;
    if (!projection->all_round) {
        sl_arc_axes_set(&traversal->arc_axes, SL_ARC_AXES - 1, projection->depth,
                        sl_normalize(projection->across));
        sl_arc_axes_set(&traversal->arc_axes, SL_ARC_AXES - 2, projection->depth,
                        sl_normalize(projection->upward));
    }
}

/* The counts of `cached_ranks` and `queued` say how many of their items have been zeroed. */
static void reset_queue(sl_traversal *traversal, size_t node_count) {
    if (++traversal->generation == 0) {
        traversal->generation = 1;
        traversal->cached_ranks.count = 0;
    }
    while (traversal->cached_ranks.count < 2 * node_count) {
        traversal->cached_ranks.items[traversal->cached_ranks.count++] = (sl_cached_rank){0};
    }
    traversal->cached_ranks.items[0] = (sl_cached_rank){traversal->generation, 0};
    if (traversal->queued_count > 0) {
        traversal->queued_count = traversal->queued.count = 0;
        memset(traversal->queued_words, 0, sizeof traversal->queued_words);
    }
    while (traversal->queued.count <= node_count / 64) {
        traversal->queued.items[traversal->queued.count++] = 0;
    }
}

bool sl_traversal_begin(sl_traversal *traversal) {
    size_t node_count = traversal->world->graph.outdoors + 1;
    if (!sl_sparse_set_reset(&traversal->reached, node_count) ||
        !SL_RESERVE(traversal->node_views, node_count) ||
        !SL_RESERVE(traversal->nodes_by_rank, node_count) ||
        !SL_RESERVE(traversal->cached_ranks, 2 * node_count) ||
        !SL_RESERVE(traversal->queued, node_count / 64 + 1)) {
        return false;
    }
    traversal->views.count = traversal->corners.count = 0;
    traversal->must_widen = traversal->widened = traversal->out_of_memory = false;
    reset_queue(traversal, node_count);
    set_arc_axes(traversal);
    sl_vec3_store(traversal->eye, traversal->projection.eye);
    traversal->eye_error = (float)(0x1p-20 * sl_largest_coordinate(traversal->projection.eye));
    return true;
}

void sl_traversal_free(sl_traversal *traversal) {
    sl_sparse_set_free(&traversal->reached);
    free(traversal->node_views.items);
    free(traversal->views.items);
    free(traversal->corners.items);
    free(traversal->arcs.items);
    free(traversal->cached_ranks.items);
    free(traversal->nodes_by_rank.items);
    free(traversal->queued.items);
}
